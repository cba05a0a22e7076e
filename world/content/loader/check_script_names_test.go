package loader_test

import "testing"

func TestCheckFindsWrongNamesInCalls(t *testing.T) {
	const world = "-- items.toml --\nbread = {}\n-- mobs.toml --\n[wolf]\n-- town --\n..\n-- a.lua --\nfunction f(id, x)\n"
	for call, want := range map[string]string{
		`game.give(id, "braed")`:                    `item "braed"; did you mean "bread"?`,
		`game.take(id, x and "bread" or "bred")`:    `item "bred"; did you mean "bread"?`,
		`game.tell(id, game.count(id, "wolf"))`:     `item "wolf"; did you mean "gold"?`,
		`game.spawn("wofl", 1, 1)`:                  `mob "wofl"; did you mean "wolf"?`,
		`game.teleport(id, "twon", 1, 1)`:           `map "twon"; did you mean "town"?`,
		`game.begin(id, "rats")`:                    `quest "rats"`,
		`game.learn(id, "fire")`:                    `skill "fire"`,
		`game.objects(1, 1, 3, "chest")`:            `object "chest"`,
		`game.leaderboard_submit("richest", id, 1)`: `leaderboard "richest"`,
	} {
		expectProblems(t, world+call+" end", "warning a.lua:2: this call will fail, as there is no "+want)
	}
	expectProblems(t, world+`
		game.give(id, " Bread ") game.take(id, "gold") game.give(id, "gem" .. x) game.give(id, x == "y" and x)
		game.spawn("Wolf", 1, 1) game.teleport(id, "Town", 1, 1) game.stat(id, "health") game.items(id)
		game.set_faction(id, nil) game.set_state(id, "open") -- game.give(id, "cake")
	end`)
}
