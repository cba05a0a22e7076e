package dispatch

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// Dispatcher runs the handlers of one zone.
type Dispatcher struct {
	// Sources are asked in order.
	Sources []Source
	Budget  Budget
	Log     Log
	// Idle comes after each transaction that is within no other.
	Idle zone.Event[struct{}]

	z        *zone.State
	depth    int  // of the handlers that are running
	deciding bool // a rule waits for one of them
	// explanations is what the open transactions have told clients, as functions that tell it again.
	explanations []func()

	queue     []queuedEvent
	delivered int // how many of those have been begun
}

// New returns a dispatcher with no handlers.
func New(z *zone.State) *Dispatcher {
	d := &Dispatcher{z: z, Log: Log{z, map[logPlace]logCount{}}}
	z.On.Reloading.Subscribe(func(*content.World) { clear(d.Log.counts) })
	return d
}

func (d *Dispatcher) handlersOf(topic event.Topic) (all []Handler) {
	for _, source := range d.Sources {
		if handlers := source.For(topic); len(all) == 0 {
			all = handlers
		} else {
			all = append(slices.Clip(all), handlers...)
		}
	}
	return all
}

// Handles reports whether any handler would get an event.
func (d *Dispatcher) Handles(e event.Topic) bool { return len(d.handlersOf(e)) > 0 }

// Names reports whether any handler is for this very subject.
func (d *Dispatcher) Names(topic event.Topic) bool {
	names := func(h Handler) bool { return h.Subject == topic.Subject }
	return slices.ContainsFunc(d.Sources, func(s Source) bool { return slices.ContainsFunc(s.For(topic), names) })
}

// Subjects lists, in order, those that the handlers of an event name.
func (d *Dispatcher) Subjects(name string) (all []string) {
	for _, source := range d.Sources {
		all = append(all, source.Subjects(name)...)
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(subject string) bool { return subject == "" })
}

// Depth returns how many handlers are running, each within the last.
func (d *Dispatcher) Depth() int { return d.depth }

// Deciding reports whether a rule is waiting for a handler that is running.
func (d *Dispatcher) Deciding() bool { return d.deciding }

// KeepOnRefusal has a function called if the transaction ends in a refusal, after all else is undone.
func (d *Dispatcher) KeepOnRefusal(explain func()) { undo.Append(d.z.Undo, &d.explanations, explain) }

// Request runs the handlers of something that a client wants, as one transaction. It returns the event as they
// have left it.
func Request[E event.Event](d *Dispatcher, e E) (E, zone.Refusal) {
	handlers := d.handlersOf(e.Topic())
	if len(handlers) == 0 {
		return e, zone.Accepted
	}
	return request(d, handlers, e)
}

func request[E event.Event](d *Dispatcher, handlers []Handler, e E) (E, zone.Refusal) {
	shared := new(e)
	err := d.transact(handlers, any(shared).(event.Event))
	if refusal, ok := errors.AsType[Refusal](err); ok {
		return e, zone.Refuse(cmp.Or(proto.Reason(refusal), proto.Reason_CANCELLED))
	} else if Failed(err) {
		return e, zone.Refuse(proto.Reason_SCRIPT_ERROR)
	}
	return *shared, zone.Accepted
}

// Ask runs handlers, each as a transaction, until one answers or refuses. If the question is not
// [event.Refusable], a handler that refuses is passed over, like one that fails.
func Ask[E event.Event](d *Dispatcher, e E) (_ E, refused bool) {
	handlers := d.handlersOf(e.Topic())
	if len(handlers) == 0 {
		return e, false
	}
	shared := new(e)
	refusable := e.Topic().Traits&event.Refusable != 0
	for i := range handlers {
		err := d.transact(handlers[i:i+1], any(shared).(event.Event))
		if _, refused := errors.AsType[Refusal](err); refused && refusable {
			return *shared, true
		} else if err != nil && !Failed(err) {
			break
		}
	}
	return *shared, false
}

// Consult is [Ask] from the middle of a rule.
func Consult[E event.Event](d *Dispatcher, e E) (_ E, refused bool) {
	was := d.deciding
	d.deciding = true
	e, refused = Ask(d, e)
	d.deciding = was
	return e, refused
}

// transact runs handlers until one returns an error, and returns that. They happen whole, or leave no trace.
func (d *Dispatcher) transact(handlers []Handler, e event.Event) (err error) {
	log, explained := d.z.Undo, len(d.explanations)
	mark := log.Begin()
	for i := 0; i < len(handlers) && err == nil; i++ {
		err = d.run(&handlers[i], e)
	}
	if Failed(err) {
		explanations := slices.Clone(d.explanations[explained:])
		log.Rollback(mark)
		if _, refused := errors.AsType[Refusal](err); refused {
			for _, explain := range explanations {
				explain()
			}
		}
	} else {
		log.Commit()
	}
	if !log.Open() {
		d.explanations = nil
		d.Idle.Publish(struct{}{})
	}
	return err
}

// run calls one handler, charges what it took, and logs its mistake.
func (d *Dispatcher) run(h *Handler, e event.Event) error {
	d.depth++
	cost, err := h.Run(e)
	d.depth--
	d.Budget.current().Total += cost
	_, refused := errors.AsType[Refusal](err)
	if fault, ok := errors.AsType[*Fault](err); ok {
		d.Log.Fault(*fault)
	} else if Failed(err) && !refused && !errors.Is(err, Skipped) {
		d.Log.Fault(Fault{File: h.File, Line: h.Line, Message: err.Error()})
	}
	return err
}
