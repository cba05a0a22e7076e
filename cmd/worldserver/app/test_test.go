package app_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/world/starter"
)

// expect runs worldserver, and checks its exit status and that it prints some texts.
func expect(t *testing.T, status int, args []string, wants ...string) {
	t.Helper()
	got := servertest.Run(t, "", args...)
	if got.Status != status {
		t.Errorf("%q gave %+v", args, got)
	}
	contains(t, got.Out+got.Err, wants...)
}

func writeFile(t *testing.T, text string, path ...string) string {
	t.Helper()
	file := filepath.Join(path...)
	must(t, os.MkdirAll(filepath.Dir(file), 0o700))
	must(t, os.WriteFile(file, []byte(text), 0o600))
	return file
}

// With -update, it rewrites what the templates' tests expect.
func TestEachTemplateIsSoundAndPassesItsTests(t *testing.T) {
	for _, template := range starter.Templates() {
		dir := t.TempDir()
		expect(t, 0, []string{"init", "--template", template.Name, dir}, filepath.Join(dir, "worldserver.toml"))
		expect(t, 0, []string{"check", "--strict", dir})
		expect(t, 0, []string{"config", "--config", filepath.Join(dir, "worldserver.toml")})
		if flag.Lookup("update").Value.String() == "true" {
			expect(t, 0, []string{"test", dir, "--update"})
			tests := filepath.Join("../../../world/starter/templates", template.Name, "tests")
			must(t, os.RemoveAll(tests))
			must(t, os.CopyFS(tests, os.DirFS(filepath.Join(dir, "tests"))))
		}
		expect(t, 0, []string{"test", dir}, "passed, 0 failed")
	}
	expect(t, 0, []string{"init", "--template", "homestead", t.TempDir()}, "maps/farm.tmx", "art/ (")
	expect(t, 2, []string{"init", "--template", "vilage", t.TempDir()}, `did you mean "village"?`)
}

func TestAWorldsTestsFailAndAreUpdated(t *testing.T) {
	dir := t.TempDir()
	expect(t, 0, []string{"init", dir})
	purse := writeFile(t, "hide arrives\nhide told\njoin ada\ntick\n\nada bag\n----\n0.00 ada has 9 gold\n",
		dir, "tests", "shop", "purse.txt")
	writeFile(t, "not a test", dir, "tests", "._rats.txt")
	expect(t, 1, []string{"test", dir},
		purse+":6:", "- 0.00 ada has 9 gold\n  + 0.00 ada has 10 gold", "1 passed, 1 failed")
	expect(t, 0, []string{"test", dir, "rats"}, "1 passed")
	expect(t, 2, []string{"test", dir, "rast"}, `did you mean "rats"?`)
	expect(t, 0, []string{"test", dir, purse, "--update"}, "1 updated")
	misnamed := writeFile(t, "join ada", dir, "tests", "bread.test")
	expect(t, 0, []string{"test", dir}, "skip  "+misnamed, "2 passed")

	// An error in a script is never written down as expected.
	writeFile(t, "game.on('enter', function(e)\n  return e.no.such\nend)", dir, "scripts", "bad.lua")
	expect(t, 1, []string{"test", dir, "shop", "--update"}, purse+":4:", filepath.Join(dir, "scripts", "bad.lua:2"))

	must(t, os.RemoveAll(filepath.Join(dir, "tests")))
	expect(t, 1, []string{"test", dir}, "there is no .txt file")
}

func TestAWorldsTestsFollowItsConfig(t *testing.T) {
	dir := t.TempDir()
	expect(t, 0, []string{"init", dir})
	writeFile(t, "[shards.maps.village]\ncount = 2", dir, "worldserver.toml")
	writeFile(t, "tick\nseats\n----\n0.01 seats: village/1=0 village/2=0", dir, "tests", "seats.txt")
	expect(t, 0, []string{"test", dir, "seats"})
}

func TestTheManualsExampleOfATestPasses(t *testing.T) {
	page, err := os.ReadFile("../../../docs/testing.md")
	must(t, err)
	examples := strings.Split(string(page), "```text\n")[1:]
	if len(examples) == 0 {
		t.Fatal("the page has no example")
	}
	dir := t.TempDir()
	expect(t, 0, []string{"init", dir})
	for _, example := range examples {
		example, _, _ = strings.Cut(example, "```")
		expect(t, 0, []string{"test", dir, writeFile(t, example, dir, "example.txt")})
	}
}
