package cluster

import (
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/world"
)

// batchPause is how long changes that nobody waits for are gathered.
const batchPause = 100 * time.Millisecond

// exchange is what one node tells one other about characters. Names are given by their keys. A node that misses
// a number asks for a full exchange, so every loss is made good.
type exchange struct {
	Number uint64
	// Full marks an exchange that replaces all before it.
	Full bool `json:",omitempty"`
	// These are for the home of the names: the sender's characters, and the names that it wants to hear of.
	Listed                         []Entry  `json:",omitempty"`
	Unlisted                       []string `json:",omitempty"`
	Watched, WithVitals, Unwatched []string `json:",omitempty"`
	// These are from the home of the names.
	Found  []Entry  `json:",omitempty"`
	Absent []string `json:",omitempty"`
	// These are for the coordinator, which ends the parties that have nobody online.
	Came, Went []world.CharacterID `json:",omitempty"`
}

// exchanger writes and reads exchanges.
type exchanger struct {
	shared
	links     *links
	homes     *homes
	registry  *registry
	watchList *watchList
	own       *ownList
}

// flush sends the exchanges that are due, and reports whether there were any.
func (x *exchanger) flush() bool {
	due := x.links.due()
	for _, l := range due {
		if e := x.write(l); l.node == x.nodes.Self {
			x.read(l, e)
		} else {
			x.nodes.send(l.node, Message{Exchange: e})
		}
	}
	return len(due) > 0
}

func (x *exchanger) write(l *link) *exchange {
	l.sent++
	e := &exchange{Number: l.sent, Full: l.full}
	if l.full {
		x.markAll(l)
	}
	for _, key := range slices.Sorted(maps.Keys(l.listings)) {
		if entry := x.own.entry(key); entry.ID != 0 && x.isHome(l, key) {
			e.Listed = append(e.Listed, entry)
		} else if !l.full {
			e.Unlisted = append(e.Unlisted, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(l.watches)) {
		switch w := x.watchList.byKey[key]; {
		case w == nil || !x.isHome(l, key):
			e.Unwatched = append(e.Unwatched, key)
		case w.vitalsUntil != 0:
			e.WithVitals = append(e.WithVitals, key)
		default:
			e.Watched = append(e.Watched, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(l.answers)) {
		if entry, watched := x.registry.answer(l.node, key); entry.ID != 0 {
			e.Found = append(e.Found, entry)
		} else if watched {
			e.Absent = append(e.Absent, key)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(l.online)) {
		if l.online[id] {
			e.Came = append(e.Came, id)
		} else {
			e.Went = append(e.Went, id)
		}
	}
	l.reset()
	return e
}

func (x *exchanger) isHome(l *link, key string) bool { return slices.Contains(x.homes.of(key), l.node) }

// markAll has the next exchange of a link say all that there is to say.
func (x *exchanger) markAll(l *link) {
	for id, key := range x.own.keys {
		if x.isHome(l, key) {
			l.listings[key] = true
		}
		if l.node == x.nodes.Coordinator && l.node != x.nodes.Self {
			l.online[id] = true
		}
	}
	for key := range x.watchList.byKey {
		if x.isHome(l, key) {
			l.watches[key] = true
		}
	}
	for key := range x.registry.names {
		if _, watched := x.registry.answer(l.node, key); watched {
			l.answers[key] = true
		}
	}
}

func (x *exchanger) read(from *link, e *exchange) {
	from.inSync, from.received = e.Full || from.inSync && e.Number == from.received+1, e.Number
	listed := map[string]bool{}
	for _, entry := range e.Listed {
		key := entry.key()
		listed[key] = true
		x.registry.list(from.node, key, entry)
	}
	if e.Full {
		x.forget(from, listed)
	}
	for _, key := range e.Unlisted {
		x.registry.list(from.node, key, Entry{})
	}
	for _, key := range e.Watched {
		x.registry.watch(key, watcher{from.node, false})
	}
	for _, key := range e.WithVitals {
		x.registry.watch(key, watcher{from.node, true})
	}
	for _, key := range e.Unwatched {
		x.registry.unwatch(from.node, key)
	}
	for _, entry := range e.Found {
		x.watchList.answered(from.node, entry.key(), entry)
	}
	for _, key := range e.Absent {
		x.watchList.answered(from.node, key, Entry{})
	}
	for _, id := range e.Came {
		from.present[id] = true
	}
	for _, id := range e.Went {
		x.social.NoteOnline(id)
		delete(from.present, id)
	}
}

// forget drops all that a node has asked and said of its own characters, but for the listings to keep.
func (x *exchanger) forget(l *link, keep map[string]bool) {
	x.registry.forget(l.node, keep)
	for id := range l.present {
		x.social.NoteOnline(id)
	}
	clear(l.present)
}
