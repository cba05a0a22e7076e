package cluster

import (
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
)

// A node lists a character that it has sent away for sentLife, or until overlap after the other node does.
const (
	sentLife = 5 * time.Second
	overlap  = time.Second
)

// Entry is what one node says of a character that is online.
type Entry struct {
	social.Profile
	Node  shard.NodeID
	Epoch uint64
	// Sent marks a character that is on its way to Node, and Away one whose client has left.
	Sent, Away bool `json:",omitempty"`

	until world.Time // in Directory.sent
}

func (e Entry) newerThan(other Entry) bool {
	return e.Epoch > other.Epoch || e.Epoch == other.Epoch && other.Sent
}

// Directory knows who is online on other nodes, and tells them who is online on this one. It gives the social
// service everyone in the realm, so whispers and the lists of members need not know of nodes.
type Directory struct {
	shared
	sender *Sender

	// remote has the newest entry of each character that is online, and not on this node.
	remote map[world.CharacterID]Entry
	// sent has the characters that this node has just committed to others.
	sent map[world.CharacterID]Entry
	// held has lines of chat for the characters that are on their way here.
	held map[world.CharacterID][][]byte

	next             update
	changed          map[world.CharacterID]bool // for the next update
	updateAt, fullAt world.Time                 // of the latest update, and the latest full one
	fullWanted       bool
	// groupsFrom is the latest coordinator that has sent all its groups.
	groupsFrom shard.NodeID
}

// Find returns the entry of a character that is online on another node, or is between nodes.
func (d *Directory) Find(id world.CharacterID) (Entry, bool) {
	e, ok := d.remote[id]
	return e, ok
}

// Arrived says that a character is now in the world on this node.
func (d *Directory) Arrived(id world.CharacterID) {
	delete(d.remote, id)
	delete(d.sent, id)
}

// Sent says that a character of this node has been committed to another.
func (d *Directory) Sent(id world.CharacterID, to shard.NodeID, at social.Location, epoch uint64) {
	e := Entry{Profile: d.social.Profile(id), Node: to, Epoch: epoch, Sent: true, until: d.local.Now().Add(sentLife)}
	e.Location = at
	d.sent[id] = e
}

// Left says that a character is no longer in the world on this node.
func (d *Directory) Left(id world.CharacterID) {
	d.refresh(id)
	d.Changed(id)
}

func (d *Directory) expireSent() {
	now := d.local.Now()
	for _, id := range slices.Sorted(maps.Keys(d.sent)) {
		if until := d.sent[id].until; until > now {
			d.local.Wake(max(until, now.Add(updatePause)))
			continue
		}
		delete(d.sent, id)
		d.Changed(id)
		d.refresh(id)
	}
}

// replace takes the whole list of a node's characters.
func (d *Directory) replace(of *peer, people []Entry) {
	listed := map[world.CharacterID]bool{}
	for _, e := range people {
		listed[e.ID] = true
	}
	isListed := func(id world.CharacterID) bool { return listed[id] }
	gone := slices.DeleteFunc(slices.Sorted(maps.Keys(of.people)), isListed)
	d.change(of, people, gone)
}

func (d *Directory) change(of *peer, people []Entry, gone []world.CharacterID) {
	for _, e := range people {
		if sent, ok := d.sent[e.ID]; ok && e.newerThan(sent) {
			sent.until = min(sent.until, d.local.Now().Add(overlap))
			d.sent[e.ID] = sent
		}
		of.people[e.ID] = e
		d.refresh(e.ID)
	}
	for _, id := range gone {
		delete(of.people, id)
		d.refresh(id)
	}
}

// refresh gives the social service the newest entry of a character that is not here, or has it go offline.
func (d *Directory) refresh(id world.CharacterID) {
	if d.local.Online(id) {
		return
	}
	newest, online := d.sent[id]
	for _, node := range d.nodes.peers {
		if e, ok := node.people[id]; ok && (!online || e.newerThan(newest)) {
			newest, online = e, true
		}
	}
	was, wasOnline := d.remote[id]
	if online {
		d.remote[id] = newest
		d.social.SetRemote(newest.Profile)
	} else {
		delete(d.remote, id)
		d.social.Leave(id)
	}
	if newest.Node != d.nodes.Self {
		delete(d.held, id)
	}
	if online != wasOnline {
		d.local.RemoteOnline(id, online)
	}
	if newest.Location != was.Location || newest.Node != was.Node {
		d.local.RemoteMoved(id)
	}
}
