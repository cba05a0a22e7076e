package loader_test

import "testing"

func TestCheckFindsMistakesInStatsClassesAndFactions(t *testing.T) {
	expectProblems(t, `
-- stats.toml --
might = { plus = "grace" }
grace = { plus = "might / 2" }
luck = { times = "migth" }
wit = { plus = "2 might" }
health = { base = 5 }
"max hp" = {}
poise = { min = 2, max = 1 }
-- factions.toml --
north.enemies = ["nort"]
-- classes.toml --
[knight]
plus = { lukc = 1 }
faction = "south"
kit = [{ item = "lance" }]
-- mobs.toml --
rat = { stats = { health = 3 } }
-- town --
..
`,
		`error stats.toml:5: health is built in, so its base and growth are under [player] in world.toml; `+
			`to add to those, write a formula such as plus = "2 * (level - 1)"`,
		`error stats.toml:6: max hp: a stat's kind starts with a letter, has only a to z, digits and "_", `+
			`and is not "level"; any other text can be its name`,
		`error stats.toml:7: poise: min (2) is above max (1)`,
		`error stats.toml:3: luck: times = "migth": there is no stat "migth"; did you mean "might"?`,
		`error stats.toml:4: wit: plus = "2 might": it cannot be read from character 3 on; a formula has only `+
			`numbers, names, + - * /, brackets, min(a, b), max(a, b), floor(a) and sqrt(a)`,
		`error stats.toml:2: grace derives from itself: grace needs might needs grace`,
		`error factions.toml:1: there is no faction "nort"; did you mean "north"?`,
		`error classes.toml:2: there is no stat "lukc"; did you mean "luck"?`,
		`error classes.toml:3: there is no faction "south"; did you mean "north"?`,
		`error classes.toml:4: there is no item "lance"; the nearest valid name is "gold"`,
		`error mobs.toml:1: a mob's health is a key of its own, and does not go in stats`,
	)
}
