package loader

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/internal/mapfile"
)

// mapIndex has the maps that were read, and finds them by any name or path that a file may use.
type mapIndex struct {
	*state
	drafts  []*draft // by map index
	layouts []layout
	// byShortName and byPath are keyed by [content.Key]. byPath has each map under its path without the
	// extension, and under each suffix of that path, down to the stem.
	byShortName, byPath map[string][]*content.Map
	// unlisted has the files under maps/ that look like maps and are not loaded. It is nil until it is needed.
	unlisted []string

	unread       []string // the stems of the maps that could not be read
	unreadLayout bool     // a .world file could not be read
}

// maxNameSize bounds the names that go into frames, in bytes.
const maxNameSize = 200

// shortName returns the name that a map has unless another has it too.
func (x *mapIndex) shortName(d *draft) string {
	if name, _ := d.Properties.Get(x.manifest.Tiled.Maps.NameProperty); name != "" {
		return name
	}
	return mapfile.Stem(d.file)
}

// nameMaps names the maps that were read, and adds them to the world. A name that is not unique becomes the path.
func (x *mapIndex) nameMaps(drafts []*draft) {
	uses := map[string]int{}
	for _, d := range drafts {
		uses[content.Key(x.shortName(d))]++
	}
	x.byShortName, x.byPath = map[string][]*content.Map{}, map[string][]*content.Map{}
	for _, d := range drafts {
		name := x.shortName(d)
		if uses[content.Key(name)] > 1 {
			name = mapfile.WithoutExtension(d.file)
		}
		at := source{d.file, d.Line}
		switch other := x.world.Map(name); {
		case other != nil:
			x.report.add(Error, at, "the name %q is taken by %s; rename one, or list only one under maps",
				name, other.File)
		case name != content.Printable(name) || len(name) > maxNameSize:
			x.report.add(Error, at, "the name %q must be printable UTF-8 of at most %d bytes", name, maxNameSize)
		default:
			x.addMap(d, name)
			continue
		}
		x.unread = append(x.unread, content.Key(mapfile.Stem(d.file)))
	}
}

func (x *mapIndex) addMap(d *draft, name string) {
	m, short := d.result, content.Key(x.shortName(d))
	m.Name, d.counts.Name = name, name
	x.world.AddMap(m)
	x.drafts = append(x.drafts, d)
	x.byShortName[short] = append(x.byShortName[short], m)
	for end, more := content.Key(mapfile.WithoutExtension(d.file)), true; more; _, end, more = strings.Cut(end, "/") {
		x.byPath[end] = append(x.byPath[end], m)
	}
}

// findMap returns the map that world.toml or another file of kinds names, or nil.
func (x *mapIndex) findMap(name string) *content.Map { return x.findMapFrom(".", name) }

// findMapFrom returns the map that a file in a folder names, or nil. The name may also be a path, with or without
// its extension: from that folder, as Tiled's file properties give it, or from any folder that leaves no doubt.
func (x *mapIndex) findMapFrom(folder, name string) *content.Map {
	here := slices.DeleteFunc(slices.Clone(x.byShortName[content.Key(name)]), func(m *content.Map) bool {
		return path.Dir(m.File) != folder
	})
	if len(here) == 1 {
		return here[0]
	}
	if m := x.world.Map(name); m != nil {
		return m
	}
	file := mapfile.Slashed(strings.TrimSpace(name))
	if mapfile.IsMap(file) {
		file = mapfile.WithoutExtension(file)
	} else if !strings.Contains(file, "/") && len(here) == 0 && len(x.byShortName[content.Key(name)]) == 0 {
		return nil
	}
	for _, whole := range []string{path.Join(folder, file), path.Clean(file)} {
		if m := x.mapAt(whole); m != nil {
			return m
		}
	}
	found := x.byPath[content.Key(path.Clean(file))]
	if len(found) == 0 && mapfile.IsMap(name) {
		found = x.byPath[content.Key(mapfile.Stem(name))]
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// mapAt returns the map that has a whole path, without its extension, or nil.
func (x *mapIndex) mapAt(file string) *content.Map {
	for _, m := range x.byPath[content.Key(file)] {
		if content.Key(mapfile.WithoutExtension(m.File)) == content.Key(file) {
			return m
		}
	}
	return nil
}

// suggestMap is [content.World.SuggestMap], but first looks for a file of that name that is not loaded.
// It suggests nothing once maxComparisons is reached.
func (x *mapIndex) suggestMap(name string) string {
	if !x.names.mayCompare(len(x.world.Maps) + len(x.unlistedMaps())) {
		return ""
	}
	for _, file := range x.unlistedMaps() {
		if content.Key(mapfile.Stem(file)) == content.Key(mapfile.Stem(name)) {
			return listingHint(file)
		}
	}
	return x.world.SuggestMap(name)
}

func (x *mapIndex) unlistedMaps() []string {
	if x.unlisted == nil {
		files, _ := x.files.fs.Glob("maps/**/*.tm[xj]") // the pattern is valid
		x.unlisted = slices.DeleteFunc(append([]string{}, files...), func(file string) bool {
			return x.mapAt(mapfile.WithoutExtension(file)) != nil ||
				slices.Contains(x.unread, content.Key(mapfile.Stem(file)))
		})
	}
	return x.unlisted
}

func listingHint(file string) string {
	return fmt.Sprintf("; to load %s, add %q to maps in %s", file, "maps/**/*"+path.Ext(file), manifestFile)
}
