package sim

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
)

// packet is a message between nodes that is on its way.
type packet struct {
	message roster.Message
	due     world.Time
}

// publish stands in for NATS, which in bad weather loses, repeats and delays.
func (n *node) publish(p roster.Publish) {
	message, err := roster.Decode(p.Data)
	if err != nil {
		fail("messages", "%v in %s", err, p.Data)
	}
	now, garble := n.sim.now, n.weather.garble
	for _, to := range n.nodes {
		switch {
		case to == n || p.To != 0 && p.To != to.self.ID:
		case now < n.muteUntil || now < to.deafUntil || n.chance(garble):
			n.tally["lost messages"]++
		case n.chance(garble):
			n.tally["late messages"]++
			to.packets = append(to.packets, packet{message, n.later(3 * time.Second)})
		case n.chance(garble): //nolint:gocritic // each call is a new roll
			n.tally["repeated messages"]++
			to.packets = append(to.packets, packet{message, now}, packet{message, n.later(time.Second)})
		default:
			to.packets = append(to.packets, packet{message, now})
		}
	}
}

func (n *node) busTurn() {
	if n.frozen() {
		return
	}
	n.packets = slices.DeleteFunc(n.packets, func(p packet) bool {
		if p.due <= n.sim.now && n.leased() {
			n.Send(p.message)
		}
		return p.due <= n.sim.now
	})
}
