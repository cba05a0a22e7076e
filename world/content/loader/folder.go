package loader

import (
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tickhold/tickhold/world/content"
)

// Folder returns the files of the world in dir. Unlike [os.DirFS] it follows
// "..", because maps often share tilesets with a game's client.
func Folder(dir string) fs.FS { return folder(dir) }

type folder string

func (f folder) Open(name string) (fs.File, error) {
	name = filepath.Join(string(f), filepath.FromSlash(name))
	// A device may never end, and a pipe never open.
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("it is not a plain file")}
	}
	return os.Open(name)
}

// anyCase finds a file by its [content.Key], so that a world that was made on Windows or macOS
// loads on Linux.
type anyCase struct{ exact fs.FS }

func (f anyCase) Open(name string) (fs.File, error) {
	file, err := f.exact.Open(name)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	switch found := f.spellings(name); len(found) {
	case 0:
		return nil, err
	case 1:
		return f.exact.Open(found[0])
	default:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fmt.Errorf("it could be %s or %s", found[0], found[1])}
	}
}

// spellings returns the files that have a name, in that very case or else in any.
func (f anyCase) spellings(name string) []string {
	if _, err := fs.Stat(f.exact, name); err == nil {
		return []string{name}
	}
	return f.find(".", strings.Split(name, "/"), func(part, entry string) bool {
		return content.Key(part) == content.Key(entry)
	})
}

// glob returns the files that match a pattern. A wildcard skips hidden files, such as
// those that editors and macOS leave beside the real ones.
func (f anyCase) glob(pattern string) ([]string, error) {
	_, err := path.Match(pattern, "")
	return f.find(".", strings.Split(path.Clean(pattern), "/"), func(part, entry string) bool {
		return matches(part, entry) && (entry[0] != '.' || strings.HasPrefix(part, "."))
	}), err
}

// findBelow returns the files at any depth in a folder whose path from there fits a pattern. It skips
// hidden files and folders, and follows no link to a folder, which could lead in a circle.
func (f anyCase) findBelow(dir, pattern string) (found []string) {
	_ = fs.WalkDir(f.exact, dir, func(file string, entry fs.DirEntry, _ error) error { // what cannot be read is empty
		switch {
		case file == dir:
		case entry.Name()[0] == '.' && entry.IsDir():
			return fs.SkipDir
		case entry.Name()[0] == '.':
		case doublestar.MatchUnvalidated(content.Key(pattern), content.Key(strings.TrimPrefix(file, dir+"/"))):
			found = append(found, f.find(file, nil, nil)...)
		}
		return nil
	})
	return found
}

func (f anyCase) find(dir string, parts []string, fits func(part, entry string) bool) (found []string) {
	if len(parts) == 0 {
		if info, err := fs.Stat(f.exact, dir); err == nil && info.IsDir() {
			return nil
		}
		return []string{dir}
	}
	if parts[0] == ".." {
		return f.find(path.Join(dir, ".."), parts[1:], fits)
	}
	if parts[0] == "**" {
		return f.findBelow(dir, path.Join(parts...))
	}
	entries, _ := fs.ReadDir(f.exact, dir) // a file has no entries
	for _, entry := range entries {
		if fits(parts[0], entry.Name()) {
			found = append(found, f.find(path.Join(dir, entry.Name()), parts[1:], fits)...)
		}
	}
	return found
}

// matches reports whether a name fits a pattern with wildcards, or is that very text.
func matches(pattern, name string) bool {
	pattern, name = content.Key(pattern), content.Key(name)
	matched, _ := path.Match(pattern, name)
	return matched || pattern == name
}

// hashingFS adds every file that is read to a digest.
type hashingFS struct {
	anyCase
	digest hash.Hash
}

func (f hashingFS) ReadFile(name string) ([]byte, error) {
	data, err := fs.ReadFile(f.anyCase, name)
	fmt.Fprintf(f.digest, "%q %d ", name, len(data))
	f.digest.Write(data)
	return data, err
}
