package loader

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/nav"
)

// questCheck finds the quests that a character cannot finish by playing. Whatever a script may do is taken to happen.
type questCheck struct {
	reachability
	world *content.World
	calls script.Calls
	// hints has, for an item, what is wrong with the first of its sources, should there be none of it.
	hints map[string]string
}

// requirement is something that a quest needs, and the key of the quest that asks for it.
type requirement struct {
	path []string
	need amount
	// obstacle, if set, is why it can never be met, whatever a character gathers.
	obstacle string
}

// checkQuests warns of each reason for which a quest cannot be finished. The world must have no errors.
func (c checker) checkQuests(entrances []nav.Place) {
	if len(c.world.Quests) == 0 {
		return
	}
	calls := script.FindCalls(c.scripts)
	check := questCheck{findReachability(c.world, calls, entrances), c.world, calls, map[string]string{}}
	recipes := slices.Concat(check.giftRecipes(), check.lootRecipes(), check.shopRecipes(), check.craftRecipes(),
		check.objectRecipes())
	requirements := make([][]requirement, len(c.world.Quests))
	for i, q := range c.world.Quests {
		requirements[i] = slices.Concat(check.toBegin(q), check.toFinish(q))
		recipes = append(recipes, check.questRecipe(q, requirements[i]))
	}
	have := supply(recipes)
	for i, q := range c.world.Quests {
		told := map[string]bool{}
		for _, r := range requirements[i] {
			if r.obstacle == "" && have[r.need.resource] < r.need.count {
				r.obstacle = check.shortage(q, r.need, have[r.need.resource])
			}
			if r.obstacle != "" && !told[r.obstacle] {
				told[r.obstacle] = true
				at := c.names.sources[q](r.path...)
				c.report.add(Warning, at, "the quest %q cannot be finished: %s", q.Kind, r.obstacle)
			}
		}
	}
}

func blocked(path []string, format string, args ...any) requirement {
	return requirement{path: path, obstacle: fmt.Sprintf(format, args...)}
}

func (c *questCheck) toBegin(q *content.Quest) (all []requirement) {
	switch {
	case c.calls.MayName("begin", q.Kind): // a quest that a script begins has no prerequisites
		return nil
	case q.Giver == "":
		return []requirement{blocked(nil, "it has no giver, and no script begins it with game.begin")}
	}
	all = append(all, c.toMeet(q.Giver, "giver"))
	if rules := &c.world.Player; q.Level > rules.MaxLevel {
		all = append(all, blocked([]string{"level"}, "it needs level %d, and max_level is %d", q.Level, rules.MaxLevel))
	} else {
		all = append(all, requirement{path: []string{"level"}, need: amount{experience, rules.ExperienceFor(q.Level)}})
	}
	for _, kind := range q.After {
		all = append(all, requirement{path: []string{"after"}, need: amount{questResource(kind), 1}})
	}
	return all
}

func (c *questCheck) toFinish(q *content.Quest) (all []requirement) {
	scripted, collected := c.calls.MayName("advance", q.Kind), map[string]int64{}
	slots := int64(c.world.Economy.BagSlots)
	for i, s := range q.Steps {
		at := func(key string) []string { return []string{"steps", strconv.Itoa(i + 1), key} }
		switch {
		case s.Collect != "":
			collected[s.Collect] += int64(s.Count)
			need := amount{itemResource(s.Collect), collected[s.Collect]}
			all = append(all, requirement{path: at("collect"), need: need}, c.toMeet(s.Talk, at("to")...))
			if taken := c.slotsFor(s.Collect, int64(s.Count)); taken > slots {
				const format = "%d of %q take %d slots, and a bag has %d; raise the item's stack"
				all = append(all, blocked(at("count"), format, s.Count, s.Collect, taken, slots))
			}
		case s.Talk != "":
			all = append(all, c.toMeet(s.Talk, at("talk")...))
		case scripted:
		case s.Kill == "":
			all = append(all, blocked(at("text"), "no script ends step %d with game.advance", i+1))
		case c.mobs[s.Kill] == absent:
			all = append(all, blocked(at("kill"), "%s; give it a spawn area, or call game.spawn", c.mobFault(s.Kill)))
		case c.mobs[s.Kill] == outOfReach:
			all = append(all, blocked(at("kill"), "%s", c.mobFault(s.Kill)))
		}
	}
	rewards, taken := map[string]int64{}, int64(0)
	for _, share := range q.Rewards {
		rewards[share.Item] += int64(share.Count)
	}
	for item, count := range rewards {
		taken += c.slotsFor(item, count)
	}
	if taken > slots {
		all = append(all, blocked([]string{"rewards"}, "its rewards take %d slots, and a bag has %d", taken, slots))
	}
	return all
}

func (c *questCheck) toMeet(npc string, path ...string) requirement {
	return requirement{path: path, obstacle: c.npcFault(npc)}
}

// npcFault says why nobody can talk to an NPC. It is empty if one can.
func (c *questCheck) npcFault(kind string) string {
	switch c.npcs[kind] {
	case absent:
		return fmt.Sprintf("the NPC %q is on no map", kind)
	case outOfReach:
		return fmt.Sprintf("nobody can get to the NPC %q", kind)
	}
	return ""
}

// mobFault says why nobody can kill a mob. It is empty if one can.
func (c *questCheck) mobFault(kind string) string {
	switch c.mobs[kind] {
	case absent:
		return fmt.Sprintf("the mob %q never spawns", kind)
	case outOfReach:
		return fmt.Sprintf("the mob %q spawns only where nobody can go", kind)
	}
	return ""
}

func (c *questCheck) slotsFor(kind string, count int64) int64 {
	item := c.world.Item(kind)
	if item == nil { // gold
		return 0
	}
	return (count + int64(item.Stack) - 1) / int64(item.Stack)
}

