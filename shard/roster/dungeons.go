package roster

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// A dungeon is a shard of a private map. It is bound to a party, or to one who has none,
// from when the first of them enters until it drains, and it drains to the map's entrance.
//
// Among several nodes, a hash of the owner says which one opens it. It stays there whatever becomes of its owner or
// of the other nodes, because each node tells the others whose dungeons it has.

// Dungeons is the settings for the shards of private maps. A zero means the default.
type Dungeons struct {
	// Max is how many may be open on a node.
	Max int
	// Linger is how long one stays open with nobody in it.
	Linger time.Duration
}

func (d Dungeons) max() int              { return cmp.Or(d.Max, 500) }
func (d Dungeons) linger() time.Duration { return cmp.Or(d.Linger, 5*time.Minute) }

type owner = cluster.Owner

// dungeon is the part of a shard's record that only a private map uses.
type dungeon struct {
	binding cluster.Binding // zero once it drains
	// visitors is all who have been in it. Only they can resume or revive there.
	visitors  []world.CharacterID
	emptiedAt world.Time
}

// dungeonOf returns the shard of a private map that is bound to an owner, or nil.
func (tb *shardTable) dungeonOf(o owner, area *content.Map) *shardInfo {
	for _, s := range tb.dungeons[o] {
		if s.area == area {
			return s
		}
	}
	return nil
}

func (tb *shardTable) openDungeons() (n int) {
	for _, area := range tb.config.World.Maps {
		if area.Private {
			n += len(tb.maps[area.Index].shards)
		}
	}
	return n
}

// aimAtEntrance aims a handoff at the entrance of a private map. One who died in there revives.
func aimAtEntrance(h *zoneio.Handoff, w *content.World, area *content.Map) {
	outside := w.Maps[area.Entrance.Map]
	h.Trip = zoneio.Trip{Purpose: zoneio.Moved, Seq: h.Trip.Seq, Map: outside.Name, Cell: area.Entrance.Cell}
	h.Trip = h.Trip.In(w)
	if c := &h.Character; c.Life != world.Alive && w.CurrentMap(c.Death.Map, c.MapEdition) == area {
		h.Trip.Purpose, h.Trip.Way = zoneio.ToLife, proto.Revival_AT_ENTRANCE
	}
}

// bind gives a dungeon to an owner, or with the zero binding to nobody.
func (tb *shardTable) bind(s *shardInfo, to cluster.Binding) {
	if to == s.binding {
		return
	}
	was := s.binding.Owner
	tb.dungeons[was] = slices.DeleteFunc(tb.dungeons[was], func(other *shardInfo) bool { return other == s })
	if len(tb.dungeons[was]) == 0 {
		delete(tb.dungeons, was)
	}
	s.binding = to
	if to.Owner != (owner{}) {
		tb.dungeons[to.Owner] = append(tb.dungeons[to.Owner], s)
	}
	tb.updates.DungeonsChanged()
}

// keepOneDungeon drains a dungeon of this node, which may be nil, if another node has one for the same owner and map
// that outranks it. Two players who each have one may form a party, and two nodes may each open one while the plan
// changes. Both nodes apply the same rule, so one dungeon stays.
func (tb *shardTable) keepOneDungeon(s *shardInfo) {
	if s == nil {
		return
	}
	node, theirs := tb.nodes.Dungeon(s.binding.Owner, s.area)
	if node != 0 && theirs.Bound.Outranks(node, s.binding, tb.config.Node) {
		tb.startDrain(s)
	}
}
