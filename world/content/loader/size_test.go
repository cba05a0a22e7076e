package loader_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

// numbered repeats a format, in which %[1]d is a number from 0 and %[2]d the next.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, (i+1)%count)
	}
	return text.String()
}

// largeWorlds has sketches that each have a number of one sort of thing.
var largeWorlds = []struct {
	name   string
	sketch func(count int) string
}{
	{"kinds", worldtest.Saga},
	{"items", func(n int) string { return "-- town --\n.\n-- items.toml --\n" + numbered(n, "[i%[1]d]\nstack = 2\n") }},
	{"wrong names", func(n int) string { return strings.ReplaceAll(worldtest.Saga(n), "[i", "[item") }},
	{"undefined mobs", func(n int) string { return strings.ReplaceAll(worldtest.Saga(n), "[m", "[mob") }},
	{"cycle", func(n int) string {
		return "-- town --\n.\nnpc 0,0 a\n-- npcs.toml --\n[a]\n-- quests.toml --\n" +
			numbered(n, "[q%d]\ngiver = 'a'\nafter = ['q%d']\nsteps = [{ talk = 'a' }]\n")
	}},
	{"pages", func(n int) string {
		return "-- town --\n.\n-- npcs.toml --\n" +
			numbered(n, "[a.pages.p%d]\nchoices = [{ text = 'On', page = 'x%d' }]\n")
	}},
	{"maps", func(n int) string { return numbered(n, "-- m%d --\n...\nwarp 2,0 m%d.tmx 0,0\n") }},
	{"broken warps", func(n int) string { return numbered(n, "-- m%d --\n...\nwarp 2,0 x%d 0,0\n") }},
	{"dungeons", func(n int) string {
		return "-- town --\n.\n" + numbered(n, "-- m%d --\n...\nwarp 2,0 m%d 0,0\n") +
			"-- world.toml --\n" + numbered(n, "[map.m%[1]d]\nprivate = true\n")
	}},
	{"torn maps", func(n int) string {
		return numbered(n, "-- m%d --\n...\nwarp 2,0 x%d 0,0\n") + numbered(n, "-- maps/x%[1]d.tmx --\n<map>\n")
	}},
	{"files", func(n int) string { return "-- town --\n.\n" + numbered(n, "-- items/i%[1]d.toml --\n[i%[1]d]\n") }},
	{"stuck quests", func(n int) string { return strings.ReplaceAll(worldtest.Saga(n), "npc ", "region ") }},
	{"unknown keys", func(n int) string { return strings.ReplaceAll(worldtest.Saga(n), "stack", "stak") }},
	{"unknown globals", func(n int) string {
		return "-- town --\n.\n-- a.lua --\n" + numbered(n, "function f%d() g%d() end\n")
	}},
	{"handlers", func(n int) string {
		return "-- town --\n.\n-- a.lua --\n" +
			numbered(n, "function f%[1]d() f%[2]d() end game.on('timer', 't%[1]d', f%[1]d)\n")
	}},
}

func BenchmarkCheck(b *testing.B) {
	for _, world := range largeWorlds {
		for _, count := range []int{1000, 5000} {
			b.Run(fmt.Sprint(world.name, "/", count), func(b *testing.B) {
				files := worldtest.Files(world.sketch(count))
				for b.Loop() {
					loader.Check(files)
				}
			})
		}
	}
}