// shortage explains a need of which a character can get too little.
func (c *questCheck) shortage(q *content.Quest, need amount, have int64) string {
	switch {
	case need.resource == experience:
		const format = "level %d takes %d experience, and only %d can be earned before it"
		return fmt.Sprintf(format, q.Level, need.count, have)
	case need.thing == "quest":
		return fmt.Sprintf("it comes after %q, which cannot be finished", need.kind)
	case have > 0:
		return fmt.Sprintf("it takes %d of %q, and a character can get only %d", need.count, need.kind, have)
	case c.hints[need.kind] != "":
		return fmt.Sprintf("nobody can get %q: %s", need.kind, c.hints[need.kind])
	}
	return fmt.Sprintf("nothing drops, sells or gives %q", need.kind)
}

func (c *questCheck) hint(item, format string, args ...any) {
	if c.hints[item] == "" {
		c.hints[item] = fmt.Sprintf(format, args...)
	}
}

// giftRecipes returns what a character gets from its kit and from scripts.
func (c *questCheck) giftRecipes() []recipe {
	var gifts []amount
	kits := c.world.Economy.Kit
	for _, kind := range slices.Sorted(maps.Keys(c.world.Classes)) {
		kits = slices.Concat(kits, c.world.Classes[kind].Kit)
	}
	for _, share := range kits {
		gifts = append(gifts, amount{itemResource(share.Item), int64(share.Count)})
	}
	for _, item := range append([]*content.Item{{Kind: content.Gold}}, c.world.Items...) {
		makes := func(function string) bool { return c.calls.MayName(function, item.Kind) }
		if slices.ContainsFunc([]string{"give", "make", "drop"}, makes) {
			gifts = append(gifts, amount{itemResource(item.Kind), unlimited})
		}
	}
	if c.calls.May("reward") {
		gifts = append(gifts, amount{experience, unlimited})
	}
	return []recipe{{gives: gifts}}
}

func (c *questCheck) lootRecipes() []recipe {
	var loot []amount
	for _, kind := range slices.Sorted(maps.Keys(c.world.Mobs)) {
		mob, fault := c.world.Mobs[kind], c.mobFault(kind)
		if fault == "" && mob.Experience > 0 {
			loot = append(loot, amount{experience, unlimited})
		}
		for _, drop := range mob.Loot {
			switch {
			case drop.Chance == 0:
				c.hint(drop.Item, "%q drops it with a chance of 0", kind)
			case fault != "":
				c.hint(drop.Item, "%q drops it, but %s", kind, fault)
			default:
				loot = append(loot, amount{itemResource(drop.Item), unlimited})
			}
		}
	}
	return []recipe{{gives: loot}}
}

// shopRecipes assumes that a character who can afford a purchase or sale once can repeat it without limit.
func (c *questCheck) shopRecipes() (recipes []recipe) {
	deal := func(paid string, count int, got string) recipe {
		return recipe{[]amount{{itemResource(paid), int64(count)}}, []amount{{itemResource(got), unlimited}}}
	}
	for _, kind := range slices.Sorted(maps.Keys(c.world.NPCs)) {
		npc, fault := c.world.NPCs[kind], c.npcFault(kind)
		for _, ware := range npc.Sells {
			c.hint(ware.Item, "%q sells it, but %s", kind, cmp.Or(fault, "nobody can get that much gold"))
		}
		if fault != "" {
			continue
		}
		for _, ware := range npc.Sells {
			recipes = append(recipes, deal(content.Gold, ware.Price, ware.Item))
		}
		for _, ware := range npc.Buys {
			recipes = append(recipes, deal(ware.Item, 1, content.Gold))
		}
	}
	return recipes
}

// craftRecipes assumes, as for shops, that what can be crafted once can be crafted without limit.
func (c *questCheck) craftRecipes() (recipes []recipe) {
	for _, kind := range slices.Sorted(maps.Keys(c.world.Recipes)) {
		craft, r := c.world.Recipes[kind], recipe{}
		fault := "nobody can get what that recipe needs"
		if craft.MustLearn && !c.calls.MayName("teach_recipe", kind) {
			fault = "no script teaches that recipe with game.teach_recipe"
			r.needs = []amount{{resource{"recipe", kind}, 1}}
		}
		if craft.Tool != "" {
			r.needs = append(r.needs, amount{itemResource(craft.Tool), 1})
		}
		for _, share := range craft.Takes {
			r.needs = append(r.needs, amount{itemResource(share.Item), int64(share.Count)})
		}
		for _, share := range craft.Makes {
			r.gives = append(r.gives, amount{itemResource(share.Item), unlimited})
			c.hint(share.Item, "the recipe %q makes it, but %s", kind, fault)
		}
		if craft.Experience > 0 {
			r.gives = append(r.gives, amount{experience, unlimited})
		}
		recipes = append(recipes, r)
	}
	return recipes
}

// questRecipe gives nothing if the quest has an obstacle.
func (c *questCheck) questRecipe(q *content.Quest, requirements []requirement) (r recipe) {
	r.gives = []amount{{questResource(q.Kind), 1}, {experience, int64(q.Experience)}}
	for _, share := range q.Rewards {
		r.gives = append(r.gives, amount{itemResource(share.Item), int64(share.Count)})
		c.hint(share.Item, "it is a reward of %q, which cannot be finished first", q.Kind)
	}
	for i, gift := range r.gives {
		if q.Repeatable && gift.count > 0 {
			r.gives[i].count = unlimited
		}
	}
	for _, required := range requirements {
		if required.obstacle != "" {
			return recipe{}
		}
		r.needs = append(r.needs, required.need)
	}
	return r
}
