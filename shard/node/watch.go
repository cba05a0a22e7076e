package node

import (
	"context"
	"fmt"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
)

// lookPause is the least time between two copies of a zone, however many watch it.
const lookPause world.Time = 200

// maxLooks is how many requests to look may wait for a shard. One that is stalled takes none of them.
const maxLooks = 256

// Flow counts the handoffs from one map to another, or to itself, since the start.
type Flow struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Count uint64 `json:"count"`
}

// Flows returns every flow that there has been, in no order.
func (n *Node) Flows(ctx context.Context) ([]Flow, error) {
	return ask(ctx, n, func(*roster.Roster) []Flow {
		flows := []Flow{}
		for maps, count := range n.flows {
			flows = append(flows, Flow{maps[0], maps[1], count})
		}
		return flows
	})
}

// Look returns what a shard holds, if it is open. The caller must not change that.
func (n *Node) Look(ctx context.Context, area string, number int) (figures []world.Figure, open bool, err error) {
	reply := make(chan []world.Figure, 1)
	refusal, err := ask(ctx, n, func(*roster.Roster) proto.Reason {
		for _, t := range n.shards {
			if t.area != area || t.number != number {
				continue
			}
			if t.looks.length() >= maxLooks {
				return proto.Reason_BUSY
			}
			t.looks.put(reply)
			t.shard.Inbox.Post(shard.Order{}) // which only wakes it
			return proto.Reason_NONE
		}
		return proto.Reason_NO_SUCH_MAP
	})
	switch {
	case err != nil || refusal == proto.Reason_NO_SUCH_MAP:
		return nil, false, err
	case refusal == proto.Reason_BUSY:
		return nil, true, fmt.Errorf("shard %d of %s is not answering: %d requests wait for it", number, area, maxLooks)
	}
	figures, err = await(ctx, n, reply)
	return figures, true, err
}

// answerLooks runs after a tick has sent all that it made.
func (t *ticker) answerLooks(now world.Time) {
	select {
	case <-t.looks.ready:
	default:
		return
	}
	if now >= t.lookedAt+lookPause {
		t.figures, t.lookedAt = t.shard.Zone().Figures(), now
	}
	for _, reply := range t.looks.take() {
		reply <- t.figures
	}
}
