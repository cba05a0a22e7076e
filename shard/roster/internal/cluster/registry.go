package cluster

import (
	"slices"

	"github.com/tickhold/tickhold/shard"
)

// registry is a node's work as the home of some names. Other nodes list their characters with it, and it tells
// the nodes that watch a name of each change.
type registry struct {
	links *links
	names map[string]*registration
}

// registration is what a home knows of one name.
type registration struct {
	// listings has two or more only while a character goes from node to node.
	listings []listing
	watchers []watcher
}

type listing struct {
	by shard.NodeID
	Entry
}

type watcher struct {
	node shard.NodeID
	// vitals is whether it wants every change of health and position.
	vitals bool
}

func (r *registration) newest() (newest listing) {
	for _, l := range r.listings {
		if l.newerThan(newest.Entry) {
			newest = l
		}
	}
	return newest
}

// shownTo returns the entry that a node is told of, which is the zero one if the listing is that node's own.
func (l listing) shownTo(node shard.NodeID) Entry {
	if l.by == node {
		return Entry{}
	}
	return l.Entry
}

func (r *registry) ensure(key string) *registration {
	if r.names[key] == nil {
		r.names[key] = new(registration)
	}
	return r.names[key]
}

func (r *registry) dropIfUnused(key string) {
	if name := r.names[key]; len(name.listings)+len(name.watchers) == 0 {
		delete(r.names, key)
	}
}

// list takes what a node says of a name. With the zero entry the node no longer has it.
func (r *registry) list(by shard.NodeID, key string, e Entry) {
	name := r.ensure(key)
	was := name.newest()
	name.listings = slices.DeleteFunc(name.listings, func(l listing) bool { return l.by == by })
	if e.ID != 0 {
		name.listings = append(name.listings, listing{by, e})
	}
	is := name.newest()
	for _, w := range name.watchers {
		before, after := was.shownTo(w.node), is.shownTo(w.node)
		if !after.sameButForVitals(before) || w.vitals && after.Vitals != before.Vitals {
			r.links.answer(w.node, key, false)
		}
	}
	r.dropIfUnused(key)
}

func (r *registry) watch(key string, w watcher) {
	r.unwatch(w.node, key)
	name := r.ensure(key)
	name.watchers = append(name.watchers, w)
	r.links.answer(w.node, key, true)
}

func (r *registry) unwatch(node shard.NodeID, key string) {
	if name := r.names[key]; name != nil {
		name.watchers = slices.DeleteFunc(name.watchers, func(w watcher) bool { return w.node == node })
		r.dropIfUnused(key)
	}
}

// forget drops the watches of a node, and its listings but for those to keep.
func (r *registry) forget(node shard.NodeID, keep map[string]bool) {
	for key, name := range r.names {
		r.unwatch(node, key)
		if !keep[key] && slices.ContainsFunc(name.listings, func(l listing) bool { return l.by == node }) {
			r.list(node, key, Entry{})
		}
	}
}

// answer returns what a node is to know of a name, and false if it does not watch that.
func (r *registry) answer(node shard.NodeID, key string) (e Entry, watched bool) {
	name := r.names[key]
	if name == nil || !slices.ContainsFunc(name.watchers, func(w watcher) bool { return w.node == node }) {
		return e, false
	}
	return name.newest().shownTo(node), true
}
