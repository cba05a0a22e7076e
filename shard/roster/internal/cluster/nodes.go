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
	peers   []*peer // the oldest first
	lastSeq uint64  // of this node's messages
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

	lastUpdate uint64
	inSync     bool       // no update has been missed since a full one
	askedAt    world.Time // for a full update
	loads      map[ShardName]int
	people     map[world.CharacterID]Entry
}

// set replaces the members, and returns the peers that are gone.
func (n *Nodes) set(members, late []shard.NodeID, plan shard.Plan) (gone []*peer) {
	gone = n.peers
	n.Plan, n.Coordinator, n.peers = plan, members[0], nil
	for _, id := range members {
		if id == n.Self {
			continue
		}
		p := &peer{id: id, heardAt: n.local.Now(), loads: map[ShardName]int{}, people: map[world.CharacterID]Entry{}}
		if at := slices.IndexFunc(gone, func(p *peer) bool { return p.id == id }); at >= 0 {
			p = gone[at]
			gone = slices.Delete(gone, at, at+1)
		}
		p.late, n.peers = slices.Contains(late, id), append(n.peers, p)
	}
	if slices.Contains(n.holders(), n.Self) {
		n.unplannedAt = 0
	} else if n.unplannedAt == 0 {
		n.unplannedAt = n.local.Now()
		for _, p := range n.peers {
			p.letGo = false
		}
	}
	return gone
}

// holders returns the nodes to which the plan gives a shard, in order.
func (n *Nodes) holders() (ids []shard.NodeID) {
	for _, holders := range n.Plan {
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

// Unreachable returns the other nodes that trips cannot go to.
func (n *Nodes) Unreachable() (ids []shard.NodeID) {
	for _, p := range n.peers {
		if !n.Reachable(p.id) {
			ids = append(ids, p.id)
		}
	}
	return ids
}

// Holds reports whether a shard is this node's to open. So is any shard of a map that the plan lacks.
func (n *Nodes) Holds(area *content.Map, number int) bool {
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

// Taken returns how many seats of another node's shard are taken, and whether that node has listed the shard.
func (n *Nodes) Taken(node shard.NodeID, name ShardName) (taken int, listed bool) {
	if p := n.peer(node); p != nil {
		taken, listed = p.loads[name]
	}
	return taken, listed
}

// Expect counts a newcomer to another node's shard, until that node does.
func (n *Nodes) Expect(node shard.NodeID, name ShardName) {
	if p := n.peer(node); p != nil {
		p.loads[name]++
	}
}

// HaveDungeons reports whether another node has a shard of a private map open.
func (n *Nodes) HaveDungeons(area *content.Map) bool {
	return slices.ContainsFunc(n.peers, func(p *peer) bool { return p.loads[ShardName{Map: area.Name}] > 0 })
}

// send is to every other node if to is 0.
func (n *Nodes) send(to shard.NodeID, m Message) {
	n.lastSeq++
	m.From, m.Seq = n.Self, n.lastSeq
	data, _ := json.Marshal(m) // it holds nothing that JSON cannot
	n.local.Publish(to, data)
}
