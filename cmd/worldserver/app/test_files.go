package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/world/suggest"
)

// findTests returns the scenario files that some arguments name, or with none, all those of the world in dir.
func findTests(dir string, args []string) (files []string, err error) {
	folder := filepath.Join(dir, "tests")
	if len(args) == 0 {
		return testsUnder(folder)
	}
	for _, arg := range args {
		found, err := namedTests(folder, arg)
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(file string) bool { return slices.Contains(files, file) })
		files = append(files, found...)
	}
	return files, nil
}

func namedTests(folder, arg string) ([]string, error) {
	inFolder := filepath.Join(folder, arg)
	for _, path := range []string{inFolder + ".txt", inFolder, filepath.Clean(arg), filepath.Join(folder, "..", arg)} {
		switch info, err := os.Stat(path); {
		case err != nil || filepath.IsAbs(arg) && path != filepath.Clean(arg):
		case info.IsDir():
			return testsUnder(path)
		case info.Mode().IsRegular():
			return []string{path}, nil
		}
	}
	all, _ := testsUnder(folder) // with none, there is nothing to suggest
	for i, file := range all {
		all[i] = strings.TrimSuffix(strings.TrimPrefix(file, folder+string(filepath.Separator)), ".txt")
	}
	hint := suggest.Hint(strings.TrimSuffix(filepath.Base(arg), ".txt"), all)
	return nil, cli.Usage(fmt.Errorf("there is no test %q%s", arg, hint))
}

// isTest reports whether a file in a folder of tests is played.
func isTest(file string) bool { return strings.EqualFold(filepath.Ext(file), ".txt") }

func testsUnder(folder string) ([]string, error) {
	files, err := filesUnder(folder)
	files = slices.DeleteFunc(files, func(file string) bool { return !isTest(file) })
	if err == nil && len(files) == 0 {
		return nil, fmt.Errorf(`there is no .txt file in %s; "worldserver init" writes an example`, folder)
	}
	return files, err
}

// unplayedFiles returns the files that lie among the tests of the world in dir, and are not named as tests.
func unplayedFiles(dir string) []string {
	files, _ := filesUnder(filepath.Join(dir, "tests")) // findTests reports an error
	return slices.DeleteFunc(files, isTest)
}

// filesUnder passes over a README, and the hidden files and backups that editors leave.
func filesUnder(folder string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		name := strings.ToLower(filepath.Base(path))
		switch hidden := path != "." && name[0] == '.'; {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || strings.HasSuffix(name, "~") || strings.TrimSuffix(name, filepath.Ext(name)) == "readme":
		case !entry.IsDir():
			files = append(files, filepath.Join(folder, path))
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the tests in %s: %w", folder, err)
	}
	return files, nil
}

// replaceFile gives a file new content, or if that fails leaves it as it was. It keeps a link, and the file's mode.
func replaceFile(path string, data []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	next, err := os.CreateTemp(filepath.Dir(path), ".update-*")
	if err != nil {
		return err
	}
	defer os.Remove(next.Name())
	_, err = next.Write(data)
	if err = errors.Join(err, next.Chmod(info.Mode()), next.Close()); err != nil {
		return err
	}
	return os.Rename(next.Name(), path)
}
