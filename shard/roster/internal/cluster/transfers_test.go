package cluster

import (
	"encoding/json"
	"testing"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
)

// sendingRoster counts the bytes of leftovers that it has published.
type sendingRoster struct {
	idleRoster
	sent int
}

func (r *sendingRoster) Publish(_ shard.NodeID, data []byte) {
	var m Message
	if json.Unmarshal(data, &m) == nil && m.Leftovers != nil {
		r.sent += len(m.Leftovers.Data)
	}
}

func TestLeftoversAreKeptIfTheirNodeLeavesBeforeItHasAgreed(t *testing.T) {
	for _, agreed := range []bool{false, true} {
		local := &sendingRoster{idleRoster: idleRoster{now: 1000}}
		c := New(1, local, social.New(social.Config{}, 1, nil))
		c.SetMembers([]shard.NodeID{1, 2}, nil, nil)
		transfer := &Transfer{GiveUpAt: local.now.Add(silentAfter)}
		c.Sender.Begin(transfer, 2)
		if agreed {
			c.Sender.readReceipt(2, receipt{Number: 1})
			c.Sender.Continue(transfer)
		}
		c.SetMembers([]shard.NodeID{1}, nil, nil)
		kept := c.Sender.Continue(transfer)
		if kept == agreed || (local.sent > 0) != agreed {
			t.Errorf("agreed %v: kept %v, after %d bytes were sent", agreed, kept, local.sent)
		}
	}
}
