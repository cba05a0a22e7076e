package world

import (
	"strconv"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/zoneio"
)

// These say what a zone holds, between steps, for an operator who watches it, or a
// checker that compares it with what the zone has told others.

// Figure is an entity or a corpse, as seen from above.
type Figure struct {
	Name     string
	Kind     proto.Kind
	State    proto.State
	Position Point
}

// maxFigures bounds what a look costs a tick. Corpses are left out first.
const maxFigures = 5000

// Figures returns a copy of what is where.
func (z *Zone) Figures() []Figure {
	all := make([]Figure, 0, min(z.entities.slots+len(z.corpses.due), maxFigures))
	for e := range z.entities.all {
		if len(all) == cap(all) {
			break
		}
		all = append(all, Figure{e.name, e.kind, e.state(), e.position})
	}
	for _, c := range z.corpses.due[:min(len(z.corpses.due), cap(all)-len(all))] {
		all = append(all, Figure{c.name, proto.Kind_CORPSE, proto.State_SLAIN, c.position})
	}
	return all
}

// Characters returns a copy of each character.
func (z *Zone) Characters() (all []Character) {
	for _, id := range z.viewers {
		all = append(all, z.stateOf(z.entities.get(id)))
	}
	return all
}

// Ground returns every heap of loot.
func (z *Zone) Ground() (heaps []Goods) {
	for e := range z.entities.all {
		if e.loot != nil {
			heaps = append(heaps, e.loot.Goods)
		}
	}
	return heaps
}

// ScriptTimers returns the timers that scripts have set, in the order that they will ring.
func (z *Zone) ScriptTimers() (all []zoneio.ScriptTimer) {
	for _, p := range z.scripts.timers.all() {
		all = append(all, zoneio.ScriptTimer(p.ScriptTimer))
	}
	return all
}

// Sight returns all that a character can see, if the last step should have told its client.
func (z *Zone) Sight(id CharacterID) (seen []*proto.Entity) {
	viewer := z.character(id)
	if viewer.player.viewedAt != z.step || viewer.player.behind {
		return nil
	}
	for e := range z.entities.all {
		if z.sees(viewer, e) {
			seen = append(seen, e.notice(new(drafts)))
		}
	}
	for _, c := range z.corpses.due {
		if Centre(viewer.position.Cell()).InSquare(c.position, z.sight) {
			seen = append(seen, c.notice())
		}
	}
	return seen
}

// Inspection is an entity in full.
type Inspection struct {
	ID                       EntityID
	Name, Kind, State        string
	Position, Velocity       Point
	Health, MaxHealth, Level int
	Target                   EntityID
	// Character is set for a player or a bot.
	Character *Character `json:",omitempty"`
}

// Inspect returns the entities that have a name, in any case, or an id.
func (z *Zone) Inspect(nameOrID string) (found []Inspection) {
	for e := range z.entities.all {
		if NameKey(e.name) != NameKey(nameOrID) && strconv.FormatUint(uint64(e.id), 10) != nameOrID {
			continue
		}
		i := Inspection{e.id, e.name, e.kind.Label(), e.state().String(), e.position, e.velocity, e.health, e.stats.Health, e.level, e.target, nil}
		if e.player != nil {
			i.Character = new(z.stateOf(e))
		}
		found = append(found, i)
	}
	return found
}
