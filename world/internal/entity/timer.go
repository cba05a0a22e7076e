package entity

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/schedule"
)

// Timer is one kind of timer, of which each entity may have one set. It is cancelled when the entity leaves.
type Timer struct {
	timers *schedule.Timers
	fire   func(subject uint64)
	bySlot []*schedule.Timer
}

// NewTimer returns a kind of timer that calls fire.
func NewTimer(t *Table, fire func(*Entity)) *Timer {
	timer := &Timer{timers: t.timers, fire: func(subject uint64) { fire(t.Get(ID(subject))) }}
	t.entityTimers = append(t.entityTimers, timer)
	return timer
}

func (t *Timer) find(e *Entity) *schedule.Timer {
	if slot := Slot(e.ID); slot < len(t.bySlot) {
		return t.bySlot[slot]
	}
	return nil
}

// Set sets e's timer, in place of any earlier setting.
func (t *Timer) Set(e *Entity, at clock.Time) {
	if e.Gone {
		panic("a timer was set for an entity that has left")
	}
	own := t.find(e)
	if own == nil {
		own = &schedule.Timer{Fire: t.fire}
		t.bySlot = grown(t.bySlot, Slot(e.ID))
		t.bySlot[Slot(e.ID)] = own
	}
	own.Subject = uint64(e.ID)
	t.timers.Set(own, at)
}

// Cancel unsets e's timer, if it is set.
func (t *Timer) Cancel(e *Entity) {
	if own := t.find(e); own != nil {
		t.timers.Cancel(own)
	}
}

// IsSet reports whether e's timer is still to fire.
func (t *Timer) IsSet(e *Entity) bool {
	own := t.find(e)
	return own != nil && own.IsSet()
}
