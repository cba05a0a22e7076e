package shard

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// NodeID names one run of one node of a realm on PostgreSQL. A later run has a higher one.
// It is the upper half of the [ID] of each shard that the run opens.
type NodeID int64

// Plan says who holds each map's shards, by the map's name. It has a node for each shard up
// to the map's count, or for a private map the nodes that run its dungeons.
type Plan map[string][]NodeID

// Holder returns the node of a map's shard, or 0 if the plan lacks the map. Numbers above
// the count go round the same nodes.
func (p Plan) Holder(area string, number int) NodeID {
	holders := p[area]
	if len(holders) == 0 {
		return 0
	}
	return holders[(max(number, 1)-1)%len(holders)]
}

// Need is what a plan must provide for one map.
type Need struct {
	Map   string
	Count int
	// Pin, if set, names the node that is to hold all of it while that can.
	Pin string
	// Private marks a map of dungeons, which has no Count. Every node runs some of them.
	Private bool
}

// Custody is who owns a character, as the database has it.
type Custody struct {
	Character world.CharacterID
	// Node is 0 for nobody.
	Node NodeID
	// Stay is the Serial of the route whose client may resume, or 0.
	Stay uint64
	// Passage is set from when one node commits the character to another until that takes it in.
	Passage *Passage
}

// MidHandoff reports whether the character is in the world, on its way to its owner from another node.
func (c Custody) MidHandoff() bool {
	return c.Passage != nil && !c.Passage.Login && c.Passage.To == c.Node
}

// Passage is what a handoff between nodes carries besides the character's saved state.
type Passage struct {
	// To is its node. If that dies first the passage is void, as a handoff is after any crash.
	To NodeID
	// Login marks a character that has not yet entered the world.
	Login bool `json:",omitempty"`
	// Shard is the number of the shard that it is meant for.
	Shard   int
	Epoch   uint64
	Trip    zoneio.Trip
	Failure proto.Reason `json:",omitempty"`
	// GraceUntil is set if its link had dropped.
	GraceUntil world.Time `json:",omitempty"`
	// Timers is those of the handoff.
	Timers []zoneio.ScriptTimer `json:",omitempty"`
	// Left is the shards that it had on the maps where it has just been.
	Left []LeftShard `json:",omitempty"`
}

// LeftShard is a shard that a character has left. Until a time, to return to another of that map is a change of shard.
type LeftShard struct {
	Map    string
	Number int
	Until  world.Time
}

// Redirect sends a client on to the node that has its character.
type Redirect struct {
	To NodeID
	// Stay is the Serial to resume there, or 0 to log in.
	Stay uint64
	// Applied is the seq of the last command that has been answered.
	Applied uint32
}

// Redirector is a [Sink] whose client can follow a character to another node.
type Redirector interface {
	// Redirect takes the place of End.
	Redirect(Redirect)
}
