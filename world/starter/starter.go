// Package starter writes the worlds that a new game can begin as.
//
// Each folder under templates is one, with its own worldserver.toml, tests and bots. Its about.txt is not written:
// the first line is a summary, and the rest is the next steps, as a text/template in which {{server}} is the program
// and {{path "FILE"}} is a quoted path in the new folder. Every template also gets the files under common, the
// annotations of the APIs, a .gitignore and the demo's tilesets in tilesets, unless it has its own of that name.
package starter

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/tickhold/tickhold/world/content/webpage"
	"github.com/tickhold/tickhold/world/demo"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/suggest"
)

// Default is the name of the smallest template.
const Default = "village"

const aboutFile = "about.txt"

// The errors of reading this are ignored, as files that are embedded can always be read.
//
//go:embed all:common all:templates
var embedded embed.FS

// Annotations returns the description of the Lua API, for the Lua Language Server.
func Annotations() string { return script.Annotations }

// Template is a world to start from.
type Template struct {
	Name, Summary string

	nextSteps string
}

// Templates returns them all, in order of name.
func Templates() (all []Template) {
	folders, _ := embedded.ReadDir("templates")
	for _, folder := range folders {
		about, _ := embedded.ReadFile(path.Join("templates", folder.Name(), aboutFile))
		summary, nextSteps, _ := strings.Cut(string(about), "\n")
		all = append(all, Template{folder.Name(), strings.TrimSpace(summary), nextSteps})
	}
	return all
}

// Find returns the template of a name, in any case.
func Find(name string) (Template, error) {
	var names []string
	for _, t := range Templates() {
		if strings.EqualFold(t.Name, name) {
			return t, nil
		}
		names = append(names, t.Name)
	}
	if _, near := suggest.Nearest(name, names); near {
		return Template{}, fmt.Errorf("there is no template %q%s", name, suggest.Hint(name, names))
	}
	return Template{}, fmt.Errorf("there is no template %q; choose from: %s", name, strings.Join(names, ", "))
}

// NextSteps returns what to do with the world once it is in dir. Server is how to run worldserver.
func (t Template) NextSteps(server, dir string) (string, error) {
	parsed, err := template.New(t.Name).Funcs(template.FuncMap{
		"server": func() string { return server },
		"path":   func(name string) string { return strconv.Quote(filepath.Join(dir, name)) },
	}).Parse(t.nextSteps)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = parsed.Execute(&text, nil)
	return text.String(), err
}

// Write writes the default template, as [Template.Write] does.
func Write(dir, botAnnotations string) (names []string, err error) {
	return Template{Name: Default}.Write(dir, botAnnotations)
}

// Write puts the world in a folder, with the description of the API of bot scripts, and lists its files. If any of
// them is there already, it writes nothing.
func (t Template) Write(dir, botAnnotations string) (names []string, err error) {
	files := t.files(botAnnotations)
	for _, name := range []string{".gitignore", "README.md"} { // a new repository often has these
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			delete(files, name)
		}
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
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return nil, err
		}
		if err := os.WriteFile(file, files[name], 0o666); err != nil {
			return nil, err
		}
	}
	return names, nil
}

func (t Template) files(botAnnotations string) map[string][]byte {
	files := map[string][]byte{
		"annotations/game.lua": []byte(script.Annotations), "annotations/bot.lua": []byte(botAnnotations),
		"annotations/page.d.ts": []byte(webpage.Declarations), ".gitignore": []byte("/data/\n"),
	}
	for _, name := range []string{"vale.tsx", "vale.png", "trees.tsx", "trees.png"} {
		files["tilesets/"+name], _ = fs.ReadFile(demo.Files(), name)
	}
	for _, root := range []string{"common", "templates/" + t.Name} {
		_ = fs.WalkDir(embedded, root, func(name string, entry fs.DirEntry, _ error) error {
			if !entry.IsDir() {
				files[strings.TrimPrefix(name, root+"/")], _ = embedded.ReadFile(name)
			}
			return nil
		})
	}
	delete(files, aboutFile)
	return files
}
