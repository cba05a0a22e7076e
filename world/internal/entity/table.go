package entity

import (
	"slices"

	"github.com/tickhold/tickhold/world/internal/schedule"
	"github.com/tickhold/tickhold/world/internal/undo"
)

const (
	slotBits = 20
	pageSize = 64
)

// Slot returns the place of an id in the table. No two entities have the same one at once.
func Slot(id ID) int { return int(id & (1<<slotBits - 1)) }

// Table finds entities by id.
type Table struct {
	undo   *undo.Log
	timers *schedule.Timers

	pages []*[pageSize]Body // which never move
	slots int               // that have been used, with slot 0, which never is
	// free is the next id of each empty slot. The oldest goes first, which keeps generations small, and so ids
	// on the wire.
	free    []ID
	removed []*Entity // in this step

	entityTimers []*Timer
	components   []interface{ clear(slot int) }
}

// NewTable returns an empty table.
func NewTable(log *undo.Log, timers *schedule.Timers) *Table {
	return &Table{undo: log, timers: timers}
}

// Slots returns a number above every entity's [Slot].
func (t *Table) Slots() int { return t.slots }

func (t *Table) at(slot int) *Body { return &t.pages[uint(slot)/pageSize][uint(slot)%pageSize] }

// Add gives an entity its id and its body. After a rollback that id names nothing, like that of any that has left.
func (t *Table) Add(e *Entity) {
	if len(t.free) == 0 {
		t.slots = max(t.slots, 1) + 1
		t.free = append(t.free, ID(t.slots-1))
		if t.slots > len(t.pages)*pageSize {
			t.pages = append(t.pages, new([pageSize]Body))
		}
	}
	e.Body = t.at(Slot(t.free[0]))
	*e.Body, t.free = Body{ID: t.free[0], Entity: e, IsCharacter: e.Player != nil}, t.free[1:]
	if t.undo.Open() {
		t.undo.Add(func() { t.release(e) })
	}
}

// Remove makes e unreachable at once, and cancels its timers. Its components last until the end of the step.
func (t *Table) Remove(e *Entity) {
	for _, timer := range t.entityTimers {
		timer.Cancel(e)
	}
	e.Gone = true
	undo.Append(t.undo, &t.removed, e)
}

// EndStep frees the slots of those that were removed.
func (t *Table) EndStep() {
	for _, e := range t.removed {
		t.release(e)
	}
	clear(t.removed)
	t.removed = t.removed[:0]
}

func (t *Table) release(e *Entity) {
	for _, c := range t.components {
		c.clear(Slot(e.ID))
	}
	t.free = append(t.free, e.ID+1<<slotBits)
	e.Gone, e.Entity = true, nil
}

// Body returns the body with this id, or nil if it has left. It is only for reading during a transaction.
func (t *Table) Body(id ID) *Body {
	if slot := Slot(id); slot < t.slots {
		if b := t.at(slot); b.ID == id && !b.Gone && id != 0 {
			return b
		}
	}
	return nil
}

// Get returns the entity with this id, or nil if it has left.
func (t *Table) Get(id ID) *Entity {
	if b := t.Body(id); b != nil {
		return t.Of(b)
	}
	return nil
}

// Of returns the entity of a body, for a caller that may change it.
func (t *Table) Of(b *Body) *Entity {
	if t.undo.Needs(&b.Entity.logged) {
		t.remember(b.Entity)
	}
	return b.Entity
}

func (t *Table) remember(e *Entity) {
	undo.Save(t.undo, e)
	e.TargetedBy = slices.Clone(e.TargetedBy) // it is changed in place, so that attacking allocates nothing
	undo.Save(t.undo, e.Body)
	if e.Player != nil {
		undo.Save(t.undo, e.Player)
	}
}

// All yields every entity, with those that have left in this step.
func (t *Table) All(yield func(*Entity) bool) {
	for slot := range t.slots {
		if b := t.at(slot); b.Entity != nil && !yield(t.Of(b)) {
			return
		}
	}
}

// Len returns the number of entities.
func (t *Table) Len() int { return max(t.slots-1, 0) - len(t.free) }
