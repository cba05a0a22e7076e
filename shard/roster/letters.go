package roster

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
)

const (
	// maxHeld is how many lines of chat wait for a client that is away. The oldest go first.
	maxHeld = 50
	// maxHops is how many nodes a letter may follow a character to.
	maxHops = 3
)

// mail is a letter on its way to another node.
type mail struct {
	social.Message
	Hops int
}

// distribute delivers a letter that has passed so many nodes, and sends it on to those of its
// readers who are at others.
func (r *Roster) distribute(l social.Message, hops int) {
	onward := map[shard.NodeID][]world.CharacterID{}
	for _, id := range l.To {
		switch p, node := r.characters[id], r.abroad[id].Node; {
		case p != nil && p.route != nil:
			r.deliver(p, l)
		case node == 0 || !l.Forward:
		case node != r.config.Node && hops < maxHops:
			onward[node] = append(onward[node], id)
		case node == r.config.Node && l.KeepForResume:
			r.parked[id] = hold(r.parked[id], l)
		}
	}
	for _, node := range slices.Sorted(maps.Keys(onward)) {
		l.To = onward[node]
		r.flush(l.To...)
		r.send(node, envelope{Mail: &mail{l, hops + 1}})
	}
}

// deliver writes to a client straight, and not through its shard. So it makes no difference
// if the character is in a handoff.
func (r *Roster) deliver(p *presence, l social.Message) {
	if p.greeted == p.route && p.wanted == p.route && p.graceUntil == 0 {
		r.emit(Tell{p.route.Sink, l.Frames})
	} else if l.KeepForResume {
		p.held = hold(p.held, l)
	}
}

func hold(held [][]byte, l social.Message) [][]byte {
	return append(held[max(0, len(held)+1-maxHeld):], l.Frames)
}

// greet brings up to date a client that has just had its first view.
func (r *Roster) greet(p *presence) {
	if p.greeted == p.route || p.wanted != p.route || p.graceUntil != 0 {
		return
	}
	for _, frames := range p.held {
		r.emit(Tell{p.route.Sink, frames})
	}
	p.greeted, p.held = p.route, nil
	r.society.SendState(p.id, p.route.Serial)
	r.touch(p.id)
}
