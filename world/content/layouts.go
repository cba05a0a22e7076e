package content

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/tiled"
)

// layout is a .world file of Tiled, which lays maps side by side.
type layout struct {
	file       string
	placements []tiled.Placement
}

func isLayoutFile(name string) bool { return Key(path.Ext(name)) == ".world" }

// readLayouts reads the .world files among those that world.toml lists as maps. It returns the other
// files, together with the maps of those worlds.
func (l *loader) readLayouts(listed []string) []string {
	files := slices.DeleteFunc(slices.Clone(listed), isLayoutFile)
	known := map[string]bool{}
	for _, file := range files {
		known[Key(file)] = true
	}
	for _, file := range listed {
		if !isLayoutFile(file) {
			continue
		}
		placements, err := tiled.ReadWorld(l.files, file)
		if err != nil {
			l.addFaults(Error, err)
			l.unreadLayout = true
			continue
		}
		// A pattern also matches backups and pictures of maps.
		placements = slices.DeleteFunc(placements, func(p tiled.Placement) bool {
			return p.Matched && !isMapFile(p.File)
		})
		if len(placements) == 0 {
			l.report.add(Warning, source{file: file},
				"it has no maps: none is listed, and none in its folder fits a pattern")
		}
		for _, p := range placements {
			if known[Key(p.File)] {
				continue
			}
			if found := l.files.spellings(p.File); len(found) > 0 {
				files, known[Key(p.File)] = append(files, found[0]), true
			} else {
				l.report.add(Warning, source{file, p.Line}, "the map %s is left out: there is no such file", p.File)
			}
		}
		l.layouts = append(l.layouts, layout{file, placements})
	}
	slices.Sort(files)
	return files
}

// place returns the maps of a layout that were read. One that is in it twice has the first place, as in Tiled.
func (l *loader) place(in layout) (maps []placed) {
	seen := map[*Map]bool{}
	for _, p := range in.placements {
		if m := l.mapAt(withoutExtension(p.File)); m != nil && !seen[m] && Key(m.File) == Key(p.File) {
			d := l.drafts[m.Index]
			seen[m] = true
			maps = append(maps, placed{d, [2]int{p.X + d.OriginX*d.TileWidth, p.Y + d.OriginY*d.TileHeight}})
		}
	}
	return maps
}

// findNeighbours tells each map which others touch it in a layout.
func (l *loader) findNeighbours() {
	for _, layout := range l.layouts {
		for pair := range neighbours(l.place(layout)) {
			pair.from.neighbours = append(pair.from.neighbours, pair)
		}
	}
}

// checkUnlistedLayouts warns of a .world file that is not in use, and would open a way between two maps that have none.
func (l *loader) checkUnlistedLayouts() {
	folders := []string{"."}
	seen := map[string]bool{".": true}
	for _, d := range l.drafts {
		for folder := path.Dir(d.file); !seen[folder]; folder = path.Dir(folder) {
			folders, seen[folder] = append(folders, folder), true
		}
	}
	for _, folder := range folders {
		entries, _ := fs.ReadDir(l.files, folder) // what cannot be read is empty
		for _, entry := range entries {
			file := path.Join(folder, entry.Name())
			listed := slices.ContainsFunc(l.layouts, func(other layout) bool { return Key(other.file) == Key(file) })
			if isLayoutFile(file) && entry.Name()[0] != '.' && !listed {
				l.checkUnlistedLayout(file)
			}
		}
	}
}

func (l *loader) checkUnlistedLayout(file string) {
	placements, _ := tiled.ReadWorld(l.files, file) // the faults of a file that is not in use do not matter
	for pair := range neighbours(l.place(layout{file, placements})) {
		from, to := pair.from.result, pair.to.result
		if !hasExit(from, to) && !hasExit(to, from) && len(edgesTo(from.Grid, []neighbour{pair})) > 0 {
			l.report.add(Warning, source{file: file},
				"it lays %q beside %q, but nobody can walk from one onto the other; "+
					"to join its maps, write maps = [%s] in %s",
				from.Name, to.Name, l.mapPatternsWith(file), manifestFile)
			return
		}
	}
}

func hasExit(from, to *Map) bool {
	for _, exit := range from.Grid.Exits() {
		if exit.To.Map == to.Index {
			return true
		}
	}
	return false
}

// mapPatternsWith returns the patterns of maps that match anything, and then a file, as the items of a TOML list.
func (l *loader) mapPatternsWith(file string) string {
	var list strings.Builder
	for _, pattern := range l.manifest.Maps {
		if found, _ := l.files.glob(pattern); len(found) > 0 {
			fmt.Fprintf(&list, "%q, ", pattern)
		}
	}
	return list.String() + strconv.Quote(file)
}
