package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestWatchFollowsEachWayOfSaving(t *testing.T) {
	files := worldtest.Files("-- world.toml --\nmaps = ['maps/**', '../shared/*.tmx']\n" + twoMaps)
	dir, tmx := servertest.Folder(t, files), string(files["maps/cave.tmx"].Data)
	data, log := filepath.Join(dir, "data"), filepath.Join(dir, "server.log")
	config := writeFile(t, "[log]\nfile = 'server.log'", dir, "worldserver.toml")
	servertest.Start(t, data, "--watch", "--world", dir, "--config", config)
	read := 0
	logs := func(want string) {
		t.Helper()
		servertest.Eventually(t, "the log has "+want, func() bool {
			text, _ := os.ReadFile(log)
			at := strings.Index(string(text[min(read, len(text)):]), want)
			if at >= 0 {
				read += at + len(want)
			}
			return at >= 0
		})
	}

	script := writeFile(t, "\nif then", dir, "rules.lua")
	logs("rules.lua:2")
	command(t, data, "who cave", 0)
	must(t, os.Rename(writeFile(t, "local mended", dir, ".rules.lua.tmp"), script))
	logs("the world's files")

	must(t, os.Rename(script, script+"~"))
	writeFile(t, "\n\nif then", script)
	logs("rules.lua:3")
	writeFile(t, "local mended", script) // as it was before the mistake
	logs("reloaded")

	writeFile(t, `game.on("enter", function() end)`, dir, "script", "boss.lua")
	logs("boss.lua: the script is not run")
	writeFile(t, `function f(id) game.give(id, "cake") end`, script)
	logs("rules.lua:1: this call will fail")

	writeFile(t, tmx, dir, "maps", "north", "far", "peak.tmx")
	logs("map peak: new")
	writeFile(t, tmx, dir, "..", "shared", "isle.tmx")
	logs("map isle: new")
	writeFile(t, strings.Replace(tmx, "0,</data>", "1,</data>", 1), dir, "..", "shared", "isle.tmx")
	logs("map isle: changed")

	must(t, os.CopyFS(dir+".new", os.DirFS(filepath.Join(dir, "maps"))))
	must(t, os.Rename(filepath.Join(dir, "maps"), dir+".old"))
	must(t, os.RemoveAll(filepath.Join(dir+".new", "north")))
	must(t, os.Rename(dir+".new", filepath.Join(dir, "maps")))
	logs("map peak: gone")
	writeFile(t, tmx, dir, "maps", "bay.tmx")
	logs("map bay: new")

	writeFile(t, "include = ['more.toml']\n[log]\nfile = 'server.log'", config)
	logs("which does not exist")
	writeFile(t, "shards.count = 2", dir, "more.toml")
	logs("shards.count: 1 → 2")
}
