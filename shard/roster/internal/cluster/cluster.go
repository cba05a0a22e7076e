// Package cluster is what a roster knows and does because its realm has other nodes.
//
// On PostgreSQL each node has a roster, which opens only the shards that the plan gives it. The database
// alone says which node owns a character. What a node hears from the others may be lost, late or repeated,
// so it only ever guides a choice.
//
// The package knows nothing of seats or of the state of a character. It reaches the roster through [Local],
// and runs within the steps of that. On a node that is alone it holds nothing and sends nothing.
package cluster

import (
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Local is the roster of this node.
type Local interface {
	Now() world.Time
	// Wake asks for a step, with the Tick methods of the cluster's parts, at a time or earlier.
	Wake(at world.Time)
	// Publish sends data to a node, or with 0 to all others.
	Publish(to shard.NodeID, data []byte)

	// Online reports whether a character is in the world on this node, and Entry describes one that is.
	Online(world.CharacterID) bool
	Entry(world.CharacterID) Entry
	// HasRoute reports whether a character is in the world on this node, or is being admitted.
	HasRoute(world.CharacterID) bool
	// Interests visits each name that the characters and the corpses here need news of. Of some they need the vitals.
	Interests(visit func(name string, vitals bool))
	// HandsOffTo reports whether the handoff of any character here leads to a node.
	HandsOffTo(shard.NodeID) bool
	// Loads returns how full the shards are, and whether one is open that the plan gives to another node.
	Loads() (loads []Load, shedding bool)

	// RemoteLoadsChanged says that a shard of another node may now have room.
	RemoteLoadsChanged()
	// RemoteDungeon says that another node has bound a dungeon to an owner.
	RemoteDungeon(o Owner, area string)
	// RemoteOnline says that a watched character has come online on another node, or is no longer online on any.
	RemoteOnline(id world.CharacterID, online bool)
	// RemoteMoved says that a character that is not on this node has changed its shard.
	RemoteMoved(world.CharacterID)
	// RemoteRevived says that a death has ended on a node that does not have its corpse.
	RemoteRevived(id world.CharacterID, death int)
	// Deliver takes a message for clients that has passed so many nodes.
	Deliver(m social.Message, hops int)

	// Offered takes another node's request for a seat, and Answered the answer to one of this node's.
	Offered(from shard.NodeID, o Offer)
	Answered(from shard.NodeID, a Answer)
	// RetryTrip says that an offer has had no answer, and RetryLogin that a login need wait no longer.
	RetryTrip(world.CharacterID)
	RetryLogin(world.CharacterID)

	// WantsLeftovers reports whether this node would take leftovers for a shard, and AcceptLeftovers takes them.
	WantsLeftovers(to ShardName) bool
	AcceptLeftovers(to ShardName, leftovers zoneio.Leftovers)
	// TransferDone says that another node has accepted a transfer.
	TransferDone(*Transfer)
}

// shared is what every part uses.
type shared struct {
	nodes  *Nodes
	local  Local
	social *social.Service
}

// Cluster has one part for each job.
type Cluster struct {
	shared
	Nodes     *Nodes
	Directory *Directory
	Updates   *Updates
	Forwarder *Forwarder
	Offers    *Offers
	Claims    *Claims
	Sender    *Sender
	Scanner   *Scanner
}

// New returns the cluster as a node knows it before its first renewal. Self is 0 for a node with no lease.
func New(self shard.NodeID, local Local, service *social.Service) *Cluster {
	service.Follower = self != 0
	node := shared{&Nodes{Self: self, local: local}, local, service}
	c := &Cluster{shared: node, Nodes: node.nodes}
	c.Sender = &Sender{shared: node, sending: map[shard.NodeID]*Transfer{}}
	c.Directory = newDirectory(node)
	c.Updates = &Updates{shared: node, directory: c.Directory, sender: c.Sender}
	c.Forwarder = &Forwarder{
		shared: node, directory: c.Directory,
		held: map[world.CharacterID]heldChat{}, recent: map[social.BroadcastID]readers{},
	}
	service.OnlineElsewhere = c.Directory.OnlineElsewhere
	c.Offers = &Offers{
		shared: node, retryAt: map[world.CharacterID]world.Time{}, reservations: map[world.CharacterID]reservation{},
	}
	c.Claims = &Claims{shared: node, awaited: map[world.CharacterID]shard.NodeID{}}
	c.Scanner = &Scanner{shared: node, updates: c.Updates, ended: map[world.CharacterID]endedDeath{}}
	return c
}

// SetMembers takes what a renewal of the lease has read. The members are in order of age.
func (c *Cluster) SetMembers(members, late []shard.NodeID, plan shard.Plan) {
	c.Nodes.set(members, late, plan)
	c.Directory.setMembers(members)
	c.Forwarder.expire()
	c.local.Wake(c.Updates.due())
}

// Tick does what only needs time to pass.
func (c *Cluster) Tick() {
	if c.Nodes.Coordinator != 0 {
		c.Directory.tick()
		c.Updates.tick()
	}
}

// Receive acts on another node's message.
func (c *Cluster) Receive(m Message) {
	from := c.Nodes.peer(m.From)
	if from == nil || m.Seq <= from.lastSeq {
		return
	}
	from.lastSeq, from.heardAt = m.Seq, c.local.Now()
	switch {
	case m.Update != nil:
		c.Updates.read(from, m.Update)
		if m.Update.Shedding {
			c.Scanner.LookForCorpses()
		}
	case m.Exchange != nil:
		c.Directory.exchanger.read(c.Directory.links.to(from.id), m.Exchange)
		c.Updates.askIfOutOfSync(from)
	case m.Resync != resync{}:
		c.Updates.resync(from.id, m.Resync)
	case m.Offer != nil:
		c.local.Offered(from.id, *m.Offer)
	case m.Answer != nil:
		c.local.Answered(from.id, *m.Answer)
	case m.Leftovers != nil:
		c.Nodes.send(from.id, Message{Receipt: from.inbound.add(m.Leftovers, c.local)})
	case m.Receipt != nil:
		c.Sender.readReceipt(from.id, *m.Receipt)
	case m.Chat != nil:
		c.Forwarder.receive(m.Chat)
	case c.social.Follower: // the rest is for the coordinator
	case m.Petition != nil:
		c.Forwarder.decide(m.Petition)
	case m.Deleted != 0:
		c.social.RemoveFromGroups(m.Deleted)
	}
}

// Message is what one node says to another, or to all. It has one of its contents.
type Message struct {
	From shard.NodeID
	// Seq rises with each message that a node sends. One that is repeated or overtaken is dropped.
	Seq uint64

	Update   *update   `json:"Bulletin,omitempty"`
	Exchange *exchange `json:",omitempty"`
	Resync   resync    `json:",omitzero"`
	Offer    *Offer    `json:",omitempty"`
	Answer   *Answer   `json:"Verdict,omitempty"`
	Chat     *chat     `json:"Mail,omitempty"`
	// These two carry what a closing shard leaves behind.
	Leftovers *part    `json:",omitempty"`
	Receipt   *receipt `json:",omitempty"`
	// These two are for the coordinator.
	Petition *petition         `json:",omitempty"`
	Deleted  world.CharacterID `json:",omitempty"`
}

// ShardName names a shard in the whole realm.
type ShardName struct {
	Map    string
	Number int
}
