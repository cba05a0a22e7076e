package content

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/tomlfile"
)

// Folder returns the files of the world in dir. Unlike [os.DirFS] it follows
// "..", because maps often share tilesets with a game's client.
func Folder(dir string) fs.FS { return folder(dir) }

type folder string

func (f folder) Open(name string) (fs.File, error) {
	return os.Open(filepath.Join(string(f), filepath.FromSlash(name)))
}

// readTOML decodes a file into a schema, and reports what is wrong with it. The
// document is nil if the file could not be parsed at all.
func (l *loader) readTOML(file string, schema any) *tomlfile.Document {
	data, err := fs.ReadFile(l.files, file)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		l.report.add(Error, source{file: file}, "%v", err)
		return nil
	}
	doc, syntax := tomlfile.Parse(data)
	if syntax != nil {
		l.report.add(Error, source{file, syntax.Line}, "%s", syntax.Message)
		return nil
	}
	for _, fault := range tomlfile.Decode(doc.Values, schema) {
		l.report.add(Error, source{file, doc.Line(fault.Path)}, "%s", fault.Message)
	}
	return doc
}

// glob returns the files that the patterns under a key of world.toml match.
func (l *loader) glob(key string, patterns []string) (files []string) {
	_, written := l.document.Values[key]
	for _, pattern := range patterns {
		matches, err := fs.Glob(l.files, strings.ReplaceAll(pattern, `\`, "/"))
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
