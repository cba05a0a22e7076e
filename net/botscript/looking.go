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
	return t
}

func nearest(c *call) []any {
	t := c.targetOr(1, anything)
	if e := t.find(); e != nil {
		return []any{c.describe(e)}
	}
	return []any{nil}
}

func nearby(c *call) []any {
	type sighting struct {
		entity   *client.Entity
		distance float64
	}
	t, view := c.targetOr(1, anything), c.view()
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
	return []any{list}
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

// owned returns how many the bot has of an item, or of gold.
func (c *call) owned(item string) (n int64) {
	bag := c.view().Bag
	if strings.EqualFold(item, gold) {
		return int64(bag.GetGold())
	}
	for _, s := range bag.GetStacks() {
		if strings.EqualFold(s.Item, item) {
			n += int64(s.Count)
		}
	}
	return n
}

func have(c *call) []any { return []any{float64(c.owned(c.args.Text(1, maxName)))} }

func bag(c *call) []any {
	all := luatask.Table{gold, float64(c.owned(gold))}
	for _, s := range c.view().Bag.GetStacks() {
		all = append(all, s.Item, float64(c.owned(s.Item)))
	}
	return []any{all}
}

func quests(c *call) []any {
	all := luatask.Table{}
	for _, t := range c.view().Journal.GetTasks() {
		all = append(all, t.Quest, luatask.Table{"text", t.Text, "have", int(t.Have), "need", int(t.Need)})
	}
	return []any{all}
}
