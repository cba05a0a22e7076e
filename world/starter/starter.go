// Package starter writes the small world that a new game begins as.
package starter

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/demo"
	"github.com/tickhold/tickhold/world/internal/script"
)

//go:embed all:files
var embedded embed.FS

// Annotations returns the description of the Lua API, for the Lua Language Server.
func Annotations() string { return script.Annotations }

// Write puts the world in a folder, with the description of the API of bot scripts, and lists its files. If any of
// them is there already, it writes nothing.
func Write(dir, botAnnotations string) (names []string, err error) {
	files := map[string][]byte{
		"annotations/game.lua": []byte(script.Annotations), "annotations/bot.lua": []byte(botAnnotations),
		".gitignore": []byte("/data/\n"),
	}
	// Files that are embedded can always be read.
	for _, name := range []string{"vale.tsx", "vale.png"} {
		files["tilesets/"+name], _ = fs.ReadFile(demo.Files(), name)
	}
	_ = fs.WalkDir(embedded, "files", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			files[strings.TrimPrefix(name, "files/")], _ = embedded.ReadFile(name)
		}
		return nil
	})
	if _, err := os.Lstat(filepath.Join(dir, ".gitignore")); err == nil {
		delete(files, ".gitignore") // a new repository often has one
	}
	names = slices.Sorted(maps.Keys(files))
	for _, name := range slices.Backward(names) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return nil, fmt.Errorf("%s exists already, so nothing was written; name a new folder",
				filepath.Join(dir, name))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, err
		}
		if err := os.WriteFile(path, files[name], 0o666); err != nil {
			return nil, err
		}
	}
	return names, nil
}
