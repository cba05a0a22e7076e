package dispatch

import (
	"slices"

	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/undo"
)

const tooManyEvents = "the event was dropped, as scripts have caused too many in one tick; " +
	"does this handler raise its own event?"

// queuedEvent is an event that waits until the rule which caused it is done.
type queuedEvent struct {
	handlers []Handler
	event    event.Event
	cascade  bool // a handler caused it
	scope    Scope
}

// Scope is a function that runs the handlers of an event, and does something before and after them.
type Scope func(runHandlers func())

// Notify tells the handlers of an event, once the rule that is at work is done. Each is a transaction of its own.
func Notify[E event.Event](d *Dispatcher, e E) { NotifyIn(d, nil, e) }

// NotifyIn is [Notify] with a scope.
func NotifyIn[E event.Event](d *Dispatcher, scope Scope, e E) {
	if handlers := d.handlersOf(e.Topic()); len(handlers) > 0 {
		undo.Append(d.z.Undo, &d.queue, queuedEvent{handlers, any(new(e)).(event.Event), d.depth > 0, scope})
	}
}

// First puts the events that notify raises before all that wait.
func (d *Dispatcher) First(notify func()) {
	waiting := len(d.queue)
	notify()
	d.queue = slices.Concat(d.queue[:d.delivered], d.queue[waiting:], d.queue[d.delivered:waiting])
}

// Deliver runs the handlers of the events that wait, and of those that these cause. Call it between rules.
func (d *Dispatcher) Deliver() {
	if len(d.queue) == 0 {
		return
	}
	for d.delivered < len(d.queue) {
		q := d.queue[d.delivered]
		d.delivered++
		if q.scope == nil {
			d.deliver(q)
		} else {
			q.scope(func() { d.deliver(q) })
		}
	}
	clear(d.queue)
	d.queue, d.delivered = d.queue[:0], 0
}

func (d *Dispatcher) deliver(q queuedEvent) {
	spent := d.Budget.current()
	for i, h := range q.handlers {
		before := spent.Total
		if q.cascade && spent.cascades >= cascadeBudget+PerCharacter*len(d.z.Characters) {
			d.Log.Fault(Fault{File: h.File, Line: h.Line, Message: tooManyEvents})
			continue
		}
		_ = d.transact(q.handlers[i:i+1], q.event) // a mistake has been logged, and nobody waits for an answer
		if q.cascade {
			spent.cascades += spent.Total - before
		}
	}
}
