package dispatch

import "github.com/tickhold/tickhold/world/internal/script"

const (
	// PerCharacter is the instructions that a call gains for each character that it deals with, so that a handler
	// can reward a whole shard, however full that is.
	PerCharacter = 2000
	// cascadeBudget, with PerCharacter for each character in the zone, is what may be spent in a step on the events
	// that handlers themselves cause. Further ones are dropped.
	cascadeBudget = 5 * script.Budget
)

// Budget is the instructions that handlers have taken in this step. It keeps the clients' commands apart from the
// world's own handlers, so that neither side can starve the other.
type Budget struct {
	World, Clients Spending
	// InCommand is set while a command runs, with the events that it causes.
	InCommand bool
}

// Spending is the instructions that one side has taken.
type Spending struct {
	Total    int
	cascades int // the part that went on events that handlers caused
}

// Exhausted reports whether whatever can wait must wait for the next step.
func (s *Spending) Exhausted() bool { return s.Total >= script.Budget }

func (b *Budget) current() *Spending {
	if b.InCommand {
		return &b.Clients
	}
	return &b.World
}
