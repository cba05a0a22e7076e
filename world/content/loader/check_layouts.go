package loader

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// checkUnlistedLayouts warns of a .world file that is not in use, and would open a way between two maps that have none.
func (c checker) checkUnlistedLayouts() {
	folders := []string{"."}
	seen := map[string]bool{".": true}
	for _, d := range c.maps.drafts {
		for folder := path.Dir(d.file); !seen[folder]; folder = path.Dir(folder) {
			folders, seen[folder] = append(folders, folder), true
		}
	}
	for _, folder := range folders {
		entries, _ := fs.ReadDir(c.files.fs, folder) // what cannot be read is empty
		for _, entry := range entries {
			file := path.Join(folder, entry.Name())
			listed := slices.ContainsFunc(c.maps.layouts, func(other layout) bool {
				return content.Key(other.file) == content.Key(file)
			})
			if isLayoutFile(file) && entry.Name()[0] != '.' && !listed {
				c.checkUnlistedLayout(file)
			}
		}
	}
}

func (c checker) checkUnlistedLayout(file string) {
	placements, _ := tiled.ReadWorld(c.files.fs, file) // the faults of a file that is not in use do not matter
	for pair := range neighbours(c.maps.placeMaps(layout{file, placements})) {
		from, to := pair.from.result, pair.to.result
		if !hasExit(from, to) && !hasExit(to, from) && len(edgesTo(from.Grid, []neighbour{pair})) > 0 {
			c.report.add(Warning, source{file: file},
				"it lays %q beside %q, but nobody can walk from one onto the other; "+
					"to join its maps, write maps = [%s] in %s",
				from.Name, to.Name, c.mapPatternsWith(file), manifestFile)
			return
		}
	}
}

func hasExit(from, to *content.Map) bool {
	return slices.ContainsFunc(from.Grid.Exits(), func(exit nav.Warp) bool { return exit.To.Map == to.Index })
}

// mapPatternsWith returns the patterns of maps that match anything, and then a file, as the items of a TOML list.
func (c checker) mapPatternsWith(file string) string {
	var list strings.Builder
	for _, pattern := range c.manifest.Maps {
		if found, _ := c.files.fs.Glob(pattern); len(found) > 0 {
			fmt.Fprintf(&list, "%q, ", pattern)
		}
	}
	return list.String() + strconv.Quote(file)
}
