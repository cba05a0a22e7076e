package dispatch

import (
	"errors"

	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// RequestOrUndo is [Request] for an event whose answer counts even if its effects must not. Once the handlers have
// succeeded, it undoes all that they have done if undo reports true for the event as they have left it.
func RequestOrUndo[E event.Event](d *Dispatcher, e E, undo func(E) bool) (E, zone.Refusal) {
	var undone *E
	decide := func(shared event.Event, outcome error) error {
		if answered := *any(shared).(*E); undo(answered) {
			undone = &answered
			return Skipped // which fails the transaction, and is not logged
		}
		return outcome
	}
	var handlers []Handler
	for _, h := range d.handlersOf(e.Topic()) {
		run := h.Run
		h.Run = func(shared event.Event) (cost int, err error) {
			if cost, err = run(shared); !Failed(err) && errors.Is(err, Answered) {
				err = decide(shared, err)
			}
			return cost, err
		}
		handlers = append(handlers, h)
	}
	last := Handler{Run: func(shared event.Event) (int, error) { return 0, decide(shared, nil) }}
	e, refusal := request(d, append(handlers, last), e)
	if undone != nil {
		return *undone, zone.Accepted
	}
	return e, refusal
}
