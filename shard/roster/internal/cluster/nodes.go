package cluster

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

// silentAfter is how long a node may go unheard before trips to it are refused.
const silentAfter = 2 * time.Second

// letGoTimeout is how long a drain waits for a node that it does not hear.
const letGoTimeout = 5 * time.Second

// Nodes is the members of the realm, and which of them holds each shard.
type Nodes struct {
	Self shard.NodeID
	// Coordinator is the oldest node, which writes the plan and decides on parties and guilds. It is 0
	// before the first renewal.
	Coordinator shard.NodeID
	Plan        shard.Plan

	local   Local
	peers   []*peer        // the oldest first
	holders []shard.NodeID // those to which the plan gives a shard, in order
	lastSeq uint64         // of this node's messages
	// unplannedAt is since when the plan has given this node nothing, or 0.
	unplannedAt world.Time
}

// peer is another node, and what it has told this one.
type peer struct {
	id      shard.NodeID
	late    bool // it has missed some renewals of its lease
	heardAt world.Time
	lastSeq uint64
	inbound inboundTransfer
	// letGo is set once it has said that it will send this node no more leftovers.
	letGo bool
	// deaf is set while it says that it cannot reach this node, and shedding while it has shards to give up.
	deaf, shedding bool

	lastUpdate uint64
	inSync     bool       // no update has been missed since a full one
	askedAt    world.Time // for a full update
	shards     peerShards
}

// set replaces the members and the plan.
func (n *Nodes) set(members, late []shard.NodeID, plan shard.Plan) {
	var peers []*peer
	for _, id := range members {
		if id == n.Self {
			continue
		}
		p := n.peer(id)
		if p == nil {
			p = &peer{id: id, heardAt: n.local.Now(), shards: newPeerShards()}
		}
		p.late, peers = slices.Contains(late, id), append(peers, p)
	}
	n.Plan, n.Coordinator, n.peers, n.holders = plan, members[0], peers, holdersIn(plan)
	if slices.Contains(n.holders, n.Self) {
		n.unplannedAt = 0
	} else if n.unplannedAt == 0 {
		n.unplannedAt = n.local.Now()
		for _, p := range n.peers {
			p.letGo = false
		}
	}
}

func holdersIn(plan shard.Plan) (ids []shard.NodeID) {
	for _, holders := range plan {
		for _, id := range holders {
			if at, found := slices.BinarySearch(ids, id); !found {
				ids = slices.Insert(ids, at, id)
			}
		}
	}
	return ids
}

// Awaited reports whether another node may send this one leftovers, or be in the middle of that. If this one stopped
// now, that node could not tell whether they had been taken, and would have to drop them.
func (n *Nodes) Awaited() bool {
	if n.unplannedAt == 0 {
		return !n.Alone()
	}
	patient := n.local.Now() < n.unplannedAt.Add(letGoTimeout)
	return slices.ContainsFunc(n.peers, func(p *peer) bool { return !p.letGo && (patient || n.Reachable(p.id)) })
}

func (n *Nodes) peer(id shard.NodeID) *peer {
	if at := slices.IndexFunc(n.peers, func(p *peer) bool { return p.id == id }); at >= 0 {
		return n.peers[at]
	}
	return nil
}

// Alone reports whether there is no other node.
func (n *Nodes) Alone() bool { return len(n.peers) == 0 }

// Alive reports whether another node renews its lease, so that a character can be committed to it.
func (n *Nodes) Alive(id shard.NodeID) bool {
	p := n.peer(id)
	return p != nil && !p.late
}

// Reachable reports whether another node is alive, and its messages arrive too.
func (n *Nodes) Reachable(id shard.NodeID) bool {
	return n.Alive(id) && n.local.Now() < n.peer(id).heardAt.Add(silentAfter)
}

// inTouch reports whether a node is this one, or messages pass both ways between the two.
func (n *Nodes) inTouch(id shard.NodeID) bool {
	return id == n.Self || n.Reachable(id) && !n.peer(id).deaf
}

// possibleHomes returns the nodes that names are shared out among. One that drains holds no shard, so its
// names have moved by the time that it stops.
func (n *Nodes) possibleHomes() []shard.NodeID {
	ids := slices.DeleteFunc(slices.Clone(n.holders), func(id shard.NodeID) bool { return !n.inTouch(id) })
	if len(ids) == 0 {
		return []shard.NodeID{n.Self}
	}
	return ids
}

// Unreachable returns the other nodes that trips cannot go to.
func (n *Nodes) Unreachable() (ids []shard.NodeID) {
	for _, p := range n.peers {
		if !n.Reachable(p.id) {
			ids = append(ids, p.id)
		}
	}
	return ids
}

// Holds reports whether this node may run a shard. It may run any shard of a map that the plan lacks, and any
// dungeon of a map that the plan lists it for.
func (n *Nodes) Holds(area *content.Map, number int) bool {
	if area.Private && slices.Contains(n.Plan[area.Name], n.Self) {
		return true
	}
	holder := n.Plan.Holder(area.Name, number)
	return holder == 0 || holder == n.Self
}

// Share returns this node's part of the count and the maximum of a public map's shards.
func (n *Nodes) Share(area *content.Map, count, most int) (ownCount, ownMost int) {
	holders := n.Plan[area.Name]
	if len(holders) == 0 {
		return count, most
	}
	for i, holder := range holders {
		if holder == n.Self {
			ownCount, ownMost = ownCount+1, ownMost+(most-i-1)/len(holders)+1
		}
	}
	return ownCount, ownMost
}

// send is to every other node if to is 0.
func (n *Nodes) send(to shard.NodeID, m Message) {
	n.lastSeq++
	m.From, m.Seq = n.Self, n.lastSeq
	data, _ := json.Marshal(m) // it holds nothing that JSON cannot
	n.local.Publish(to, data)
}
