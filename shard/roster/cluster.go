package roster

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

// On PostgreSQL each node has a roster, which opens only the shards that the plan gives it.
// Those of other nodes are far. It chooses among both alike, and a passage to a far shard ends
// in the database (custody.go). What it knows of other nodes comes in messages that may be
// lost (bulletins.go), so that only ever guides a choice.

// silentAfter is how long a node may go unheard before trips to it are refused.
const silentAfter = 2 * time.Second

// cluster is what a roster has because it is one of several. On SQLite it stays empty.
type cluster struct {
	plan    shard.Plan
	peers   []*peer // the oldest first
	steward shard.NodeID

	customs
	outbox
	surveyor
	offered []*presence // those whose trips wait for another node
	berths  map[world.CharacterID]berth
	// abroad is the best word on each character that is online at another node.
	abroad map[world.CharacterID]entry
}

// peer is another node.
type peer struct {
	id      shard.NodeID
	late    bool // with its lease
	heardAt world.Time
	inbound inboundTransfer
	replica
}

func (r *Roster) peer(id shard.NodeID) *peer {
	if at := slices.IndexFunc(r.peers, func(p *peer) bool { return p.id == id }); at >= 0 {
		return r.peers[at]
	}
	return nil
}

// alive reports whether another node renews its lease, so that the database leads to it.
func (r *Roster) alive(id shard.NodeID) bool {
	p := r.peer(id)
	return p != nil && !p.late
}

// reachable reports whether a node is alive, and its messages arrive too.
func (r *Roster) reachable(id shard.NodeID) bool {
	return r.alive(id) && r.now < r.peer(id).heardAt.Add(silentAfter)
}

// chart takes up what a renewal of the lease has read.
func (r *Roster) chart(m Charted) {
	was, first := r.plan, r.steward == 0
	r.plan, r.steward = m.Plan, m.Members[0]
	r.setPeers(m)
	for _, area := range r.config.World.Maps {
		if first || !slices.Equal(was[area.Name], m.Plan[area.Name]) {
			r.reshare(area)
		}
	}
	r.watchArrivals(m.Arrivals)
	r.retryLogins()
	if len(r.peers) > 0 {
		r.gatherAll() // a party's shard on another node changes with the plan, its leader and who can be reached
	}
	r.survey()
}

func (r *Roster) setPeers(m Charted) {
	old := r.peers
	r.peers = nil
	for _, id := range m.Members {
		if id == r.config.Node {
			continue
		}
		p := &peer{id: id, heardAt: r.now, replica: newReplica()}
		if at := slices.IndexFunc(old, func(p *peer) bool { return p.id == id }); at >= 0 {
			p = old[at]
			old = slices.Delete(old, at, at+1)
		}
		p.late, r.peers = slices.Contains(m.Late, id), append(r.peers, p)
	}
	for _, gone := range old {
		r.replace(&gone.replica, nil)
	}
	r.wake(r.bulletinDue())
}

// reshare opens and drains a map's shards, as the plan now has them.
func (r *Roster) reshare(area *content.Map) {
	if r.shed(area); !area.Private {
		r.resize(area)
		r.lookForCorpses()
		r.surveyAt = r.now
	}
}

// shed drains the shards of a map that the plan gives to other nodes.
func (r *Roster) shed(area *content.Map) {
	for _, s := range r.maps[area.Index].shards {
		if !s.draining && !r.holds(area, s.number) {
			r.startDrain(s)
		}
	}
}

func (r *Roster) shedding() bool {
	return slices.ContainsFunc(r.maps, func(m mapSeats) bool {
		return slices.ContainsFunc(m.shards, func(s *seats) bool { return !r.holds(s.area, s.number) })
	})
}

// holds reports whether a shard is this node's to open. So is any of a map that the plan lacks.
func (r *Roster) holds(area *content.Map, number int) bool {
	holder := r.plan.Holder(area.Name, number)
	return holder == 0 || holder == r.config.Node
}

// shareOf returns this node's part of a map's size.
func (r *Roster) shareOf(area *content.Map) Size {
	size, holders := r.sizeOf(area), r.plan[area.Name]
	if len(holders) == 0 || area.Private {
		return size
	}
	share := Size{Capacity: size.Capacity}
	for i, holder := range holders {
		if holder == r.config.Node {
			share.Count, share.Max = share.Count+1, share.Max+(size.Max-i-1)/len(holders)+1
		}
	}
	return share
}

// farShard returns a shard that another node holds, and whether that is known to be open.
func (r *Roster) farShard(area *content.Map, number int) (s *seats, open bool) {
	s = &seats{area: area, number: number, node: r.plan.Holder(area.Name, number)}
	if p := r.peer(s.node); p != nil {
		s.taken, open = p.loads[slot{area.Name, number}]
	}
	return s, open || number <= r.sizeOf(area).Count
}

// farShards returns the open shards of a public map on nodes that can be reached, and one
// that such a node could open, or nil.
func (r *Roster) farShards(area *content.Map) (all []*seats, unopened *seats) {
	for number := 1; len(r.peers) > 0 && number <= r.sizeOf(area).Max; number++ {
		if !r.reachable(r.plan.Holder(area.Name, number)) {
			continue
		}
		if s, open := r.farShard(area, number); open {
			all = append(all, s)
		} else if unopened == nil {
			unopened = s
		}
	}
	return all, unopened
}

// lastResort returns a shard of a map of which this node holds none, and can reach none.
func (r *Roster) lastResort(area *content.Map) *seats {
	s, _ := r.farShard(area, slices.IndexFunc(r.plan[area.Name], r.alive)+1)
	s.number = max(s.number, 1)
	return s
}

// anywhere returns the shard of a public map that has a number, on whichever node, or nil.
func (r *Roster) anywhere(area *content.Map, number int) *seats {
	if r.holds(area, number) {
		return r.numbered(area, number)
	}
	if s, open := r.farShard(area, number); open && number > 0 {
		return s
	}
	return nil
}

// Needs returns what a plan must provide for.
func (r *Roster) Needs() (needs []shard.Need) {
	for _, area := range r.config.World.Maps {
		need := shard.Need{Map: area.Name, Count: 1, Private: area.Private, Pin: r.config.Pins[content.Key(area.Name)]}
		if area.Private {
			need.Settled = len(r.maps[area.Index].shards) > 0 || slices.ContainsFunc(r.peers, func(p *peer) bool { return p.loads[slot{Map: area.Name}] > 0 })
		} else {
			need.Count = r.config.Maps[area.Index].Count
		}
		needs = append(needs, need)
	}
	return needs
}
