package cluster

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
)

// Entry is what one node says of a character that is online. The zero entry stands for nobody.
type Entry struct {
	social.Profile
	Node  shard.NodeID
	Epoch uint64
	// Sent marks a character that is on its way to Node, and Away one whose client has left.
	Sent, Away bool `json:",omitempty"`
}

func (e Entry) key() string { return saved.NameKey(e.Name) }

// newerThan compares two entries of one name. A character that has taken the name of a deleted one has a higher id.
func (e Entry) newerThan(other Entry) bool {
	if e.ID != other.ID {
		return e.ID > other.ID
	}
	return e.Epoch > other.Epoch || e.Epoch == other.Epoch && other.Sent
}

// sameButForVitals reports whether two entries differ at most in what only a party sees.
func (e Entry) sameButForVitals(other Entry) bool {
	return e.ID == other.ID && e.Node == other.Node && e.Epoch == other.Epoch && e.Sent == other.Sent &&
		e.Away == other.Away && e.Location == other.Location && e.Stay == other.Stay &&
		e.Vitals.Level == other.Vitals.Level && slices.Equal(e.Contacts, other.Contacts)
}

// Directory knows where the characters are that matter to this node. No node knows of everyone: each name has a
// home, which is a node chosen by its hash. A node lists its characters at their homes, and watches there the
// names that it needs. So what it keeps and hears grows with its own characters, and not with the realm.
type Directory struct {
	shared
	homes     *homes
	links     *links
	own       *ownList
	watchList *watchList
	exchanger *exchanger
	lookups   *lookups
}

func newDirectory(node shared) *Directory {
	h, ls := new(homes), &links{shared: node, batchAt: world.Never}
	own := &ownList{
		shared: node, links: ls, homes: h, keys: map[world.CharacterID]string{},
		byKey: map[string]world.CharacterID{}, sent: map[world.CharacterID]sentEntry{},
	}
	wl := &watchList{
		shared: node, links: ls, homes: h, own: own, byKey: map[string]*watch{}, remote: map[world.CharacterID]Entry{},
	}
	x := &exchanger{node, ls, h, &registry{ls, map[string]*registration{}}, wl, own}
	waits := &lookups{
		shared: node, watchList: wl, checkAt: world.Never,
		blocked: map[string][]*Lookup{}, queues: map[world.CharacterID][]*Lookup{},
	}
	return &Directory{node, h, ls, own, wl, x, waits}
}

// Find returns the entry of a watched character that is online on another node, or is between nodes.
func (d *Directory) Find(id world.CharacterID) (Entry, bool) {
	e, ok := d.watchList.remote[id]
	return e, ok
}

// OnlineElsewhere reports, on the coordinator, whether another node has a character, be it watched or not.
func (d *Directory) OnlineElsewhere(id world.CharacterID) bool {
	return slices.ContainsFunc(d.links.all, func(l *link) bool { return l.present[id] })
}

// Watch has this node hear of a name, for as long as [Local.Interests] has it.
func (d *Directory) Watch(name string, vitals bool) {
	if !d.nodes.Alone() {
		d.watchList.add(name, vitals, watchLife)
	}
}

// Look calls the Then of a lookup once its names are known, which may be at once.
func (d *Directory) Look(l Lookup) { d.lookups.begin(&l, watchLife) }

// Arrived says that a character is now in the world on this node, or in another of its shards.
func (d *Directory) Arrived(id world.CharacterID, name string) {
	if d.nodes.Self != 0 {
		delete(d.watchList.remote, id)
		d.own.add(id, saved.NameKey(name))
	}
}

// Changed has a character's home told of its state.
func (d *Directory) Changed(id world.CharacterID) { d.own.changed(id, false) }

// Sent says that a character of this node has been committed to another.
func (d *Directory) Sent(id world.CharacterID, to shard.NodeID, at social.Location, epoch uint64) {
	e := Entry{Profile: d.social.Profile(id), Node: to, Epoch: epoch, Sent: true}
	e.Location = at
	d.own.sent[id] = sentEntry{e, d.local.Now().Add(sentLife)}
	d.own.changed(id, false)
	d.watchList.add(e.Name, false, watchLife) // so that its chat can follow it
}

// Left says that a character is no longer in the world on this node.
func (d *Directory) Left(id world.CharacterID) {
	if key, listed := d.own.keys[id]; listed {
		if _, sent := d.own.sent[id]; !sent {
			d.own.remove(id)
		}
		d.watchList.refresh(key)
	}
	if _, remote := d.Find(id); !remote {
		d.social.Leave(id)
	}
}

// Flush ends each step. It sends what cannot wait, and ends the lookups that have their answers. If it reports
// true, act on what that has led to, and call it again.
func (d *Directory) Flush() bool { return d.exchanger.flush() || d.lookups.retry() }

// setMembers runs after each renewal of the lease.
func (d *Directory) setMembers(members []shard.NodeID) {
	before, gone := len(d.links.all), d.links.set(members)
	for _, l := range gone {
		d.exchanger.forget(l, nil)
	}
	if before == 0 { // The others have yet to learn of this node, so names have their homes among them.
		isSelf := func(id shard.NodeID) bool { return id == d.nodes.Self }
		d.homes.set(slices.DeleteFunc(d.nodes.possibleHomes(), isSelf), d.local.Now())
	}
	changed := d.homes.set(d.nodes.possibleHomes(), d.local.Now())
	if changed || len(gone) > 0 || len(members) != before {
		d.startOver()
	}
	d.tick()
}

// startOver tells every node all that it should know, because the members or the homes have changed.
func (d *Directory) startOver() {
	d.watchList.renew()
	d.watchList.review()
	for _, l := range d.links.all {
		d.links.sendFull(l)
	}
}

func (d *Directory) tick() {
	now := d.local.Now()
	changed := d.homes.set(d.nodes.possibleHomes(), now)
	if changed {
		d.startOver()
	} else if now >= d.watchList.renewAt {
		d.watchList.renew()
	}
	for _, id := range slices.Sorted(maps.Keys(d.own.sent)) {
		if key := d.own.keys[id]; now >= d.own.sent[id].until {
			d.own.remove(id)
			d.watchList.refresh(key)
		}
	}
	d.local.Wake(min(d.links.batchAt, d.lookups.checkAt))
}
