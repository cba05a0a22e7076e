package cluster

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Owner is whom a dungeon is bound to. It has either a party or a character.
type Owner struct {
	Party     zoneio.PartyID    `json:",omitempty"`
	Character world.CharacterID `json:",omitempty"`
}

// Binding is whose a dungeon is.
type Binding struct {
	Owner
	// Rank is 0 if it was opened for its owner. If a member brought it to a party, it is that one's place, from 1.
	Rank int `json:",omitempty"`
}

// Outranks reports whether a dungeon of one node stays, if another node has one for the same owner and map.
func (b Binding) Outranks(node shard.NodeID, other Binding, otherNode shard.NodeID) bool {
	return cmp.Or(cmp.Compare(b.Rank, other.Rank), cmp.Compare(node, otherNode)) < 0
}

// peerShards is what another node has said of its shards.
type peerShards struct {
	loads map[ShardName]Load
	// expected counts the newcomers that this node has sent since the other's last update.
	expected map[ShardName]int
	dungeons map[dungeonKey]int // their numbers
}

type dungeonKey struct {
	Owner
	area string
}

func newPeerShards() peerShards {
	return peerShards{map[ShardName]Load{}, map[ShardName]int{}, map[dungeonKey]int{}}
}

func (ps *peerShards) read(u *update) {
	if u.Full {
		*ps = newPeerShards()
	}
	clear(ps.expected)
	for _, name := range u.Unlisted {
		ps.remove(name)
	}
	for _, l := range u.Loads {
		ps.remove(l.ShardName)
		ps.loads[l.ShardName] = l
		if l.Bound.Owner != (Owner{}) {
			ps.dungeons[dungeonKey{l.Bound.Owner, l.Map}] = l.Number
		}
	}
}

func (ps *peerShards) remove(name ShardName) {
	if key := (dungeonKey{ps.loads[name].Bound.Owner, name.Map}); ps.dungeons[key] == name.Number {
		delete(ps.dungeons, key)
	}
	delete(ps.loads, name)
}

// Taken returns how many seats of another node's shard are taken, and whether that node has listed the shard.
func (n *Nodes) Taken(node shard.NodeID, name ShardName) (taken int, listed bool) {
	p := n.peer(node)
	if p == nil {
		return 0, false
	}
	load, listed := p.shards.loads[name]
	return load.Taken + p.shards.expected[name], listed || p.shards.expected[name] > 0
}

// Expect counts a newcomer to another node's shard, until that node does.
func (n *Nodes) Expect(node shard.NodeID, name ShardName) {
	if p := n.peer(node); p != nil {
		p.shards.expected[name]++
	}
}

// Dungeon returns the other node that has an owner's dungeon on a map, or 0, and what it has said of that dungeon.
func (n *Nodes) Dungeon(o Owner, area *content.Map) (node shard.NodeID, best Load) {
	for _, p := range n.peers {
		number, ok := p.shards.dungeons[dungeonKey{o, area.Name}]
		if !ok || !slices.Contains(n.Plan[area.Name], p.id) {
			continue
		}
		if l := p.shards.loads[ShardName{area.Name, number}]; node == 0 || l.Bound.Outranks(p.id, best.Bound, node) {
			node, best = p.id, l
		}
	}
	return node, best
}

// DungeonHost returns the node that opens an owner's dungeon on a map. Nodes that have the same plan agree on it
// without a message, so the members of a party meet even if they enter at once from different nodes.
func (n *Nodes) DungeonHost(o Owner, area *content.Map) shard.NodeID {
	key := scramble(uint64(o.Party)) + uint64(o.Character)
	return cmp.Or(choose(n.Plan[area.Name], key), n.Self)
}

// MayOpen reports whether this node may give a number to a new shard of a map. A dungeon keeps its number when the
// plan changes, so that of an older one may be this node's by now.
func (n *Nodes) MayOpen(area *content.Map, number int) bool {
	if holder := n.Plan.Holder(area.Name, number); holder != 0 && holder != n.Self {
		return false
	}
	return !area.Private || !slices.ContainsFunc(n.peers, func(p *peer) bool {
		_, used := p.shards.loads[ShardName{area.Name, number}]
		return used
	})
}
