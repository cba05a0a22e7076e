package cluster

import (
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// maxHops is how many nodes a message may follow a character to.
const maxHops = 3

// holdTime is how long chat waits for a character that is on its way here.
const holdTime = 2 * sentLife

// chat is a message for clients, on its way to another node.
type chat struct {
	social.Message
	Hops int
	// Arriving has the epoch of each reader that is on its way to that node, which may not know of it yet.
	Arriving map[world.CharacterID]uint64 `json:",omitempty"`
}

// petition is a request about a party or a guild, on its way to the coordinator.
type petition struct {
	Character world.CharacterID
	From      string // the character's name
	zoneio.Petitioned
}

// Forwarder takes chat to the nodes of its readers, and petitions to the coordinator.
type Forwarder struct {
	shared
	directory *Directory

	// held has lines of chat for the characters that are on their way here.
	held map[world.CharacterID]heldChat
	// recent has the readers for whom this node has handled each of the latest broadcasts. One who is between
	// nodes may be sent a broadcast by both.
	recent        map[social.BroadcastID]readers
	lastBroadcast uint64
}

type heldChat struct {
	lines []social.Message
	until world.Time
}

type readers struct {
	ids   []world.CharacterID // in order
	until world.Time
}

// Broadcast delivers a line for a map or for the realm, and sends it to the nodes that may have readers.
func (f *Forwarder) Broadcast(m social.Message) {
	f.lastBroadcast++
	m.Broadcast.ID = social.BroadcastID{Node: int64(f.nodes.Self), Number: f.lastBroadcast}
	for _, p := range f.nodes.peers {
		holders := f.nodes.Plan[m.Broadcast.Map]
		if len(holders) == 0 || p.shedding || slices.Contains(holders, p.id) {
			f.nodes.send(p.id, Message{Chat: &chat{Message: m}})
		}
	}
	f.receive(&chat{Message: m})
}

func (f *Forwarder) receive(c *chat) {
	m := c.Message
	if m.Broadcast != nil && c.Hops == 0 {
		m.To = f.social.Readers(*m.Broadcast, func(id world.CharacterID) bool {
			_, sent := f.directory.own.sent[id]
			return sent || f.local.Online(id)
		})
	}
	m = f.social.WithoutIgnorers(m)
	if len(m.To) == 0 {
		f.social.Lost(m)
	}
	if m.Broadcast != nil && !f.nodes.Alone() {
		m.To = f.newReaders(m.Broadcast.ID, m.To)
	}
	m.To = slices.DeleteFunc(m.To, func(id world.CharacterID) bool {
		epoch, arriving := c.Arriving[id]
		known, _ := f.directory.Find(id)
		movedOn := known.Epoch > epoch && known.Node != f.nodes.Self
		if !arriving || movedOn || f.local.HasRoute(id) {
			return false
		}
		f.hold(id, m)
		return true
	})
	f.local.Deliver(m, c.Hops)
}

// newReaders returns those of some readers for whom this node has not handled a broadcast yet.
func (f *Forwarder) newReaders(id social.BroadcastID, to []world.CharacterID) []world.CharacterID {
	handled := f.recent[id].ids
	to = slices.DeleteFunc(to, func(reader world.CharacterID) bool {
		_, found := slices.BinarySearch(handled, reader)
		return found
	})
	handled = append(handled, to...)
	slices.Sort(handled)
	f.recent[id] = readers{handled, f.local.Now().Add(sentLife + time.Second)}
	return to
}

// Forward sends a message that has passed so many nodes on to its readers, none of whom is on this node.
func (f *Forwarder) Forward(m social.Message, hops int) {
	onward := map[shard.NodeID]*chat{}
	for _, id := range m.To {
		switch e, online := f.directory.Find(id); {
		case !online:
			f.social.Lost(m)
		case e.Node == f.nodes.Self:
			f.hold(id, m)
		case hops < maxHops:
			c := onward[e.Node]
			if c == nil {
				c = &chat{m, hops + 1, map[world.CharacterID]uint64{}}
				c.To, onward[e.Node] = nil, c
			}
			c.To = append(c.To, id)
			if e.Sent {
				c.Arriving[id] = e.Epoch
			}
		default:
			f.social.Lost(m)
		}
	}
	for _, node := range slices.Sorted(maps.Keys(onward)) {
		f.nodes.send(node, Message{Chat: onward[node]})
	}
}

func (f *Forwarder) hold(id world.CharacterID, m social.Message) {
	if m.KeepForResume {
		f.held[id] = heldChat{f.social.Hold(f.held[id].lines, m), f.local.Now().Add(holdTime)}
	}
}

// TakeHeld returns the lines of chat that came for a character while it was on its way here.
func (f *Forwarder) TakeHeld(id world.CharacterID) []social.Message {
	held := f.held[id]
	delete(f.held, id)
	return held.lines
}

// expire runs after each renewal of the lease.
func (f *Forwarder) expire() {
	now := f.local.Now()
	for _, id := range slices.Sorted(maps.Keys(f.held)) {
		if now < f.held[id].until {
			continue
		}
		for _, m := range f.TakeHeld(id) {
			f.social.Lost(m)
		}
	}
	maps.DeleteFunc(f.recent, func(_ social.BroadcastID, r readers) bool { return now >= r.until })
}

// Petition has the coordinator, which may be this node, decide on a request about a party or a guild.
func (f *Forwarder) Petition(id world.CharacterID, name string, m zoneio.Petitioned) {
	switch {
	case !f.social.Follower:
		f.decide(&petition{id, name, m})
	case f.nodes.Reachable(f.nodes.Coordinator):
		f.directory.own.changed(id, true)
		f.nodes.send(f.nodes.Coordinator, Message{Petition: &petition{id, name, m}})
	default:
		f.social.RejectUnreachable(id, m)
	}
}

// decide runs on the coordinator. It watches the names in a petition for as long as an invitation lasts, because
// the social service keeps one only while it knows that its guest is online.
func (f *Forwarder) decide(p *petition) {
	l := &Lookup{Names: []string{p.From}, Patience: ChatPatience, For: p.Character, online: saved.NameKey(p.From)}
	if name := social.Invitee(p.Petitioned); name != "" {
		l.Names = append(l.Names, name)
	}
	l.Then = func() { f.social.HandlePetition(p.Character, p.Petitioned) }
	f.directory.lookups.begin(l, ChatPatience+social.InvitationLifetime)
}

// Deleted has the coordinator take a deleted character out of its groups. If the message is lost, the next
// coordinator finds that the character is gone when it reads the database.
func (f *Forwarder) Deleted(id world.CharacterID) {
	if f.social.Follower {
		f.nodes.send(f.nodes.Coordinator, Message{Deleted: id})
	} else {
		f.social.RemoveFromGroups(id)
	}
}
