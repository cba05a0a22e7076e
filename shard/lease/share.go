package lease

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store"
)

// Share returns a plan in which the members that are not draining hold each public map's shards evenly, and those
// of all public maps together. It changes as little of the old one as that allows. All of those members run the
// dungeons of a private map.
func Share(old shard.Plan, members []store.Member, needs []shard.Need) shard.Plan {
	serving := slices.DeleteFunc(slices.Clone(members), func(m store.Member) bool { return m.Draining })
	if len(serving) == 0 {
		serving = members
	}
	d := draft{plan: shard.Plan{}, all: tally{}}
	for _, m := range serving {
		d.nodes = append(d.nodes, m.ID)
	}
	for _, need := range needs {
		pin := slices.IndexFunc(serving, func(m store.Member) bool { return m.Name == need.Pin })
		if need.Private {
			d.plan[need.Map] = slices.Clone(d.nodes)
			if pin >= 0 {
				d.plan[need.Map] = []shard.NodeID{serving[pin].ID}
			}
			continue
		}
		d.plan[need.Map] = make([]shard.NodeID, need.Count)
		for i := range need.Count {
			if was := old[need.Map]; pin >= 0 {
				d.give(need, i, serving[pin].ID)
			} else if i < len(was) && slices.Contains(d.nodes, was[i]) {
				d.give(need, i, was[i])
			}
		}
		if pin < 0 {
			d.movable = append(d.movable, need)
		}
	}
	for _, need := range d.movable {
		d.fill(need)
	}
	for moved := true; moved; {
		moved = d.evenOne()
	}
	return d.plan
}

// tally counts the shards that each node has.
type tally map[shard.NodeID]int

// draft is a plan that is being made.
type draft struct {
	plan    shard.Plan
	nodes   []shard.NodeID
	all     tally
	movable []shard.Need
}

// levels is how many tallies a shard is counted in.
const levels = 2

// tallies returns those of a map and of all maps, in the order that they matter.
func (d *draft) tallies(need shard.Need) [levels]tally {
	held := tally{}
	for _, node := range d.plan[need.Map] {
		held[node]++
	}
	return [...]tally{held, d.all}
}

func (d *draft) give(need shard.Need, at int, to shard.NodeID) {
	d.all[d.plan[need.Map][at]]--
	d.all[to]++
	d.plan[need.Map][at] = to
}

// extremes returns the nodes that have the least and the most.
func (d *draft) extremes(t [levels]tally) (least, most shard.NodeID) {
	order := func(a, b shard.NodeID) int { return cmp.Or(t[0][a]-t[0][b], t[1][a]-t[1][b]) }
	return slices.MinFunc(d.nodes, order), slices.MaxFunc(d.nodes, order)
}

// fill gives out the shards of a map that nobody has.
func (d *draft) fill(need shard.Need) {
	t := d.tallies(need)
	for i, node := range d.plan[need.Map] {
		if node == 0 {
			to, _ := d.extremes(t)
			d.give(need, i, to)
			t[0][to]++
		}
	}
}

// evenOne moves a shard, if that evens out a tally and leaves those that matter more as even as they were.
func (d *draft) evenOne() (moved bool) {
	for level := range levels {
		for _, need := range d.movable {
			t := d.tallies(need)
			to, from := d.extremes(t)
			worsens := func(t tally) bool { return t[from] <= t[to] }
			if t[level][from]-t[level][to] >= 2 && !slices.ContainsFunc(t[:level], worsens) {
				d.give(need, slices.Index(d.plan[need.Map], from), to)
				return true
			}
		}
	}
	return false
}
