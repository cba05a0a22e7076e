package lease

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store"
)

// Share returns a plan in which the members that are not draining hold each map's shards
// evenly, and all shards evenly. It changes as little of the old one as that allows.
func Share(old shard.Plan, members []store.Member, needs []shard.Need) shard.Plan {
	takers := slices.DeleteFunc(slices.Clone(members), func(m store.Member) bool { return m.Draining })
	if len(takers) == 0 {
		takers = members
	}
	d := deal{plan: shard.Plan{}, load: map[shard.NodeID]int{}}
	for _, m := range takers {
		d.nodes = append(d.nodes, m.ID)
	}
	for _, need := range needs {
		d.plan[need.Map] = make([]shard.NodeID, need.Count)
		pin := slices.IndexFunc(takers, func(m store.Member) bool { return m.Name == need.Pin })
		for i := range need.Count {
			if was := old[need.Map]; pin >= 0 {
				d.give(need.Map, i, takers[pin].ID)
			} else if i < len(was) && slices.Contains(d.nodes, was[i]) {
				d.give(need.Map, i, was[i])
			}
		}
		if pin < 0 && !need.Settled {
			d.movable = append(d.movable, need.Map)
		}
	}
	for _, need := range needs {
		d.fill(need.Map)
	}
	for d.evenOne() {
	}
	return d.plan
}

// deal is a plan in the making.
type deal struct {
	plan    shard.Plan
	nodes   []shard.NodeID
	load    map[shard.NodeID]int
	movable []string
}

func (d *deal) give(area string, at int, to shard.NodeID) {
	d.load[d.plan[area][at]]--
	d.load[to]++
	d.plan[area][at] = to
}

// holdings counts the shards of a map that each node has.
func (d *deal) holdings(area string) map[shard.NodeID]int {
	counts := map[shard.NodeID]int{}
	for _, node := range d.plan[area] {
		counts[node]++
	}
	return counts
}

// extremes returns the nodes with the least and the most of a map, and then of all maps.
func (d *deal) extremes(held map[shard.NodeID]int) (least, most shard.NodeID) {
	order := func(a, b shard.NodeID) int { return cmp.Or(held[a]-held[b], d.load[a]-d.load[b]) }
	return slices.MinFunc(d.nodes, order), slices.MaxFunc(d.nodes, order)
}

// fill gives out the shards of a map that nobody has.
func (d *deal) fill(area string) {
	held := d.holdings(area)
	for i, node := range d.plan[area] {
		if node == 0 {
			to, _ := d.extremes(held)
			d.give(area, i, to)
			held[to]++
		}
	}
}

// evenOne moves a shard, if that evens out a map, or else the whole with no map the worse.
func (d *deal) evenOne() (moved bool) {
	for _, gap := range []int{2, 1} {
		for _, area := range d.movable {
			held := d.holdings(area)
			to, from := d.extremes(held)
			if held[from]-held[to] >= gap && (gap == 2 || d.load[from]-d.load[to] >= 2) {
				d.give(area, slices.Index(d.plan[area], from), to)
				return true
			}
		}
	}
	return false
}
