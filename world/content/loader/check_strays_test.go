package loader_test

import (
	"testing"

	"github.com/tickhold/tickhold/world/content/loader"
)

func TestCheckFindsFilesThatAreNotRead(t *testing.T) {
	const handler = `game.on("enter", function() end)`
	for file, want := range map[string]string{
		"classes.toml.txt":     `the file is not read; remove the last ".txt" from its name`,
		"scripts/a.LUA.TXT":    `the file is not read; remove the last ".TXT" from its name`,
		"art.toml.toml":        `the file is not read; remove the last ".toml" from its name`,
		"Class.toml":           `the file is not read; to use it, make it "classes.toml" in the world's folder`,
		"recipies.toml":        `the file is not read; to use it, make it "recipes.toml" in the world's folder`,
		"scripts/recipes.toml": `the file is not read; to use it, make it "recipes.toml" in the world's folder`,
		"art/art.toml":         `the file is not read; to use it, make it "art.toml" in the world's folder`,
		"mob/bees.toml":        `the file is not read; to use it, make it "mobs/bees.toml" in the world's folder`,
		"script/a.lua":         `the script is not run; move it to "scripts/a.lua", or require it from another script`,
		"scripts/boss/a.lua":   `the script is not run; move it to "scripts/a.lua", or require it from another script`,
	} {
		expectProblems(t, "-- town --\n..\n-- "+file+" --\n"+handler, "warning "+file+": "+want)
	}
}

func TestCheckLeavesOtherFilesAlone(t *testing.T) {
	expectProblems(t, `
-- world.toml --
mobs = ["beasts.toml"]
-- beasts.toml --
-- mobs.toml --
-- bots.toml --
-- tuned.toml --
-- .old/items.toml --
-- copy/world.toml --
-- copy/items.toml --
-- copy/scripts/a.lua --
game.on("enter", function() end)
-- bots/miner.lua --
bot.say("hello")
-- scripts/a.lua --
require "lib.greeting"
-- lib/greeting.lua --
game.on("enter", function() end)
-- town --
..
`)
}

func TestAFolderWithoutAManifestGetsAdvice(t *testing.T) {
	for file, want := range map[string]string{
		"world.toml.txt":    `rename "world.toml.txt" to it`,
		"mygame/world.toml": `did you mean the world in the subfolder "mygame"?`,
		"town.tmx":          `name the folder that has it, or make a world with "worldserver init"`,
	} {
		_, report := loader.Load(folder(map[string]string{file: ""}))
		wantProblems(t, report, "error world.toml: there is no such file; "+want)
	}
}
