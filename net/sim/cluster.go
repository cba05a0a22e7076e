package sim

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
)

const (
	// maxDrift is how far each clock's rate may be off, so that two differ by less than a lease's margin.
	maxDrift = 0.045
	// agreeTime covers an eviction, a new plan and a full update.
	agreeTime = 2*leaseLength + time.Second
	// restTime covers a dropped link, an unclaimed login, and a scan after those.
	restTime = 35 * time.Second
)

var clusterFaults = []fault{
	{"partitions", 0.4, (*faults).partition},
	{"outages of NATS", 0.1, func(f *faults) {
		until := f.sim.later(4 * time.Second)
		for _, n := range f.sim.nodes {
			n.deafUntil = until
		}
	}},
	{"nodes cut off from the database", 0.2, func(f *faults) {
		f.sim.anyNode().reconnectAt = f.sim.later(2 * leaseLength)
	}},
	{"freezes", 0.2, func(f *faults) { f.sim.anyNode().frozenUntil = f.sim.later(2 * leaseLength) }},
	{"drifting clocks", 1, func(f *faults) { f.sim.anyNode().drift = pick(f.sim, -maxDrift, maxDrift) }},
	{"drains of nodes", 0.25, func(f *faults) {
		n := f.sim.anyNode()
		n.setDraining(!n.self.Draining || n.stopping)
	}},
}

// partition cuts a node off from NATS, in one direction or both.
func (f *faults) partition() {
	s := f.sim
	n, until := s.anyNode(), s.later(4*time.Second)
	switch s.random.IntN(3) {
	case 0:
		n.deafUntil = until
	case 1:
		n.muteUntil = until
	default:
		n.deafUntil, n.muteUntil = until, until
	}
}

// anyNode may return one that has stopped, and waits to be started again.
func (s *sim) anyNode() *node { return pick(s, s.nodes...) }

func (s *sim) tellAll(m roster.Message) {
	for _, n := range s.nodes {
		n.Send(m)
	}
}

// exit ends a node's process. A client may still read what had left it.
func (n *node) exit() {
	for _, p := range n.players {
		if p.bot != nil && p.node == n && n.chance(0.5) {
			p.collect()
			p.take(len(p.down))
		}
		if p.node == n {
			p.hangUp()
		}
	}
	clear(n.owners)
	if !n.drainedWhole {
		n.leftovers.lossAt = max(n.leftovers.lossAt, n.sim.now.Add(agreeTime))
	}
	n.gone, n.restartAt = true, n.later(leaseLength)
}

func (s *sim) restartNodes() {
	for i, n := range s.nodes {
		if n.gone && (!s.clustered || s.now >= n.restartAt && !s.disk.down()) {
			s.nodes[i] = s.boot(n.place)
		}
	}
}

// awaitAgreement gives the nodes time to agree, and checks that they have shared out the shards.
func (s *sim) awaitAgreement() {
	s.await("the nodes agree", func() bool {
		unready := func(n *node) bool { return !n.leased() || n.self.Draining }
		return len(s.disk.members) == len(s.nodes) && !slices.ContainsFunc(s.nodes, unready)
	})
	s.play(agreeTime)
	for area, holders := range s.disk.plan {
		for i, holder := range holders {
			at := slices.IndexFunc(s.nodes, func(n *node) bool { return n.self.ID == holder })
			if at < 0 {
				fail("plan", "shard %d of %s is left with node %d, which is gone", i+1, area, holder)
			}
		}
	}
}

// rest has every client stay away until nothing is left to happen, so that all can be checked.
func (s *sim) rest() {
	tick := s.tick
	for _, p := range s.players {
		p.hangUp()
		p.dialAt = max(p.dialAt, s.now.Add(restTime+time.Second))
	}
	s.tick = 100 * time.Millisecond
	s.play(restTime)
	s.tick = tick
	s.drain()
	s.checkSeats()
	s.checkCorpses()
	for id, c := range s.disk.custody {
		if s.disk.member(c.Node) != nil {
			fail("one node", "character %d is offline, and its custody is %+v", id, c)
		}
	}
}

// advance moves a node's clock on by a tick of the true one.
func (n *node) advance() {
	n.ahead += n.drift * float64(n.tick.Milliseconds())
	n.now = n.sim.now + world.Time(n.ahead)
}
