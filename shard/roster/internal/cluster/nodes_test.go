package cluster

import (
	"testing"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
)

// idleRoster is a roster with nothing but a clock.
type idleRoster struct {
	Local
	now world.Time
}

func (r *idleRoster) Now() world.Time            { return r.now }
func (*idleRoster) Wake(world.Time)              {}
func (*idleRoster) Publish(shard.NodeID, []byte) {}
func (*idleRoster) Interests(func(string, bool)) {}
func (*idleRoster) RemoteLoadsChanged()          {}

func TestADrainedNodeWaitsUntilNoOtherCanSendItLeftovers(t *testing.T) {
	local, seq := &idleRoster{now: 1000}, uint64(0)
	c := New(1, local, social.New(social.Config{}, 1, nil))
	plan := func(holder shard.NodeID) { c.SetMembers([]shard.NodeID{1, 2}, nil, shard.Plan{"town": {holder}}) }
	hear := func(letGo ...shard.NodeID) {
		seq++
		c.Receive(Message{From: 2, Seq: seq, Update: &update{Number: seq, LetGo: letGo}})
	}
	for _, step := range []struct {
		name    string
		do      func()
		awaited bool
	}{
		{"it holds the shard", func() { plan(1); hear(1) }, true},
		{"the plan moves it", func() { plan(2) }, true},
		{"the other has an older plan, or is still sending", func() { hear() }, true},
		{"the other has done", func() { hear(1) }, false},
		{"a second drain", func() { plan(1); plan(2) }, true},
		{"the other stays silent", func() { local.now = local.now.Add(letGoTimeout) }, false},
	} {
		step.do()
		if got := c.Nodes.Awaited(); got != step.awaited {
			t.Errorf("%s: awaited is %v", step.name, got)
		}
	}
}
