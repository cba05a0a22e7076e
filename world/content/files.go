package content

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/tomlfile"
)

// The sizes of the largest files but for Tiled's, in MiB. Parsing takes up to a few hundred times as much.
const maxTOML, maxScript = 8, 1

// read returns a file, or reports why it cannot.
func (l *loader) read(file string, maxMiB int64) (data []byte, ok bool) {
	if info, err := fs.Stat(l.files, file); err == nil && info.Size() > maxMiB<<20 {
		l.report.add(Error, source{file: file}, "the file is larger than %d MiB; split it", maxMiB)
		return nil, false
	}
	data, err := fs.ReadFile(l.files, file)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		l.report.add(Error, source{file: file}, "%v", err)
	}
	return data, err == nil
}

// readTOML decodes a file into a schema, and reports what is wrong with it. The
// document is nil if the file could not be parsed at all.
func (l *loader) readTOML(file string, schema any) (*tomlfile.Document, []tomlfile.Fault) {
	data, ok := l.read(file, maxTOML)
	if !ok {
		return nil, nil
	}
	doc, syntax := tomlfile.Parse(data)
	if syntax != nil {
		l.report.add(Error, source{file, syntax.Line}, "%s", syntax.Message)
		return nil, nil
	}
	faults := tomlfile.Decode(doc.Values, schema)
	for _, fault := range faults {
		l.report.add(Error, source{file, doc.Line(fault.Path)}, "%s", fault.Message)
	}
	return doc, faults
}

// locator returns where a key stands, within one table of a file.
type locator func(path ...string) source

// readKinds reads the files that have a table for each kind of a thing, and calls take
// with each. The kind is as the file spells it.
func readKinds[T any](l *loader, thing string, patterns []string, take func(kind string, value *T, at locator)) {
	definedIn := map[string]string{}
	for _, file := range l.glob(thing+"s", patterns) {
		var kinds map[string]T
		doc, _ := l.readTOML(file, &kinds)
		l.unread[thing] = l.unread[thing] || doc == nil
		for _, kind := range slices.Sorted(maps.Keys(kinds)) {
			value, key := kinds[kind], Key(kind)
			at := func(path ...string) source { return source{file, doc.Line(append([]string{kind}, path...))} }
			switch other, twice := definedIn[key]; {
			case twice:
				l.report.add(Error, at(), "%s %q is already defined in %s", thing, kind, other)
			case key == "" || len(key) > maxKindSize:
				l.report.add(Error, at(), "a kind of %s has 1 to %d bytes", thing, maxKindSize)
			default:
				definedIn[key], l.kinds[thing] = file, append(l.kinds[thing], key)
				if named, ok := any(&value).(interface{ oldNames() []string }); ok {
					l.noteOldNames(thing, kind, named.oldNames(), at("was"))
				}
				take(kind, &value, at)
			}
		}
	}
}

// maxKindSize, in bytes, keeps a whole bag or journal within a frame.
const maxKindSize = 60

// refer puts the kind of a thing in the form of a [Key], and reports one that there is not.
func (l *loader) refer(thing string, kind *string, at source) {
	typed := *kind
	if *kind = Key(typed); !l.unread[thing] && !l.defines(thing, *kind) {
		l.report.add(Error, at, "there is no %s %q%s", thing, typed, l.suggest(typed, l.kinds[thing]))
	}
}

// glob returns the files that the patterns under a key of world.toml match.
func (l *loader) glob(key string, patterns []string) (files []string) {
	_, written := l.document.Values[key]
	for _, pattern := range patterns {
		matches, err := l.files.glob(pattern)
		if key == "maps" && strings.Contains(pattern, "**") && strings.HasSuffix(pattern, "*") {
			// A whole tree holds tilesets and images too.
			matches = slices.DeleteFunc(matches, func(file string) bool { return !isMapFile(file) })
		}
		if err != nil {
			l.report.add(Error, l.inManifest(key), "%s: %q is not a valid file pattern", key, pattern)
		} else if written && len(matches) == 0 {
			l.report.add(Warning, l.inManifest(key), "%s: no file matches %q", key, pattern)
		}
		files = append(files, matches...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (l *loader) inManifest(path ...string) source {
	return source{manifestFile, l.document.Line(path)}
}
