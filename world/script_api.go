package world

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/suggest"
)

const (
	// maxName and maxData bound the names and the data that scripts choose, in bytes.
	maxName, maxData = 200, 8 << 10
	// actionCost, in instructions, is charged for whatever clients are told of.
	actionCost = 200
)

// invocation is one call of a function of the table game. game.lua says what each does.
type invocation struct {
	*Zone
	args script.Args
}

type results = []any

func (z *Zone) callAPI(name string, args script.Args) results {
	in := invocation{z, args}
	if act := in.action(name); act != nil {
		if z.scripts.deciding {
			args.Fail(`a rule is waiting for this handler, so it cannot act yet; use game.after(0, "name", data)`)
		}
		args.Charge(actionCost)
		return act(in)
	}
	return in.function(name)(in)
}

// function returns one that any handler may call.
func (invocation) function(name string) func(invocation) results {
	switch name {
	case "after":
		return invocation.setTimer
	case "cancel":
		return invocation.cancelTimer
	case "now":
		return func(in invocation) results { return results{float64(in.now) / 1000} }
	case "map":
		return func(in invocation) results { return results{in.area.Name, in.config.Shard} }
	case "region":
		return invocation.findRegion
	case "entity":
		return func(in invocation) results { return results{in.portrait(in.entity(1), in.idFor)} }
	case "near":
		return invocation.listNear
	case "characters":
		return invocation.listCharacters
	case "give":
		return func(in invocation) results { return in.moveGoods(true) }
	case "take":
		return func(in invocation) results { return in.moveGoods(false) }
	case "count":
		return invocation.countGoods
	case "get":
		return invocation.getField
	case "set":
		return invocation.setField
	case "quest":
		return invocation.questState
	case "begin":
		return invocation.beginQuest
	case "advance":
		return invocation.advanceQuest
	case "say":
		return invocation.speak
	case "tell":
		return invocation.tellLine
	case "send":
		return invocation.sendMessage
	}
	panic("game." + name + " is annotated, and does not exist")
}

// entity returns the one that an argument names, or nil if it has gone.
func (in invocation) entity(i int) *entity {
	e := in.resolve(EntityID(in.args.ID(i)))
	in.extendFor(e)
	return e
}

// character returns nil too for an entity that is none.
func (in invocation) character(i int) *entity {
	if e := in.entity(i); e != nil && e.player != nil {
		return e
	}
	return nil
}

func (in invocation) name(i int) string { return content.Key(in.args.Text(i, maxName)) }

// cell reads two arguments.
func (in invocation) cell(i int, of *content.Map) nav.Cell {
	const far = 1 << 30
	return of.Cell(int(in.args.Whole(i, -far, far)), int(in.args.Whole(i+1, -far, far)))
}

// unknown ends the call because the world has no thing of a kind.
func unknown[T any](in invocation, thing, kind string, all []T, kindOf func(T) string) {
	var kinds []string
	for _, one := range all {
		kinds = append(kinds, kindOf(one))
	}
	in.args.Charge(10 * len(kinds))
	in.args.Fail("there is no %s %q%s", thing, kind, suggest.Hint(kind, kinds))
}

func (in invocation) mobKind(i int) *content.Mob {
	kind := in.world.Mobs[in.name(i)]
	if kind == nil {
		unknown(in, "mob", in.name(i), slices.Sorted(maps.Keys(in.world.Mobs)), content.Key)
	}
	return kind
}

func outcome(r refusal) results {
	if r == accepted {
		return results{true}
	}
	return results{false, r.reason.Label()}
}

var gone = outcome(refuse(proto.Reason_TARGET_GONE))

func (in invocation) findRegion() results {
	name := in.name(1)
	for _, r := range in.area.Regions {
		if r.Name == name {
			x, y := in.area.Coordinates(nav.Cell{X: r.Area.X + r.Area.Width/2, Y: r.Area.Y + r.Area.Height/2})
			return results{x, y}
		}
	}
	return results{nil}
}

func (e *entity) kindValue() any {
	switch {
	case e.mob != nil:
		return e.mob.kind.Kind
	case e.npc != nil:
		return e.npc.Kind
	case e.loot != nil:
		return e.loot.Item
	}
	return nil
}

// portrait returns a copy of e, which may be nil, for a script.
func (z *Zone) portrait(e *entity, idFor func(EntityID) any) any {
	if e == nil {
		return nil
	}
	x, y := z.area.Coordinates(e.position.Cell())
	t := script.Table{
		"id", idFor(e.id), "type", e.kind.Label(), "kind", e.kindValue(), "name", e.name, "x", x, "y", y,
		"alive", e.alive(), "fighting", e.fighting(), "health", e.health, "max_health", e.stats.Health,
		"level", e.level, "target", idFor(e.target),
	}
	if p := e.player; p != nil {
		t = append(t, "character", float64(p.ID), "experience", float64(p.Experience), "mana", z.mana(e))
		if p.party.id != 0 {
			t = append(t, "party", strconv.FormatInt(int64(p.party.id), 10))
		}
	}
	return t
}

func (in invocation) listNear() results {
	const farthest = 128
	centre, radius, ids := in.entity(1), units(in.args.Number(2, 0, farthest)), []any{}
	if centre == nil {
		return results{ids}
	}
	away := func(e *entity) float64 { return centre.position.Distance(e.position) }
	found := slices.Collect(in.interest.near(centre.position, radius))
	in.args.Charge(5 * len(found))
	slices.SortFunc(found, func(a, b *entity) int { return cmp.Or(cmp.Compare(away(a), away(b)), cmp.Compare(a.id, b.id)) })
	for _, e := range found {
		if e != centre && e.alive() && e.fights() && away(e) <= float64(radius) {
			ids = append(ids, in.idFor(e.id))
		}
	}
	return results{ids}
}

func (in invocation) listCharacters() results {
	ids := []any{}
	for _, id := range in.viewers {
		ids = append(ids, in.idFor(id))
	}
	return results{ids}
}
