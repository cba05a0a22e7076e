package cluster

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// maxHops is how many nodes a message may follow a character to.
const maxHops = 3

// chat is a message for clients, on its way to another node.
type chat struct {
	social.Message
	Hops int
}

// petition is a request about a party or a guild, on its way to the coordinator.
type petition struct {
	Character world.CharacterID
	zoneio.Petitioned
}

// Forward sends a message that has passed so many nodes on to its readers, none of whom is on this node.
func (d *Directory) Forward(m social.Message, hops int) {
	onward := map[shard.NodeID][]world.CharacterID{}
	for _, id := range m.To {
		switch node := d.remote[id].Node; {
		case node == 0:
		case node != d.nodes.Self && hops < maxHops:
			onward[node] = append(onward[node], id)
		case node == d.nodes.Self && m.KeepForResume:
			d.held[id] = m.AppendTo(d.held[id])
		}
	}
	for _, node := range slices.Sorted(maps.Keys(onward)) {
		m.To = onward[node]
		d.flush(m.To...)
		d.nodes.send(node, Message{Chat: &chat{m, hops + 1}})
	}
}

// TakeHeld returns the lines of chat that came for a character while it was on its way here.
func (d *Directory) TakeHeld(id world.CharacterID) [][]byte {
	held := d.held[id]
	delete(d.held, id)
	return held
}

// Petition has the coordinator, which may be this node, decide on a request about a party or a guild.
func (d *Directory) Petition(id world.CharacterID, m zoneio.Petitioned) {
	switch {
	case !d.social.Follower:
		d.social.HandlePetition(id, m)
	case d.nodes.Reachable(d.nodes.Coordinator):
		d.flush(id)
		d.nodes.send(d.nodes.Coordinator, Message{Petition: &petition{id, m}})
	default:
		d.social.RejectUnreachable(id, m)
	}
}

// Deleted has the coordinator take a deleted character out of its groups. If the message is lost, the next
// coordinator finds that the character is gone when it reads the database.
func (d *Directory) Deleted(id world.CharacterID) {
	if d.social.Follower {
		d.nodes.send(d.nodes.Coordinator, Message{Deleted: id})
	} else {
		d.social.RemoveFromGroups(id)
	}
}
