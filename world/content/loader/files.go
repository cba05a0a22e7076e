package loader

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/internal/mapfile"
	"github.com/tickhold/tickhold/world/content/internal/worldfs"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// fileReader reads a world's files, and reports those that cannot be read.
type fileReader struct {
	*state
	fs   worldfs.Hashing
	used map[string]bool // the files that the world has asked for, by their [content.Key]
}

// The size limits of TOML and Lua files, in MiB. Parsing takes up to a few hundred times as much.
const maxTOML, maxScript = 8, 1

// read returns a file, or reports why it cannot.
func (r *fileReader) read(file string, maxMiB int64) (data []byte, ok bool) {
	r.used[content.Key(file)] = true
	if info, err := fs.Stat(r.fs, file); err == nil && info.Size() > maxMiB<<20 {
		r.report.add(Error, source{file: file}, "the file is larger than %d MiB; split it", maxMiB)
		return nil, false
	}
	data, err := fs.ReadFile(r.fs, file)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		r.report.add(Error, source{file: file}, "%v", err)
	}
	return data, err == nil
}

// readTOML decodes a file into a schema, and reports what is wrong with it. The
// document is nil if the file could not be parsed at all.
func (r *fileReader) readTOML(file string, schema any) (*tomlfile.Document, []tomlfile.Fault) {
	data, ok := r.read(file, maxTOML)
	if !ok {
		return nil, nil
	}
	doc, syntax := tomlfile.Parse(data)
	if syntax != nil {
		r.report.add(Error, source{file, syntax.Line}, "%s", syntax.Message)
		return nil, nil
	}
	faults := tomlfile.Decode(doc.Values, schema)
	for _, fault := range faults {
		r.report.add(Error, source{file, doc.Line(fault.Path)}, "%s", fault.Message)
	}
	return doc, faults
}

// glob returns the files that the patterns under a key of world.toml match.
func (r *fileReader) glob(key string, patterns []string) (files []string) {
	_, written := r.manifest.document.Values[key]
	for _, pattern := range patterns {
		matches, err := r.fs.Glob(pattern)
		if key == "maps" && strings.Contains(pattern, "**") && strings.HasSuffix(pattern, "*") {
			// A whole tree holds tilesets and images too.
			matches = slices.DeleteFunc(matches, func(file string) bool { return !mapfile.IsMap(file) })
		}
		if err != nil {
			r.report.add(Error, r.manifest.at(key), "%s: %q is not a valid file pattern", key, pattern)
		} else if written && len(matches) == 0 {
			r.report.add(Warning, r.manifest.at(key), "%s: no file matches %q", key, pattern)
		}
		files = append(files, matches...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (r *fileReader) readManifest() (ok bool) {
	if _, err := fs.Stat(r.fs, manifestFile); errors.Is(err, fs.ErrNotExist) {
		r.report.add(Error, source{file: manifestFile}, "there is no such file; %s", r.howToFindManifest())
		return false
	}
	document, faults := r.readTOML(manifestFile, r.manifest)
	if document == nil {
		return false
	}
	r.manifest.document = document
	for _, fault := range faults {
		r.report.unread[append(fault.Path, "start")[0]] = true // a fault without a path is the missing start
	}
	r.report.checkStats(r.manifest.Player.Stats, r.manifest.at("player"), "player")
	return true
}

// howToFindManifest returns advice for a folder that has no world.toml.
func (r *fileReader) howToFindManifest() string {
	for _, pattern := range []string{manifestFile + ".txt", manifestFile + ".toml"} {
		if found, _ := r.fs.Glob(pattern); len(found) > 0 { // the pattern is valid
			return fmt.Sprintf("rename %q to it", found[0])
		}
	}
	if below, _ := r.fs.Glob("*/" + manifestFile); len(below) > 0 {
		return fmt.Sprintf("did you mean the world in the subfolder %q?", path.Dir(below[0]))
	}
	return `name the folder that has it, or make a world with "worldserver init"`
}
