package world

import (
	"strconv"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// These say what a zone holds, between steps: for an operator who watches it, or for a checker that compares it with
// what the zone has told others.

// Census counts what a zone holds.
type Census struct {
	// Entities is the characters, the mobs, the NPCs and the loot.
	Entities, Characters, Corpses, Timers int
	// Reviving is the bots that wait for their turn.
	Reviving int
	// Waiting is the clients whose commands wait for the handlers' budget.
	Waiting int
}

// Census returns the zone's counts.
func (w *Zone) Census() Census {
	return Census{
		Entities: w.z.Entities.Len(), Characters: len(w.z.Characters), Corpses: w.corpses.Len(),
		Timers: w.z.Timers.Len(), Reviving: w.death.Queued(), Waiting: w.z.Commands.Waiting(),
	}
}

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
func (w *Zone) Figures() []Figure {
	all := make([]Figure, 0, min(w.z.Entities.Len()+w.corpses.Len(), maxFigures))
	for e := range w.z.Entities.All {
		if len(all) == cap(all) {
			break
		}
		all = append(all, Figure{e.Name, e.Kind, e.State(), e.Position})
	}
	for c := range w.corpses.Messages {
		if len(all) == cap(all) {
			break
		}
		all = append(all, Figure{c.Name, c.Kind, c.Status.State, Point{X: c.X, Y: c.Y}})
	}
	return all
}

// Characters returns a copy of each character.
func (w *Zone) Characters() (all []Character) {
	for _, id := range w.z.Characters {
		all = append(all, w.z.Saves.StateOf(w.z.Entities.Get(id)))
	}
	return all
}

// Corpses lists the zone's corpses, by owner. It is safe after a step has panicked.
func (w *Zone) Corpses() []Corpse { return w.corpses.All() }

// Ground returns every heap of loot.
func (w *Zone) Ground() []Goods { return w.loot.Heaps() }

// ScriptTimers returns the timers that the game has set, in the order that they will ring.
func (w *Zone) ScriptTimers() []zoneio.ScriptTimer { return w.timers.All() }

// Sight returns all that a character can see, if the last step should have told its client.
func (w *Zone) Sight(id CharacterID) (seen []*proto.Entity) {
	z, viewer := w.z, w.z.Character(id)
	if !z.Views.UpToDate(viewer) {
		return nil
	}
	for e := range z.Entities.All {
		if z.Sees(viewer.Body, e.Body) {
			seen = append(seen, view.Describe(e))
		}
	}
	for c := range w.corpses.Messages {
		if geom.Centre(viewer.Position.Cell()).InSquare(Point{X: c.X, Y: c.Y}, z.Sight) {
			seen = append(seen, c)
		}
	}
	return seen
}

// Inspection is an entity in full.
type Inspection struct {
	ID                       zoneio.EntityID
	Name, Kind, State        string
	Position, Velocity       Point
	Health, MaxHealth, Level int
	Target                   zoneio.EntityID
	// Character is set for a player or a bot.
	Character *Character `json:",omitempty"`
}

// Inspect returns the entities that have a name, in any case, or an id.
func (w *Zone) Inspect(nameOrID string) (found []Inspection) {
	for e := range w.z.Entities.All {
		if saved.NameKey(e.Name) != saved.NameKey(nameOrID) && strconv.FormatUint(uint64(e.ID), 10) != nameOrID {
			continue
		}
		i := Inspection{
			ID: e.ID, Name: e.Name, Kind: e.Kind.Label(), State: e.State().String(), Position: e.Position,
			Velocity: e.Velocity, Health: e.Health, MaxHealth: e.Stats.Health, Level: e.Level, Target: e.Target,
		}
		if e.Player != nil {
			i.Character = new(w.z.Saves.StateOf(e))
		}
		found = append(found, i)
	}
	return found
}
