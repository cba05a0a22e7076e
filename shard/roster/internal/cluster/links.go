package cluster

import (
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
)

// link is the state of the numbered exchanges between this node and one other, or itself.
type link struct {
	node shard.NodeID

	// These have the keys of the names that the next exchange is to speak of.
	listings, watches, answers map[string]bool
	// online has the characters that have come or gone, if the node is the coordinator.
	online map[world.CharacterID]bool
	// An exchange is sent with the next batch if the link is pending, and within the step if it is urgent.
	full, pending, urgent bool
	// sent is the number of the latest exchange. It was so much at the last update, and announced in an earlier one.
	sent, sentAtUpdate, announced uint64

	received uint64
	inSync   bool // no exchange has been missed since a full one
	// present has the other node's characters, if this one is the coordinator.
	present map[world.CharacterID]bool
}

// links is a link for each member of the realm.
type links struct {
	shared
	all []*link // the oldest node's first

	anyUrgent        bool
	batchAt, batched world.Time // of the next batch, and of the last
}

// to returns the link to a node, or nil if that is no member.
func (ls *links) to(node shard.NodeID) *link {
	if at := slices.IndexFunc(ls.all, func(l *link) bool { return l.node == node }); at >= 0 {
		return ls.all[at]
	}
	return nil
}

// set replaces the members, and returns the links of those that are gone.
func (ls *links) set(members []shard.NodeID) (gone []*link) {
	var all []*link
	for _, id := range members {
		l := ls.to(id)
		if l == nil {
			l = &link{node: id, present: map[world.CharacterID]bool{}}
			l.reset()
			ls.sendFull(l)
		}
		all = append(all, l)
	}
	gone = slices.DeleteFunc(ls.all, func(l *link) bool { return slices.Contains(all, l) })
	ls.all = all
	return gone
}

// reset empties what waits to be sent. The maps are new, so that a burst does not keep its memory.
func (l *link) reset() {
	l.listings, l.watches, l.answers = map[string]bool{}, map[string]bool{}, map[string]bool{}
	l.online, l.full, l.pending, l.urgent = map[world.CharacterID]bool{}, false, false, false
}

func (ls *links) schedule(l *link, urgent bool) {
	l.pending = true
	if urgent || l.node == ls.nodes.Self {
		l.urgent, ls.anyUrgent = true, true
	} else if ls.batchAt == world.Never {
		ls.batchAt = max(ls.local.Now(), ls.batched.Add(batchPause))
		ls.local.Wake(ls.batchAt)
	}
}

func (ls *links) sendFull(l *link) {
	l.full = true
	ls.schedule(l, true)
}

// list has the homes of a name told of this node's character.
func (ls *links) list(homes []shard.NodeID, key string, urgent bool) {
	for _, node := range homes {
		if l := ls.to(node); l != nil {
			l.listings[key] = true
			ls.schedule(l, urgent)
		}
	}
}

// watch has the homes of a name told whether this node watches it.
func (ls *links) watch(homes []shard.NodeID, key string, urgent bool) {
	for _, node := range homes {
		if l := ls.to(node); l != nil {
			l.watches[key] = true
			ls.schedule(l, urgent)
		}
	}
}

// answer has a node told of a name that it watches.
func (ls *links) answer(node shard.NodeID, key string, urgent bool) {
	if l := ls.to(node); l != nil {
		l.answers[key] = true
		ls.schedule(l, urgent)
	}
}

// setOnline has the coordinator told that a character has come to this node, or has left it.
func (ls *links) setOnline(id world.CharacterID, online bool) {
	if l := ls.to(ls.nodes.Coordinator); l != nil && l.node != ls.nodes.Self {
		l.online[id] = online
		ls.schedule(l, false)
	}
}

// due returns the links whose exchanges must be sent now.
func (ls *links) due() (due []*link) {
	batch := ls.local.Now() >= ls.batchAt
	if !batch && !ls.anyUrgent {
		return nil
	}
	if batch {
		ls.batchAt, ls.batched = world.Never, ls.local.Now()
	}
	ls.anyUrgent = false
	for _, l := range ls.all {
		if l.urgent || batch && l.pending {
			due = append(due, l)
		}
	}
	return due
}

// fallenQuiet returns the number of the last exchange of each link that has just fallen quiet. No later exchange
// would show the other node that it has missed that one, so an update must.
func (ls *links) fallenQuiet() map[shard.NodeID]uint64 {
	numbers := map[shard.NodeID]uint64{}
	for _, l := range ls.all {
		if l.sent == l.sentAtUpdate && l.sent != l.announced && l.node != ls.nodes.Self {
			numbers[l.node], l.announced = l.sent, l.sent
		}
		l.sentAtUpdate = l.sent
	}
	return numbers
}
