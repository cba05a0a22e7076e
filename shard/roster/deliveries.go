package roster

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// deliveriesAtOnce is how many one order may have.
	deliveriesAtOnce = 100
	// deliveryRetry is the time after which a delivery whose handler has failed is tried again.
	deliveryRetry = 30 * time.Second
	// panicRetry takes its place for one that two shards in a row have panicked with. It is too long to close a map.
	panicRetry = 2 * crashSpan
	// Retries fall on a beat, as each looks at every inbox.
	retryRate clock.Rate = 1
	// maxUnheard is how many signals and answers may wait for a character's handoff to end.
	maxUnheard = 64
)

// deliveries takes each delivery to one zone, until a zone has acted on it. The commit with its effects deletes it.
//
// No zone can act on one twice. A character's are posted only while it plays, so before any order that takes it away,
// and another node has it only after that commit. The realm's are posted by the one node that has claimed them. What
// remains is a fetch that still finds one that is done, and finished keeps that from being posted.
type deliveries struct {
	*step
	shards *shardTable
	realm  *inbox
	// stale is the inboxes that need a fetch, and fetching those of the sync under way.
	stale, fetching []*inbox
	syncing         bool
	// finished has the deliveries that are done or released, for as long as a fetch may find them.
	finished map[int64]progress
	// committedIDs is those that can be forgotten when the sync under way has ended.
	committedIDs []int64
	retryAt      world.Time
}

// progress is what the roster has heard of a delivery that is done. The two may come in either order.
type progress struct{ reported, committed bool }

// inbox is what waits for the realm, or for a character during one stay on this node.
type inbox struct {
	owner   *presence // nil for the realm
	since   world.Time
	isStale bool
	waiting []realmio.Delivery
	retries map[int64]world.Time
	// postedTo has been given posted, and has not yet reported on them.
	postedTo *shardInfo
	posted   []realmio.Delivery
	panicked bool
	unheard  []realmio.Payload
}

func (in *inbox) addressee() world.CharacterID {
	if in.owner == nil {
		return 0
	}
	return in.owner.id
}

// abandoned reports whether the stay is over. Another node may have had the character since.
func (in *inbox) abandoned() bool { return in.owner != nil && in.owner.inbox != in }

func (d *deliveries) newInbox(owner *presence) *inbox {
	in := &inbox{owner: owner, since: d.now}
	d.markStale(in)
	return in
}

func (d *deliveries) markStale(in *inbox) {
	if in != nil && !in.isStale {
		in.isStale, d.stale = true, append(d.stale, in)
	}
}

// inboxOf returns that of a character or of the realm, or nil.
func (d *deliveries) inboxOf(id world.CharacterID) *inbox {
	if id == 0 {
		return d.realm
	}
	if p := d.presences.byID[id]; p != nil {
		return p.inbox
	}
	return nil
}

// inboxes returns them all, in order.
func (d *deliveries) inboxes() []*inbox {
	all := []*inbox{d.realm}
	for _, p := range d.presences.inOrder() {
		if p.inbox != nil {
			all = append(all, p.inbox)
		}
	}
	return all
}

func (d *deliveries) notify(id world.CharacterID) { d.markStale(d.inboxOf(id)) }

// serve is called whenever a character plays, and nothing is under way for it.
func (d *deliveries) serve(p *presence) {
	if p.inbox == nil && d.config.SharedState {
		p.inbox = d.newInbox(p)
	} else if p.inbox != nil {
		d.offer(p.inbox)
	}
}

// beginFetch returns those whose deliveries a sync is to read.
func (d *deliveries) beginFetch() (ids []world.CharacterID) {
	d.fetching, d.stale, d.syncing = slices.DeleteFunc(d.stale, (*inbox).abandoned), nil, true
	for _, in := range d.fetching {
		in.isStale, ids = false, append(ids, in.addressee())
	}
	return ids
}

func (d *deliveries) abandonFetch() {
	for _, in := range d.fetching {
		d.markStale(in)
	}
	d.endSync()
}

func (d *deliveries) endFetch(m shard.Synced) {
	for _, in := range d.fetching {
		if !in.abandoned() {
			in.waiting = slices.DeleteFunc(m.Fetched[in.addressee()], d.isFinished)
			d.offer(in)
		}
	}
	for _, id := range m.Notified {
		d.notify(id)
	}
	if m.Reloaded {
		for _, in := range d.inboxes() {
			d.markStale(in)
		}
	}
	d.endSync()
}

func (d *deliveries) isFinished(delivery realmio.Delivery) bool {
	return d.finished[delivery.ID].reported
}

func (d *deliveries) endSync() {
	for _, id := range d.committedIDs {
		delete(d.finished, id)
	}
	d.fetching, d.committedIDs, d.syncing = nil, nil, false
}

// note adds to what is known of a delivery that is done or released.
func (d *deliveries) note(id int64, news progress) {
	known := d.finished[id]
	known = progress{known.reported || news.reported, known.committed || news.committed}
	d.finished[id] = known
	switch {
	case !known.reported || !known.committed:
	case d.syncing:
		d.committedIDs = append(d.committedIDs, id)
	default:
		delete(d.finished, id)
	}
}

