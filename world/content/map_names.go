package content

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/tomlfile"
)

// maxNameSize bounds the names that go into frames, in bytes.
const maxNameSize = 200

// mapIndex finds maps by the ways in which a world's files refer to them. Each key is a [Key].
type mapIndex struct {
	byShortName map[string][]*Map
	// byPath has each map under its path without the extension, and under each end of that, down to the stem.
	byPath map[string][]*Map
	// unlisted has the files under maps/ that look like maps and are not loaded. It is nil until it is needed.
	unlisted []string
}

func slashed(file string) string { return strings.ReplaceAll(file, `\`, "/") }

func withoutExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

func stem(file string) string { return withoutExtension(path.Base(slashed(file))) }

func isMapFile(name string) bool {
	return slices.Contains([]string{".tmx", ".tmj", ".json"}, Key(path.Ext(name)))
}

// shortName returns the name that a map has unless another has it too.
func (l *loader) shortName(d *draft) string {
	if name, _ := d.Properties.Get(l.manifest.Tiled.Maps.NameProperty); name != "" {
		return name
	}
	return stem(d.file)
}

// nameMaps names the maps that were read, and adds them to the world. A name that is not unique becomes the path.
func (l *loader) nameMaps(drafts []*draft) {
	uses := map[string]int{}
	for _, d := range drafts {
		uses[Key(l.shortName(d))]++
	}
	l.mapIndex = mapIndex{byShortName: map[string][]*Map{}, byPath: map[string][]*Map{}}
	for _, d := range drafts {
		name := l.shortName(d)
		if uses[Key(name)] > 1 {
			name = withoutExtension(d.file)
		}
		at := source{d.file, d.Line}
		switch other := l.world.Map(name); {
		case other != nil:
			l.report.add(Error, at, "the name %q is taken by %s; rename one, or list only one under maps",
				name, other.File)
		case name != Printable(name) || len(name) > maxNameSize:
			l.report.add(Error, at, "the name %q must be printable UTF-8 of at most %d bytes", name, maxNameSize)
		default:
			l.addMap(d, name)
			continue
		}
		l.unreadMaps = append(l.unreadMaps, Key(stem(d.file)))
	}
}

func (l *loader) addMap(d *draft, name string) {
	m, short := d.result, Key(l.shortName(d))
	m.Index, m.Name, d.counts.Name = len(l.drafts), name, name
	l.drafts, l.world.Maps, l.world.byName[Key(name)] = append(l.drafts, d), append(l.world.Maps, m), m
	l.mapIndex.byShortName[short] = append(l.mapIndex.byShortName[short], m)
	for end, more := Key(withoutExtension(d.file)), true; more; _, end, more = strings.Cut(end, "/") {
		l.mapIndex.byPath[end] = append(l.mapIndex.byPath[end], m)
	}
}

// findMap returns the map that world.toml or another file of kinds names, or nil.
func (l *loader) findMap(name string) *Map { return l.findMapFrom(".", name) }

// findMapFrom returns the map that a file in a folder names, or nil. The name may also be a path, with or without
// its extension: from that folder, as Tiled's file properties give it, or from any folder that leaves no doubt.
func (l *loader) findMapFrom(folder, name string) *Map {
	here := slices.DeleteFunc(slices.Clone(l.mapIndex.byShortName[Key(name)]), func(m *Map) bool {
		return path.Dir(m.File) != folder
	})
	if len(here) == 1 {
		return here[0]
	}
	if m := l.world.Map(name); m != nil {
		return m
	}
	file := slashed(strings.TrimSpace(name))
	if isMapFile(file) {
		file = withoutExtension(file)
	} else if !strings.Contains(file, "/") && len(here) == 0 && len(l.mapIndex.byShortName[Key(name)]) == 0 {
		return nil
	}
	for _, whole := range []string{path.Join(folder, file), path.Clean(file)} {
		if m := l.mapAt(whole); m != nil {
			return m
		}
	}
	found := l.mapIndex.byPath[Key(path.Clean(file))]
	if len(found) == 0 && isMapFile(name) {
		found = l.mapIndex.byPath[Key(stem(name))]
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// mapAt returns the map that has a whole path, without its extension, or nil.
func (l *loader) mapAt(file string) *Map {
	for _, m := range l.mapIndex.byPath[Key(file)] {
		if Key(withoutExtension(m.File)) == Key(file) {
			return m
		}
	}
	return nil
}

// suggestMap is [World.SuggestMap], but first looks for a file of that name that is not loaded.
// It suggests nothing once maxComparisons is reached.
func (l *loader) suggestMap(name string) string {
	if !l.mayCompare(len(l.world.Maps) + len(l.unlistedMaps())) {
		return ""
	}
	for _, file := range l.unlistedMaps() {
		if Key(stem(file)) == Key(stem(name)) {
			return listingHint(file)
		}
	}
	return l.world.SuggestMap(name)
}

func (l *loader) unlistedMaps() []string {
	if index := &l.mapIndex; index.unlisted == nil {
		files, _ := l.files.glob("maps/**/*.tm[xj]") // the pattern is valid
		index.unlisted = slices.DeleteFunc(append([]string{}, files...), func(file string) bool {
			return l.mapAt(withoutExtension(file)) != nil || slices.Contains(l.unreadMaps, Key(stem(file)))
		})
	}
	return l.mapIndex.unlisted
}

func listingHint(file string) string {
	return fmt.Sprintf("; to load %s, add %q to maps in %s", file, "maps/**/*"+path.Ext(file), manifestFile)
}

// SuggestMap returns the end of a message about a name that is no map's.
func (w *World) SuggestMap(name string) string {
	const mostListed = 5
	var names, namesakes []string
	for _, m := range w.Maps {
		names = append(names, m.Name)
		if Key(stem(m.File)) == Key(stem(name)) && len(namesakes) < mostListed {
			namesakes = append(namesakes, fmt.Sprintf("%q", m.Name))
		}
	}
	if len(namesakes) > 0 {
		return "; did you mean " + strings.Join(namesakes, " or ") + "?"
	}
	return tomlfile.Suggest(name, names)
}
