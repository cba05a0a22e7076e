package cluster

import (
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
)

// Each node tells all others, in numbered updates, what has changed among its characters. A node that
// misses a number asks for a full update, so every loss is made good.

const (
	// An update gathers changes for updatePause. With no changes, one goes out after quietPause.
	updatePause = 100 * time.Millisecond
	quietPause  = 400 * time.Millisecond
	// fullPause is the least time between two full updates.
	fullPause = time.Second
)

type update struct {
	Number uint64
	// Full marks an update that replaces all before it.
	Full bool `json:"Whole,omitempty"`
	// Loads is always complete, but for the empty shards up to a map's count.
	Loads   []Load              `json:",omitempty"`
	People  []Entry             `json:",omitempty"`
	Gone    []world.CharacterID `json:",omitempty"`
	Revived []revival           `json:",omitempty"`
	// Shedding is whether the node still has a shard that the plan gives to another.
	Shedding bool `json:",omitempty"`
	// Receivers is the nodes to which it may send leftovers.
	Receivers []shard.NodeID `json:",omitempty"`
	// Only a Coordinator sends Groups.
	Coordinator bool           `json:"Steward,omitempty"`
	Groups      []social.Group `json:",omitempty"`
}

// Load is how many of a shard's seats are taken. Under the number 0, it counts a private map's dungeons.
type Load struct {
	ShardName
	Taken int
}

type revival struct {
	Character world.CharacterID
	Death     int
}

// Changed puts a character in the next update.
func (d *Directory) Changed(id world.CharacterID) {
	if !d.nodes.Alone() {
		d.changed[id] = true
		d.local.Wake(d.due())
	}
}

// Revived tells the other nodes of a death that has ended, because one of them may have its corpse.
func (d *Directory) Revived(id world.CharacterID, death int) {
	if !d.nodes.Alone() {
		d.next.Revived = append(d.next.Revived, revival{id, death})
	}
}

// GroupsChanged tells the other nodes at once.
func (d *Directory) GroupsChanged(groups []social.Group) {
	if !d.nodes.Alone() {
		d.next.Groups = groups
		d.publish()
	}
}

// Tick sends the next update if it is due.
func (d *Directory) Tick() {
	d.expireSent()
	if d.due() <= d.local.Now() {
		d.publish()
	}
	d.local.Wake(d.due())
}

func (d *Directory) due() world.Time {
	switch {
	case d.nodes.Alone():
		return world.Never
	case len(d.changed)+len(d.next.Revived) > 0 || d.fullWanted:
		return d.updateAt.Add(updatePause)
	}
	return d.updateAt.Add(quietPause)
}

func (d *Directory) requestFullUpdate() {
	d.fullWanted = true
	d.local.Wake(d.due())
}

// flush tells the other nodes at once of the characters that a message is about to name.
func (d *Directory) flush(ids ...world.CharacterID) {
	if slices.ContainsFunc(ids, func(id world.CharacterID) bool { return d.changed[id] }) {
		d.publish()
	}
}

func (d *Directory) publish() {
	u, ids, now := d.next, slices.Collect(maps.Keys(d.changed)), d.local.Now()
	u.Number, u.Coordinator, u.Full = u.Number+1, !d.social.Follower, d.fullWanted && now >= d.fullAt.Add(fullPause)
	u.Loads, u.Shedding = d.local.Loads()
	u.Receivers = d.receivers()
	if u.Full {
		d.fullWanted, d.fullAt = false, now
		ids = slices.AppendSeq(slices.Collect(d.local.Characters()), maps.Keys(d.sent))
		if u.Coordinator {
			u.Groups = d.social.Groups()
		}
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		switch sent, wasSent := d.sent[id]; {
		case d.local.Online(id):
			u.People = append(u.People, d.local.Entry(id))
		case wasSent:
			u.People = append(u.People, sent)
		case !u.Full:
			u.Gone = append(u.Gone, id)
		}
	}
	clear(d.changed)
	d.next, d.updateAt = update{Number: u.Number}, now
	d.nodes.send(0, Message{Update: &u})
}

// receivers returns the nodes that hold a shard, and those to which leftovers or a character are still on their way.
// A character may carry timers, which are lost if its node stops before it arrives.
func (d *Directory) receivers() []shard.NodeID {
	ids := d.nodes.holders()
	for _, p := range d.nodes.peers {
		if slices.Contains(ids, p.id) {
			continue
		}
		if d.sender.sending[p.id] != nil || d.sentTo(p.id) || d.local.HandsOffTo(p.id) {
			ids = append(ids, p.id)
		}
	}
	return ids
}

func (d *Directory) sentTo(node shard.NodeID) bool {
	for _, e := range d.sent {
		if e.Node == node {
			return true
		}
	}
	return false
}

func (d *Directory) read(from *peer, u *update) {
	from.inSync, from.lastUpdate = u.Full || from.inSync && u.Number == from.lastUpdate+1, u.Number
	if now := d.local.Now(); !from.inSync && now >= from.askedAt.Add(fullPause/2) {
		from.askedAt = now
		d.nodes.send(from.id, Message{Resync: true})
	}
	from.letGo = !slices.Contains(u.Receivers, d.nodes.Self)
	clear(from.loads)
	for _, l := range u.Loads {
		from.loads[l.ShardName] = l.Taken
	}
	d.local.RemoteLoadsChanged()
	if u.Full {
		d.replace(from, u.People)
	} else {
		d.change(from, u.People, u.Gone)
	}
	for _, revived := range u.Revived {
		d.local.RemoteRevived(revived.Character, revived.Death)
	}
	if u.Coordinator && from.id >= d.groupsFrom && d.social.Follower { // a later coordinator has a higher id
		d.social.SyncGroups(u.Groups, u.Full)
		if u.Full {
			d.groupsFrom = from.id
		}
	}
}
