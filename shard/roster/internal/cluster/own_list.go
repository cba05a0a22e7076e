package cluster

import (
	"time"

	"github.com/tickhold/tickhold/world"
)

// A node lists a character that it has sent away for sentLife, or until overlap after the other node does.
const (
	sentLife = 5 * time.Second
	overlap  = time.Second
)

// ownList is the characters that this node lists at their homes.
type ownList struct {
	shared
	links *links
	homes *homes

	keys  map[world.CharacterID]string
	byKey map[string]world.CharacterID
	// sent has those of them that this node has just committed to others.
	sent map[world.CharacterID]sentEntry
}

type sentEntry struct {
	Entry
	until world.Time
}

func (o *ownList) add(id world.CharacterID, key string) {
	_, listed := o.keys[id]
	o.keys[id], o.byKey[key] = key, id
	delete(o.sent, id)
	if !listed {
		o.links.setOnline(id, true)
	}
	o.changed(id, false)
}

func (o *ownList) remove(id world.CharacterID) {
	key := o.keys[id]
	o.changed(id, false)
	o.links.setOnline(id, false)
	delete(o.keys, id)
	delete(o.sent, id)
	if o.byKey[key] == id { // Otherwise it was deleted, and another has taken its name.
		delete(o.byKey, key)
	}
}

func (o *ownList) changed(id world.CharacterID, urgent bool) {
	if key, listed := o.keys[id]; listed && !o.nodes.Alone() {
		o.links.list(o.homes.of(key), key, urgent)
	}
}

// entry returns what this node lists under a name, or the zero entry.
func (o *ownList) entry(key string) Entry {
	id := o.byKey[key]
	if o.local.Online(id) {
		return o.local.Entry(id)
	}
	return o.sent[id].Entry
}

// seenElsewhere ends the listing of a character that was sent away soon, now that another node lists it.
func (o *ownList) seenElsewhere(e Entry) {
	if sent, ok := o.sent[e.ID]; ok && e.newerThan(sent.Entry) {
		sent.until = min(sent.until, o.local.Now().Add(overlap))
		o.sent[e.ID] = sent
	}
}
