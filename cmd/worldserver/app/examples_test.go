package app_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/manualtest"
)

// fileExample matches a block of code whose first line is a comment that names a file. Its groups are the whole code,
// and the file.
var fileExample = regexp.MustCompile("(?s)```\\w+\n((?:#|--|<!--) ([\\w/]+\\.(?:toml|lua|tmx))(?: -->)?\n.*?)```")

// playExamples adds the examples in a part of the manual to the starter world, as the manual tells its reader to. It
// checks that world, and plays the scenario of that name. With -update, it rewrites what the scenario expects.
func playExamples(t *testing.T, name, text string) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		examples := fileExample.FindAllStringSubmatch(text, -1)
		if len(examples) == 0 {
			t.Fatal("no example names a file")
		}
		dir := t.TempDir()
		expect(t, 0, []string{"init", dir})
		for _, example := range examples {
			code, file := example[1], example[2]
			old, _ := os.ReadFile(filepath.Join(dir, file)) // a new file starts empty
			changed := string(old) + code
			if filepath.Ext(file) == ".tmx" {
				changed = strings.Replace(string(old), "</objectgroup>", code+"</objectgroup>", 1)
			}
			writeFile(t, changed, dir, file)
		}
		expect(t, 0, []string{"check", "--strict", dir})

		scenario, err := filepath.Abs(filepath.Join("testdata", "examples", name+".txt"))
		must(t, err)
		expect(t, 0, []string{"test", dir, scenario, "--update=" + flag.Lookup("update").Value.String()})
	})
}

func TestTheManualsExamplesWork(t *testing.T) {
	t.Parallel()
	for _, page := range []string{
		"api", "characters", "death", "items", "leaderboards", "mail", "objects", "quests", "realm", "rules",
		"scripting", "skills", "together",
	} {
		playExamples(t, page, manualtest.Read(t, "../../../docs/"+page+".md"))
	}
}

// The web shop has no files on this page, and a test of its own.
func TestTheManualsRecipesWork(t *testing.T) {
	t.Parallel()
	page := manualtest.Read(t, "../../../docs/recipes.md")
	for _, recipe := range strings.Split(page, "\n## A ")[1:] {
		if title, _, _ := strings.Cut(recipe, "\n"); title != "web shop" {
			playExamples(t, "recipe_"+strings.ReplaceAll(title, " ", "_"), recipe)
		}
	}
	playExamples(t, "all_recipes", page)
}
