package sim

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
)

// dungeonPatience covers a renewal, and the update in which a node tells the others of a dungeon.
const dungeonPatience = time.Second

// checkDungeons fails if an owner long has two dungeons on one map, or a node keeps one that the plan does not allow.
func (s *sim) checkDungeons() {
	bound, nodes := map[string]shard.NodeID{}, map[string]shard.NodeID{}
	var faults []string
	for _, n := range s.nodes {
		for _, d := range n.roster.Status().Shards {
			if n.gone || !d.Dungeon || d.Draining {
				continue
			}
			whose := fmt.Sprintf("%s for %+v", d.Map, d.Owner)
			if other, taken := bound[whose]; taken {
				faults = append(faults, fmt.Sprintf("nodes %d and %d both have %s", other, n.self.ID, whose))
			}
			if s.clustered && !slices.Contains(s.disk.plan[d.Map], n.self.ID) {
				faults = append(faults, fmt.Sprintf("node %d has %s, against the plan", n.self.ID, whose))
			}
			if other, open := nodes[d.Map]; open && other != n.self.ID {
				s.tally["dungeons of one map found on two nodes"]++
			}
			bound[whose], nodes[d.Map] = n.self.ID, n.self.ID
		}
	}
	s.dungeonFaults.update(s.now, "dungeons", dungeonPatience, faults)
}
