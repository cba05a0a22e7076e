package roster

import (
	"slices"

	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world/content"
)

// The shards of other nodes are remote. The roster chooses among local and remote shards alike.

// remote returns a shard that another node holds, and whether that is known to be open.
func (tb *shardTable) remote(area *content.Map, number int) (s *shardInfo, open bool) {
	s = &shardInfo{area: area, number: number, node: tb.nodes.Plan.Holder(area.Name, number)}
	s.taken, open = tb.nodes.Taken(s.node, s.name())
	return s, open || number <= tb.sizeOf(area).Count
}

// remotes returns the open shards of a public map on nodes that can be reached, and one
// that such a node could open, or nil.
func (tb *shardTable) remotes(area *content.Map) (all []*shardInfo, unopened *shardInfo) {
	for number := 1; !tb.nodes.Alone() && number <= tb.sizeOf(area).Max; number++ {
		if !tb.nodes.Reachable(tb.nodes.Plan.Holder(area.Name, number)) {
			continue
		}
		if s, open := tb.remote(area, number); open {
			all = append(all, s)
		} else if unopened == nil {
			unopened = s
		}
	}
	return all, unopened
}

// lastResort returns a shard of a map of which this node holds none, and can reach none.
func (tb *shardTable) lastResort(area *content.Map) *shardInfo {
	s, _ := tb.remote(area, slices.IndexFunc(tb.nodes.Plan[area.Name], tb.nodes.Alive)+1)
	s.number = max(s.number, 1)
	return s
}

// anywhere returns the shard of a public map that has a number, on whichever node, or nil.
func (tb *shardTable) anywhere(area *content.Map, number int) *shardInfo {
	if tb.nodes.Holds(area, number) {
		return tb.numbered(area, number)
	}
	if s, open := tb.remote(area, number); open && number > 0 {
		return s
	}
	return nil
}

// shareOf returns this node's part of a map's size.
func (tb *shardTable) shareOf(area *content.Map) Size {
	size := tb.sizeOf(area)
	if !area.Private {
		size.Count, size.Max = tb.nodes.Share(area, size.Count, size.Max)
	}
	return size
}

func (tb *shardTable) shedding() bool {
	return slices.ContainsFunc(tb.maps, func(m mapInfo) bool {
		return slices.ContainsFunc(m.shards, func(s *shardInfo) bool { return !tb.nodes.Holds(s.area, s.number) })
	})
}

func (tb *shardTable) loads() (all []cluster.Load) {
	for _, area := range tb.config.World.Maps {
		for _, s := range tb.maps[area.Index].shards {
			switch {
			case s.draining:
			case area.Private:
				all = append(all, cluster.Load{ShardName: s.name(), Bound: s.binding})
			case s.taken > 0 || s.number > tb.sizeOf(area).Count:
				all = append(all, cluster.Load{ShardName: s.name(), Taken: s.taken})
			}
		}
	}
	return all
}

func (s *shardInfo) name() cluster.ShardName {
	return cluster.ShardName{Map: s.area.Name, Number: s.number}
}