func (d *deliveries) committed(outbox realmio.Outbox) {
	for _, id := range slices.Concat(outbox.Delivered, outbox.Released) {
		d.note(id, progress{committed: true})
	}
	if len(outbox.Released) > 0 {
		d.notify(0) // this node may have claimed them again by now
	}
}

// offer posts what waits in an inbox, if that can be done now.
func (d *deliveries) offer(in *inbox) {
	p := in.owner
	if p != nil && p.state != playing {
		return
	}
	if len(in.unheard) > 0 {
		d.order(p, zoneio.Hear{Messages: in.unheard}, nil)
		in.unheard = nil
	}
	if len(in.waiting) == 0 || in.postedTo != nil || d.stopping || d.saving.Full {
		return
	}
	var to *shardInfo
	if p != nil {
		to = p.location
	} else if to = d.realmShard(); to == nil {
		d.release()
		return
	}
	for _, delivery := range in.waiting {
		if at := in.retries[delivery.ID]; at > d.now {
			d.retryAt = min(d.retryAt, retryRate.Time(retryRate.Beat(at-1)+1))
		} else if len(in.posted) < deliveriesAtOnce {
			in.posted = append(in.posted, delivery)
		}
	}
	if len(in.posted) > 0 {
		in.postedTo, to.used, to.delivering = to, true, to.delivering || p == nil
		d.emit(Post{to.id, shard.Order{Character: in.addressee(), Order: zoneio.Deliver{Deliveries: in.posted}}})
	}
}

// realmShard returns the shard of this node that runs the realm's deliveries, or nil. It prefers the starting map.
func (d *deliveries) realmShard() *shardInfo {
	w := d.config.World
	for i := range w.Maps {
		area := w.Maps[(w.Start.Map+i)%len(w.Maps)]
		for _, s := range d.shards.maps[area.Index].shards {
			if !area.Private && !s.draining && !s.handingOver {
				return s
			}
		}
	}
	return nil
}

// release leaves the realm's deliveries to a node that has a shard. One that is alone waits until it has one.
func (d *deliveries) release() {
	if d.config.Node == 0 {
		d.retryAt = min(d.retryAt, d.now.Add(askAgain))
		return
	}
	var ids []int64
	for _, delivery := range d.realm.waiting {
		ids = append(ids, delivery.ID)
		d.note(delivery.ID, progress{reported: true})
	}
	d.realm.waiting, d.realm.retries = nil, nil
	d.emit(ReleaseDeliveries{ids})
}

func (d *deliveries) offerAll() {
	for _, in := range d.inboxes() {
		d.offer(in)
	}
}

func (d *deliveries) retryDue() {
	if d.retryAt <= d.now {
		d.retryAt = world.Never
		d.offerAll()
	}
}

// retryAll is for a new world, whose handlers may do better.
func (d *deliveries) retryAll() {
	for _, in := range d.inboxes() {
		in.retries = nil
		d.offer(in)
	}
}

func (in *inbox) putOff(id int64, until world.Time) {
	if in.retries == nil {
		in.retries = map[int64]world.Time{}
	}
	in.retries[id] = until
}

func (d *deliveries) delivered(id world.CharacterID, report zoneio.Delivered) {
	in := d.inboxOf(id)
	assert(in != nil && in.postedTo != nil, "a shard reports on its deliveries before their character leaves")
	isDone := func(w realmio.Delivery) bool { return slices.Contains(report.Done, w.ID) }
	in.waiting = slices.DeleteFunc(in.waiting, isDone)
	for _, done := range report.Done {
		d.note(done, progress{reported: true})
		delete(in.retries, done)
	}
	for _, failed := range report.Failed {
		in.putOff(failed, d.now.Add(deliveryRetry))
	}
	in.panicked = false
	d.endOrder(in)
	d.offer(in)
}

func (d *deliveries) endOrder(in *inbox) {
	if s := in.postedTo; in.owner == nil {
		s.delivering = false
		d.shards.planClosing(s)
	}
	in.postedTo, in.posted = nil, nil
}

// crashed takes back what a shard that has panicked did not report on. Nothing of that was released.
func (d *deliveries) crashed(s *shardInfo) {
	for _, in := range d.inboxes() {
		if s == nil || in.postedTo != s {
			continue
		}
		for i := 0; in.panicked && i < len(in.posted); i++ {
			in.putOff(in.posted[i].ID, d.now.Add(panicRetry))
		}
		in.panicked, d.retryAt = true, d.now
		d.endOrder(in)
	}
}

// tell passes a signal or an answer to a character's shard, now or when its handoff has ended.
func (d *deliveries) tell(p *presence, message realmio.Payload) {
	if in := p.inbox; in != nil && len(in.unheard) < maxUnheard {
		in.unheard = append(in.unheard, message)
		d.offer(in)
	}
}
