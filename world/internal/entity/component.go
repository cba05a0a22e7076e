package entity

import (
	"github.com/tickhold/tickhold/world/internal/undo"
)

// Component is state that one feature keeps for some entities. It goes when they do.
type Component[T any] struct {
	undo   *undo.Log
	bySlot []*stamped[T]
}

type stamped[T any] struct {
	value  T
	logged undo.Stamp
}

// NewComponent returns a component that no entity has yet.
func NewComponent[T any](t *Table) *Component[T] {
	c := &Component[T]{undo: t.undo}
	t.components = append(t.components, c)
	return c
}

// Find returns the state of the entity with this body, or nil if it has none.
func (c *Component[T]) Find(b *Body) *T {
	slot := Slot(b.ID)
	if slot >= len(c.bySlot) || c.bySlot[slot] == nil {
		return nil
	}
	s := c.bySlot[slot]
	if c.undo.Needs(&s.logged) {
		undo.Save(c.undo, &s.value)
	}
	return &s.value
}

// Of returns e's state, which is zero at first.
func (c *Component[T]) Of(e *Entity) *T {
	if state := c.Find(e.Body); state != nil {
		return state
	}
	slot := Slot(e.ID)
	c.bySlot = grown(c.bySlot, slot)
	c.bySlot[slot] = new(stamped[T])
	return c.Find(e.Body)
}

func (c *Component[T]) clear(slot int) {
	if slot < len(c.bySlot) {
		c.bySlot[slot] = nil
	}
}

// grown returns a list that is long enough to have an index.
func grown[T any](list []T, index int) []T {
	return append(list, make([]T, max(index+1-len(list), 0))...)
}
