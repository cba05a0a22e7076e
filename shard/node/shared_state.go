package node

import (
	"context"
	"time"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/realmio"
)

// The time between two looks for an outcome grows from the first of these to the second.
const firstOutcomePause, longestOutcomePause = 2 * time.Millisecond, 250 * time.Millisecond

// AwaitOutcome has the operations that wait applied now, and returns the outcome of one that has been submitted.
// If ctx ends first, the operation is still applied, and its ticket can be awaited again, also after a restart.
func (n *Node) AwaitOutcome(ctx context.Context, state *store.SharedState, t store.Ticket) (realmio.Outcome, error) {
	n.Send(roster.Submitted{})
	for pause := firstOutcomePause; sleep(ctx, pause); pause = min(2*pause, longestOutcomePause) {
		if outcome, applied, err := state.Outcome(ctx, t); applied || err != nil {
			return outcome, err
		}
		if n.ctx.Err() != nil {
			return realmio.Outcome{}, context.Cause(n.ctx)
		}
	}
	return realmio.Outcome{}, ctx.Err()
}
