package dispatch

import (
	"slices"

	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// RequestAfter is [Request] with a rule's own effect at the start of the transaction. So handlers see what the rule
// has done, and their failure undoes that too.
//
// The effect must look up again each entity that it changes, and change nothing if it refuses.
func RequestAfter[E event.Event](d *Dispatcher, effect func(*E) zone.Refusal, e E) (E, zone.Refusal) {
	handlers := d.handlersOf(e.Topic())
	if len(handlers) == 0 {
		refused := effect(&e)
		return e, refused
	}
	first := Handler{Run: func(shared event.Event) (cost int, err error) {
		if refused := effect(any(shared).(*E)); refused != zone.Accepted {
			return 0, Refusal(refused.Reason)
		}
		return 0, nil
	}}
	return request(d, slices.Concat([]Handler{first}, handlers), e)
}
