package roster

import (
	"fmt"
	"slices"
)

// state is a character's place in the roster. It is at rest while offline or playing. In any other state it
// waits for one thing, and nothing else may start.
type state uint8

const (
	offline      state = iota
	loading            // it waits for [Loaded]
	deleting           // it waits for [Deleted]
	queued             // its login waits for a seat
	awaitingNode       // its login waits for a node that may be dead
	recovering         // a panic left no record of it, so it waits until a load is sure to find its last save
	releasing          // it waits for the commit that gives it to another node, or to none

	inTransit  // the roster holds it between two shards, within one step
	admitting  // it has been sent to a shard
	playing    // it is in a shard
	rejoining  // its shard is giving it to a new route
	operating  // its shard is carrying out an operator's request
	departing  // its shard has been told that it has a seat elsewhere
	loggingOut // its shard has been told to log it out
)

// transitions has the name of each state, and the states that may follow it. Every state in a shard may be
// followed by inTransit, because the shard may panic.
var transitions = [...]struct {
	name string
	next []state
}{
	offline:      {"offline", []state{loading, deleting, queued, awaitingNode, recovering, releasing, inTransit}},
	loading:      {"loading", []state{offline}},
	deleting:     {"deleting", []state{offline}},
	queued:       {"queued", []state{offline}},
	awaitingNode: {"awaiting a node", []state{offline}},
	recovering:   {"recovering", []state{offline}},
	releasing:    {"releasing", []state{offline}},
	inTransit:    {"in transit", []state{admitting, releasing, offline}},
	admitting:    {"admitting", []state{playing, inTransit}},
	playing:      {"playing", []state{rejoining, operating, departing, loggingOut, inTransit}},
	rejoining:    {"rejoining", []state{playing, inTransit}},
	operating:    {"operating", []state{playing, inTransit}},
	departing:    {"departing", []state{playing, inTransit}},
	loggingOut:   {"logging out", []state{playing, offline, inTransit}},
}

func (s state) String() string { return transitions[s].name }

// become changes p's state, and panics if the table does not allow that.
func (p *presence) become(next state) {
	if !slices.Contains(transitions[p.state].next, next) {
		panic(fmt.Sprintf("roster: character %d cannot go from %v to %v", p.id, p.state, next))
	}
	p.state = next
}

// assertAtRest checks what a presence holds while it is offline or playing.
func (p *presence) assertAtRest() {
	assert(p.handoff == nil && p.waitsFor == nil && p.custody.release == nil, "a character at rest waits for nothing")
	assert(p.location == p.seat, "a character at rest has no seat but the one that it is in")
	if p.state == playing {
		assert(p.route != nil && p.seat != nil && p.last == nil, "a shard has the only state of a character that plays")
	} else {
		assert(p.route == nil && p.seat == nil && len(p.requests) == 0, "an offline character is in no shard")
	}
}
