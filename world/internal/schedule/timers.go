package schedule

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/undo"
)

// Timer is something that a zone does later. It must not be copied while it is set.
type Timer struct {
	// Fire is called with Subject, so that many timers can share one function.
	Fire    func(subject uint64)
	Subject uint64

	at    clock.Time
	order uint64 // of setting, which breaks ties
	index int32
}

// IsSet reports whether t is still to fire.
func (t *Timer) IsSet() bool { return t.index != 0 }

// Due implements [Item].
func (t *Timer) Due() (clock.Time, uint64) { return t.at, t.order }

// Index implements [Item].
func (t *Timer) Index() *int32 { return &t.index }

// Timers is the timers of one zone that are set.
type Timers struct {
	Undo  *undo.Log
	queue Queue[*Timer]
	count uint64
}

// Set sets a timer, in place of any earlier setting.
func (ts *Timers) Set(t *Timer, at clock.Time) {
	ts.remember(t)
	ts.count++
	t.at, t.order = at, ts.count
	ts.queue.Put(t)
}

// Cancel unsets a timer, if it is set.
func (ts *Timers) Cancel(t *Timer) {
	if t.IsSet() {
		ts.remember(t)
		ts.queue.Remove(t)
	}
}

func (ts *Timers) remember(t *Timer) {
	if !ts.Undo.Open() {
		return
	}
	was := *t
	ts.Undo.Add(func() {
		ts.queue.Remove(t)
		t.at, t.order = was.at, was.order
		if was.IsSet() {
			ts.queue.Put(t)
		}
	})
}

// FireNext fires the earliest timer if it is due, and reports whether it was.
func (ts *Timers) FireNext(now clock.Time) bool {
	if ts.queue.Next() > now {
		return false
	}
	t := ts.queue.First()
	ts.queue.Remove(t)
	t.Fire(t.Subject)
	return true
}

// Len returns how many timers are set.
func (ts *Timers) Len() int { return len(ts.queue) }
