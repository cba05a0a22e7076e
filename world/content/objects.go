package content

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// ObjectReach is how near, in cells, a character must be to the nearest cell of an object.
const ObjectReach = 2.5

// The scopes of an object's state.
const (
	// ShardScope is one state for all in a shard, which lasts as long as that does.
	ShardScope = "shard"
	// CharacterScope is a state for each character, which is saved with it.
	CharacterScope = "character"
)

// Object is a kind of thing that stands on a map and may be used.
type Object struct {
	Formerly
	// Kind is the [Key] of its table.
	Kind string
	Name string `toml:"name"`
	// Look is for the states that have none.
	Look string `toml:"look"`
	// Solid makes it block in every state. One that a map has is then among that map's walls.
	Solid bool   `toml:"blocks"`
	Scope string `toml:"scope" oneof:"shard,character"`
	// States is by [Key], and Start is one of them. A kind that declares none has the one state "".
	States map[string]ObjectState `toml:"states"`
	Start  string                 `toml:"start"`
	// Uses has at least one. Of those for a state, the first that a character can make counts.
	Uses []ObjectUse `toml:"uses"`
	// Idle is set if the world gives it no use: it declares none, opens nothing, and is no recipe's station.
	// A handler may still make something of it.
	Idle bool
	// GivesOnce is set if a use gives something, and nothing leads back to the state that it is for.
	GivesOnce bool
}

// ObjectState is one of an object's states.
type ObjectState struct {
	Formerly
	Look   string `toml:"look"`
	Blocks bool   `toml:"blocks"`
	// After that long, if it is set, the object goes To another state.
	After time.Duration `toml:"after" range:"0s,8760h"`
	To    string        `toml:"to"`
	// Reserved keeps its uses for the character who last changed the object's state.
	Reserved bool `toml:"reserved"`
}

// ObjectUse is something that a character can do with an object.
type ObjectUse struct {
	// Action is what players see it called.
	Action string `toml:"action"`
	// It is for the state From, and leads To one, which may be the same.
	From string        `toml:"from"`
	To   string        `toml:"to"`
	Time time.Duration `toml:"time" range:"0s,1h"`
	// Needs is an item that the character must have, and keeps.
	Needs      string       `toml:"needs"`
	Requires   Requirements `toml:"requires"`
	Takes      []Share      `toml:"takes"`
	Gives      []Drop       `toml:"gives"`
	Experience int          `toml:"experience" range:"0,1000000000"`
}

// Personal reports whether each character finds it in a state of its own.
func (o *Object) Personal() bool { return o.Scope == CharacterScope }

// StateNames is in order.
func (o *Object) StateNames() []string { return slices.Sorted(maps.Keys(o.States)) }

// CanBlock reports whether it blocks in any state.
func (o *Object) CanBlock() bool {
	return o.Solid || slices.ContainsFunc(o.StateNames(), func(name string) bool { return o.States[name].Blocks })
}

// CurrentState returns the state that has a name, or that once had it.
func (o *Object) CurrentState(name string) (current string, found bool) {
	if _, found := o.States[name]; found {
		return name, true
	}
	for _, current := range o.StateNames() {
		if slices.Contains(o.States[current].Was, name) {
			return current, true
		}
	}
	return name, false
}

// StateAt returns what time has made of a state that began at since, and when the result began.
func (o *Object) StateAt(state string, since, now clock.Time) (string, clock.Time) {
	var began map[string]clock.Time
	for o.StateEnds(state, since) <= now {
		if began == nil {
			began = map[string]clock.Time{}
		}
		began[state] = since
		state, since = o.States[state].To, o.StateEnds(state, since)
		if before, again := began[state]; again { // it goes round, so whole rounds are skipped
			since = now - (now-since)%(since-before)
			clear(began)
		}
	}
	return state, since
}

// StateEnds returns when a state that began at a time gives way to the next, which may be never.
func (o *Object) StateEnds(state string, since clock.Time) clock.Time {
	if after := o.States[state].After; after > 0 {
		return since.Add(after)
	}
	return clock.Never
}

// Placement is an object at its place on a map.
type Placement struct {
	Object *Object
	// Key names it on its map for good: its id in Tiled, or else a [CellKey].
	Key string
	// Name is the [Key] by which scripts find it.
	Name string
	// State is the one that it starts in.
	State      string
	Area       nav.Rect
	Gaps       nav.Gaps
	Properties tiled.Properties
	// Line is where the map's file has it.
	Line int
}

// CellKey returns the key of a placement that has no id in Tiled, from its coordinates there.
func CellKey(x, y int) string { return fmt.Sprintf("%d,%d", x, y) }

// Middle returns the cell where its entity stands.
func (p *Placement) Middle() nav.Cell {
	return nav.Cell{X: p.Area.X + p.Area.Width/2, Y: p.Area.Y + p.Area.Height/2}
}

// MostBarriers returns how many barriers it may need. A solid object of a map needs none, as it is a wall.
func (p *Placement) MostBarriers(fromMap bool) int {
	if !p.Object.CanBlock() || fromMap && p.Object.Solid {
		return 0
	}
	return int(p.Area.Width * p.Area.Height)
}

// ShutDoors returns the cells that objects block as a shard starts, and may later free.
func (w *World) ShutDoors() (shut []nav.Place) {
	for _, m := range w.Maps {
		for _, p := range m.Placements {
			for cell := range p.Area.Cells {
				if p.Object.States[p.State].Blocks && p.Area.Holds(cell, p.Gaps) {
					shut = append(shut, nav.Place{Map: m.Index, Cell: cell})
				}
			}
		}
	}
	return shut
}
