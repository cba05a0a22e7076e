package cluster

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/world"
)

// These are how long something waits for the homes of its names, before it goes on with what is known.
const (
	// LoginPatience is short, because a member who is put in the wrong shard is moved later.
	LoginPatience = 500 * time.Millisecond
	// TripPatience leaves time for the trip's offer.
	TripPatience = OfferTimeout / 2
	// ChatPatience is long enough for the names of a silent node to get new homes.
	ChatPatience = silentAfter + 2*relistTime
)

// Lookup is something that must know who of some characters are online, and where.
type Lookup struct {
	Names    []string
	Patience time.Duration
	// For, if set, is a character whose lookups end in the order that they began.
	For  world.CharacterID
	Then func()

	// online, if set, is the key of For's name. The lookup then waits until For is known to be online.
	online string
	keys   []string // of the names that are not known yet
	until  world.Time
	ready  bool
}

// lookups is the lookups that wait for an answer.
type lookups struct {
	shared
	watchList *watchList

	// waiting has them all, and blocked has each under the first name that it waits for.
	waiting []*Lookup
	blocked map[string][]*Lookup
	// queues has those for each character, in order, until they end.
	queues map[world.CharacterID][]*Lookup
	// checkAt is when all are next looked at, for those that have waited long enough.
	checkAt world.Time
}

// begin watches a lookup's names for so long. It ends the lookup at once if it can.
func (ls *lookups) begin(l *Lookup, life time.Duration) {
	now := ls.local.Now()
	if !ls.nodes.Alone() {
		for _, name := range l.Names {
			l.keys = append(l.keys, ls.watchList.add(name, false, life))
		}
	}
	if l.For != 0 {
		ls.queues[l.For] = append(ls.queues[l.For], l)
	}
	l.until = now.Add(l.Patience)
	ls.try(l)
	if !l.ready {
		ls.waiting, ls.checkAt = append(ls.waiting, l), min(ls.checkAt, now.Add(batchPause))
		ls.local.Wake(ls.checkAt)
	}
}

func (ls *lookups) knows(l *Lookup, key string) bool {
	if l.online == "" || key != l.online {
		return ls.watchList.knows(key)
	}
	_, remote := ls.watchList.remote[l.For]
	return remote || ls.local.Online(l.For)
}

// try ends a lookup that need wait no longer, and those that were only queued behind it. Else it blocks it.
func (ls *lookups) try(l *Lookup) {
	for len(l.keys) > 0 && ls.knows(l, l.keys[0]) {
		l.keys = l.keys[1:]
	}
	if len(l.keys) > 0 && ls.local.Now() < l.until {
		ls.blocked[l.keys[0]] = append(ls.blocked[l.keys[0]], l)
		return
	}
	l.ready = true
	if l.For == 0 {
		l.Then()
	}
	for queue := ls.queues[l.For]; len(queue) > 0 && queue[0].ready; queue = ls.queues[l.For] {
		ls.queues[l.For] = queue[1:]
		if len(queue) == 1 {
			delete(ls.queues, l.For)
		}
		queue[0].Then()
	}
}

// retry tries the lookups whose names have been answered, or all if that is due. It reports whether there were any.
func (ls *lookups) retry() bool {
	var due []*Lookup
	for _, key := range ls.watchList.answeredKeys {
		due = append(due, ls.blocked[key]...)
		delete(ls.blocked, key)
	}
	ls.watchList.answeredKeys = nil
	if now := ls.local.Now(); now >= ls.checkAt {
		due = slices.DeleteFunc(ls.waiting, func(l *Lookup) bool { return l.ready })
		ls.waiting, ls.blocked, ls.checkAt = append([]*Lookup(nil), due...), map[string][]*Lookup{}, world.Never
		if len(due) > 0 {
			ls.checkAt = now.Add(batchPause)
			ls.local.Wake(ls.checkAt)
		}
	}
	for _, l := range due {
		ls.try(l)
	}
	return len(due) > 0
}
