package sim

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"

	"github.com/tickhold/tickhold/world"
)

// packet is a message between nodes that is on its way.
type packet struct {
	data []byte
	due  world.Time
}

// Publish stands in for NATS, which in a storm loses, repeats and delays messages.
func (n *node) Publish(address shard.NodeID, data []byte) {
	now, garble := n.sim.now, n.faults.garble
	for _, to := range n.nodes {
		switch {
		case to == n || address != 0 && address != to.self.ID:
		case now < n.muteUntil || now < to.deafUntil || n.chance(garble):
			n.tally["lost messages"]++
		case n.chance(garble):
			n.tally["late messages"]++
			to.packets = append(to.packets, packet{data, n.later(3 * time.Second)})
		case n.chance(garble): //nolint:gocritic // each call is a new roll
			n.tally["repeated messages"]++
			to.packets = append(to.packets, packet{data, now}, packet{data, n.later(time.Second)})
		default:
			to.packets = append(to.packets, packet{data, now})
		}
	}
}

func (n *node) busTurn() {
	if n.frozen() {
		return
	}
	n.packets = slices.DeleteFunc(n.packets, func(p packet) bool {
		if p.due <= n.sim.now {
			if err := n.engine.Hear(p.data); err != nil {
				fail("messages", "%v in %s", err, p.data)
			}
		}
		return p.due <= n.sim.now
	})
}
