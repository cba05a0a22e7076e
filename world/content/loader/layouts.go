package loader

import (
	"path"
	"slices"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/internal/mapfile"
	"github.com/tickhold/tickhold/world/tiled"
)

// layout is a .world file of Tiled, which lays maps side by side.
type layout struct {
	file       string
	placements []tiled.Placement
}

func isLayoutFile(name string) bool { return content.Key(path.Ext(name)) == ".world" }

// readLayouts reads the .world files among those that world.toml lists as maps. It returns the other
// files, together with the maps of those worlds.
func (r mapReader) readLayouts(listed []string) []string {
	files := slices.DeleteFunc(slices.Clone(listed), isLayoutFile)
	known := map[string]bool{}
	for _, file := range files {
		known[content.Key(file)] = true
	}
	for _, file := range listed {
		if !isLayoutFile(file) {
			continue
		}
		placements, err := tiled.ReadWorld(r.files.fs, file)
		if err != nil {
			r.report.addFaults(Error, err)
			r.maps.unreadLayout = true
			continue
		}
		// A pattern also matches backups and pictures of maps.
		placements = slices.DeleteFunc(placements, func(p tiled.Placement) bool {
			return p.Matched && !mapfile.IsMap(p.File)
		})
		if len(placements) == 0 {
			r.report.add(Warning, source{file: file},
				"it has no maps: none is listed, and none in its folder fits a pattern")
		}
		for _, p := range placements {
			if known[content.Key(p.File)] {
				continue
			}
			if found := r.files.fs.Spellings(p.File); len(found) > 0 {
				files, known[content.Key(p.File)] = append(files, found[0]), true
			} else {
				r.report.add(Warning, source{file, p.Line}, "the map %s is left out: there is no such file", p.File)
			}
		}
		r.maps.layouts = append(r.maps.layouts, layout{file, placements})
	}
	slices.Sort(files)
	return files
}

// placeMaps returns the maps of a layout that were read. One that is in it twice has the first place, as in Tiled.
func (x *mapIndex) placeMaps(in layout) (maps []placed) {
	seen := map[*content.Map]bool{}
	for _, p := range in.placements {
		m := x.mapAt(mapfile.WithoutExtension(p.File))
		if m != nil && !seen[m] && content.Key(m.File) == content.Key(p.File) {
			d := x.drafts[m.Index]
			seen[m] = true
			maps = append(maps, placed{d, [2]int{p.X + d.OriginX*d.TileWidth, p.Y + d.OriginY*d.TileHeight}})
		}
	}
	return maps
}

// findNeighbours tells each map which others touch it in a layout.
func (r mapReader) findNeighbours() {
	for _, layout := range r.maps.layouts {
		for pair := range neighbours(r.maps.placeMaps(layout)) {
			pair.from.neighbours = append(pair.from.neighbours, pair)
		}
	}
}
