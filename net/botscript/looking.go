package botscript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/luatask"
)

const (
	gold = "gold"
	// maxNearby is how many entities bot.nearby lists.
	maxNearby = 100
	// entitiesPerInstruction is how many entities one instruction pays for a look at.
	entitiesPerInstruction = 8
)

func anything(*client.Entity) bool { return true }

func isAlive(e *client.Entity) bool { return e.State <= proto.State_FIGHTING }

func (c *call) distanceTo(e *client.Entity) float64 {
	return c.controls.PlaceOf(c.view().Me()).Distance(c.controls.PlaceOf(e)) / proto.UnitsPerCell
}

func (c *call) describe(e *client.Entity) luatask.Table {
	at := tiled(c.view().Area, c.controls.PlaceOf(e).Cell())
	t := luatask.Table{
		"id", float64(e.ID), "type", e.Kind.Label(), "name", e.Name, "x", int(at.X), "y", int(at.Y),
		"distance", c.distanceTo(e), "alive", isAlive(e), "health", int(e.Health), "max_health", int(e.MaxHealth),
		"level", int(e.Level),
	}
	if goods := e.Loot.GetGoods(); goods != nil {
		t = append(t, "item", goods.Item, "count", int(goods.Count))
	}
	if owner := e.Appearance.GetOwner(); owner != 0 {
		t = append(t, "owner", float64(owner))
	}
	if e.Object != nil {
		state := c.view().StateOf(e)
		t = withTexts(t, "kind", e.Object.Kind, "state", state.GetName(), "action", state.GetAction())
	}
	return t
}

// withTexts adds names and texts, given in turn, but for the texts that are empty.
func withTexts(t luatask.Table, namesAndTexts ...string) luatask.Table {
	for pair := range slices.Chunk(namesAndTexts, 2) {
		if pair[1] != "" {
			t = append(t, pair[0], pair[1])
		}
	}
	return t
}

func nearest(c *call) []any {
	t := c.targetOr(1, anything)
	if e := t.find(); e != nil {
		return []any{c.describe(e)}
	}
	return []any{nil}
}

func nearby(c *call) []any { return []any{c.list(c.targetOr(1, anything))} }

// list describes the entities that match a target, the nearest first.
func (c *call) list(t target) []any {
	type sighting struct {
		entity   *client.Entity
		distance float64
	}
	view := c.view()
	c.args.Charge(len(view.Entities))
	var found []sighting
	for i := range view.Entities {
		if e := &view.Entities[i]; t.matches(e, view.Self) {
			found = append(found, sighting{e, c.distanceTo(e)})
		}
	}
	slices.SortStableFunc(found, func(a, b sighting) int { return cmp.Compare(a.distance, b.distance) })
	list := []any{}
	for _, s := range found[:min(len(found), maxNearby)] {
		list = append(list, c.describe(s.entity))
	}
	return list
}

func me(c *call) []any {
	view := c.view()
	e, at := view.Me(), tiled(view.Area, c.here())
	return []any{luatask.Table{
		"id", float64(e.ID), "name", e.Name, "number", c.config.Number, "map", view.Map, "shard", int(view.Shard),
		"x", int(at.X), "y", int(at.Y), "fighting", e.State == proto.State_FIGHTING,
		"health", int(e.Health), "max_health", int(e.MaxHealth), "mana", int(view.Mana(view.Time(c.controls.Now()))),
		"level", int(e.Level), "experience", float64(view.Private.GetExperience()),
	}}
}

// owned returns how many the bot has of an item, of an instance or of gold.
func (c *call) owned(item string) (n int64) {
	bag := c.view().Bag
	if strings.EqualFold(item, gold) {
		return int64(bag.GetGold())
	}
	for _, s := range bag.GetStacks() {
		if holds(s, item) {
			n += int64(s.Count)
		}
	}
	return n
}

func have(c *call) []any { return []any{float64(c.owned(c.args.item(1)))} }

func bag(c *call) []any {
	all := luatask.Table{gold, float64(c.owned(gold))}
	for _, s := range c.view().Bag.GetStacks() {
		all = append(all, s.Item, float64(c.owned(s.Item)))
	}
	return []any{all}
}

func items(c *call) []any {
	stacks, coins := c.view().Bag.GetStacks(), c.view().Bag.GetGold()
	if c.args.Has(1) {
		container := c.view().Containers[strings.ToLower(c.args.Text(1, maxName))]
		if container == nil {
			return []any{nil}
		}
		stacks, coins = container.Stacks, container.Gold
	}
	list := []any{}
	for _, s := range stacks {
		list = append(list, c.describeStack(s))
	}
	return []any{list, float64(coins)}
}

func (c *call) describeStack(s *proto.Stack) luatask.Table {
	instance := c.view().Instances[s.Instance]
	t := luatask.Table{"item", s.Item, "count", int(s.Count), "worn", s.Worn}
	t = withTexts(t, "name", cmp.Or(instance.GetName(), s.Name), "slot", s.Slot)
	if instance == nil {
		return t
	}
	plus := luatask.Table{}
	for _, effect := range instance.Effects {
		plus = append(plus, effect.Stat, effect.Plus)
	}
	t = append(t, "factor", cmp.Or(instance.Factor, 1), "bound", instance.Bound, "plus", plus)
	if instance.MaxDurability > 0 {
		t = append(t, "durability", int(instance.Durability), "max_durability", int(instance.MaxDurability))
	}
	return withTexts(t, "instance", instance.Id, "quality", instance.Quality, "maker", instance.Maker)
}

func quests(c *call) []any {
	all := luatask.Table{}
	for _, t := range c.view().Journal.GetTasks() {
		all = append(all, t.Quest, luatask.Table{"text", t.Text, "have", int(t.Have), "need", int(t.Need)})
	}
	return []any{all}
}
