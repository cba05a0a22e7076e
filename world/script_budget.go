package world

import "github.com/tickhold/tickhold/world/internal/script"

const (
	// perCharacter is the instructions that a call gains for each character that it deals with,
	// so that a handler can reward a whole shard, however full that is.
	perCharacter = 2000
	// cascadeBudget, with perCharacter for each character in the zone, is what may be spent in a
	// step on the events that scripts themselves cause. Further ones are dropped.
	cascadeBudget = 5 * script.Budget
)

// spending is the instructions that one side has used in this step.
type spending struct {
	total    int
	cascades int // the part that went on events that scripts caused
}

// exhausted reports whether whatever can wait must wait for the next step.
func (s *spending) exhausted() bool { return s.total >= script.Budget }

// stepBudget keeps what the clients' commands spend apart from what the world's own handlers
// spend, so that neither side can starve the other.
type stepBudget struct {
	world, clients spending
	inCommand      bool
}

func (b *stepBudget) current() *spending {
	if b.inCommand {
		return &b.clients
	}
	return &b.world
}

// extendFor adds perCharacter to the call's budget, if e is a character that is new to the call.
func (in invocation) extendFor(e *entity) {
	if e != nil && e.player != nil && e.player.scriptCall != in.scripts.calls {
		e.player.scriptCall = in.scripts.calls
		in.args.Extend(perCharacter)
	}
}
