// Package worldfs finds a world's files by name or pattern, the same way on every operating system.
package worldfs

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

	"github.com/tickhold/tickhold/world/internal/fold"
)

// Folder is the files under a directory. Unlike [os.DirFS] it follows "..", because maps often share
// tilesets with a game's client.
type Folder string

// Open opens a plain file or a directory.
func (f Folder) Open(name string) (fs.File, error) {
	name = filepath.Join(string(f), filepath.FromSlash(name))
	// A device may never end, and a pipe never open.
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("it is not a plain file")}
	}
	return os.Open(name)
}

// AnyCase finds a file by its [fold.Key], so that a world that was made on Windows or macOS
// loads on Linux.
type AnyCase struct{ Exact fs.FS }

// Open prefers the exact name, and fails if several other spellings exist.
func (f AnyCase) Open(name string) (fs.File, error) {
	file, err := f.Exact.Open(name)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	switch found := f.Spellings(name); len(found) {
	case 0:
		return nil, err
	case 1:
		return f.Exact.Open(found[0])
	default:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fmt.Errorf("it could be %s or %s", found[0], found[1])}
	}
}

// Spellings returns the files that have a name, in that very case or else in any.
func (f AnyCase) Spellings(name string) []string {
	if _, err := fs.Stat(f.Exact, name); err == nil {
		return []string{name}
	}
	return f.find(".", strings.Split(name, "/"), func(part, entry string) bool {
		return fold.Key(part) == fold.Key(entry)
	})
}

// Glob returns the files that match a pattern. A wildcard skips hidden files, such as
// those that editors and macOS leave beside the real ones.
func (f AnyCase) Glob(pattern string) ([]string, error) {
	_, err := path.Match(pattern, "")
	return f.find(".", strings.Split(path.Clean(pattern), "/"), func(part, entry string) bool {
		return Matches(part, entry) && (entry[0] != '.' || strings.HasPrefix(part, "."))
	}), err
}

// findBelow returns the files at any depth in a folder whose path from there fits a pattern. It skips
// hidden files and folders, and follows no link to a folder, which could lead in a circle.
func (f AnyCase) findBelow(dir, pattern string) (found []string) {
	_ = fs.WalkDir(f.Exact, dir, func(file string, entry fs.DirEntry, _ error) error { // what cannot be read is empty
		switch {
		case file == dir:
		case entry.Name()[0] == '.' && entry.IsDir():
			return fs.SkipDir
		case entry.Name()[0] == '.':
		case doublestar.MatchUnvalidated(fold.Key(pattern), fold.Key(strings.TrimPrefix(file, dir+"/"))):
			found = append(found, f.find(file, nil, nil)...)
		}
		return nil
	})
	return found
}

func (f AnyCase) find(dir string, parts []string, fits func(part, entry string) bool) (found []string) {
	if len(parts) == 0 {
		if info, err := fs.Stat(f.Exact, dir); err == nil && info.IsDir() {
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
	entries, _ := fs.ReadDir(f.Exact, dir) // a file has no entries
	for _, entry := range entries {
		if fits(parts[0], entry.Name()) {
			found = append(found, f.find(path.Join(dir, entry.Name()), parts[1:], fits)...)
		}
	}
	return found
}

// Matches reports whether a name fits a pattern with wildcards, or is that very text.
func Matches(pattern, name string) bool {
	pattern, name = fold.Key(pattern), fold.Key(name)
	matched, _ := path.Match(pattern, name)
	return matched || pattern == name
}

// Hashing adds every file that is read to a digest.
type Hashing struct {
	AnyCase
	Digest hash.Hash
}

// ReadFile returns a file, and adds its name and content to the digest.
func (f Hashing) ReadFile(name string) ([]byte, error) {
	data, err := fs.ReadFile(f.AnyCase, name)
	fmt.Fprintf(f.Digest, "%q %d ", name, len(data))
	f.Digest.Write(data)
	return data, err
}
