package roster

import (
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// pollPause is the time between two syncs of a node that has others. One that is alone syncs only for a reason.
	pollPause = 100 * time.Millisecond
	// syncRetryPause follows a sync that has failed.
	syncRetryPause = 500 * time.Millisecond
	// isolateAfter is how many rounds in a row may fail before one of their operations is suspected.
	isolateAfter = 3
)

// sharedState is a node's link to the state that its realm shares. It decides when to sync with the database, and
// passes on what that brings.
type sharedState struct {
	*step
	shards     *shardTable
	lifecycle  *lifecycle
	deliveries *deliveries
	questions  *questions

	// syncAt is when the next sync is wanted, and pausedUntil when one may follow a failure.
	syncAt, pausedUntil world.Time
	underWay            *Sync
	failedRounds        int
	loaded              bool
	cursor              int64
	// declared is the world whose schedules and boards the database has, and declaring that of the sync under way.
	declared, declaring *content.World
	// loads wait until the shared values are loaded, so that no script runs without those.
	loads []Loaded
}

func newSharedState(st *step, shards *shardTable, lc *lifecycle) *sharedState {
	s := &sharedState{step: st, shards: shards, lifecycle: lc, loaded: !st.config.SharedState}
	s.deliveries = &deliveries{step: st, shards: shards, finished: map[int64]progress{}}
	s.deliveries.realm = s.deliveries.newInbox(nil)
	s.questions = &questions{step: st, shards: shards, deliveries: s.deliveries, open: map[asker]int{}}
	st.copies.versions = map[shard.ID]uint64{}
	lc.deliveries = s.deliveries
	return s
}

// due returns when the shared state next needs a step.
func (s *sharedState) due() world.Time {
	switch {
	case !s.config.SharedState || s.stopping:
		return world.Never
	case s.underWay != nil:
		return s.deliveries.retryAt
	}
	return min(max(s.syncAt, s.pausedUntil), s.deliveries.retryAt)
}

// handle takes what concerns the shared state from any message, after the other parts have had it.
func (s *sharedState) handle(message Message) {
	if !s.config.SharedState {
		return
	}
	switch m := message.(type) {
	case Synced:
		s.synced(m)
	case Answered:
		s.questions.answered(m)
	case Submitted, Deleted:
		s.syncAt = s.now
	case Committed:
		if m.Outbox.Len() > 0 {
			s.syncAt = s.now
			s.deliveries.committed(m.Outbox)
		}
	case Reconfigure:
		if s.config.World != s.declared {
			s.syncAt = s.now
			s.deliveries.retryAll()
		}
	case Saving:
		s.deliveries.offerAll()
	case Stop:
		s.endLoads()
	}
}

// endStep starts a sync if one is wanted.
func (s *sharedState) endStep() {
	if !s.config.SharedState || s.stopping {
		return
	}
	s.deliveries.retryDue()
	if len(s.deliveries.stale) > 0 {
		s.syncAt = min(s.syncAt, s.now)
	}
	if s.underWay != nil || max(s.syncAt, s.pausedUntil) > s.now {
		return
	}
	s.syncAt, s.declaring = world.Never, s.config.World
	s.underWay = &Sync{
		Node: s.config.Node, Cursor: s.cursor, Loaded: s.loaded, Fetch: s.deliveries.beginFetch(),
		Claim: s.config.Node != 0 && s.deliveries.realmShard() != nil, Isolate: s.failedRounds >= isolateAfter,
	}
	if s.declaring != s.declared {
		s.underWay.Declare, s.underWay.Schedules = true, s.declaring.Schedules
		s.underWay.Leaderboards = s.declaring.Leaderboards
	}
	s.emit(*s.underWay)
}

func (s *sharedState) synced(m Synced) {
	s.underWay = nil
	if m.Failed || m.RoundFailed {
		s.syncAt, s.pausedUntil = s.now, s.now.Add(syncRetryPause)
		s.deliveries.notify(0) // it may have been claimed after all
	}
	if m.Failed {
		s.deliveries.abandonFetch()
		return
	}
	s.failedRounds++
	if !m.RoundFailed {
		s.failedRounds, s.declared = 0, s.declaring
	}
	s.planNextSync(m.Synced)
	s.shareValues(m.Synced)
	s.passOnSignals(m.Signals)
	s.deliveries.endFetch(m.Synced)
	s.loaded, s.cursor = true, m.Cursor
	s.endLoads()
}

func (s *sharedState) planNextSync(m shard.Synced) {
	s.syncAt = min(s.syncAt, m.Due)
	if m.Backlog > 0 {
		s.syncAt = s.now
	} else if s.config.Node != 0 {
		s.syncAt = min(s.syncAt, s.now.Add(pollPause))
	}
	if len(m.Faults) > 0 && m.Due <= s.now { // what is due may be what keeps failing
		s.pausedUntil = s.now.Add(syncRetryPause)
	}
	if behind := m.Backlog >= shard.MaxBacklog; behind != s.operationsBehind {
		s.operationsBehind = behind
		s.shards.configure()
	}
}

// load passes on a character that has been loaded, once there are values for the scripts that it will meet.
func (s *sharedState) load(m Loaded) {
	if s.loaded || s.stopping || m.Failure != proto.Reason_NONE {
		s.lifecycle.loaded(m)
	} else {
		s.loads = append(s.loads, m)
	}
}

func (s *sharedState) endLoads() {
	loads := s.loads
	s.loads = nil
	for _, m := range loads {
		s.lifecycle.loaded(m)
	}
}

func (s *sharedState) shareValues(m shard.Synced) {
	c := &s.copies
	if len(m.Changes) == 0 && (!m.Reloaded || len(c.values) == 0) {
		return
	}
	c.changes = m.Changes
	if m.Reloaded {
		c.values, c.changes = nil, nil
	}
	c.values, c.version = c.values.With(m.Changes), c.version+1
	for _, m := range s.shards.maps {
		for _, open := range m.shards {
			if open.inUse() {
				s.updateCopy(open.id)
			}
		}
	}
}

// valueCopies is the shared values, and which version of them each shard has.
type valueCopies struct {
	values realmio.Values
	// changes, if set, leads from the version before to this one.
	changes  []realmio.Entry
	version  uint64
	versions map[shard.ID]uint64
}

// updateCopy gives a shard the latest values, unless it has them. A shard that sleeps is not woken for a change, and
// gets them just before its next order.
func (st *step) updateCopy(id shard.ID) {
	c := &st.copies
	if c.version == 0 || c.versions[id] == c.version {
		return
	}
	order := zoneio.Share{All: c.values}
	if c.versions[id] == c.version-1 {
		order.Changes = c.changes
	}
	c.versions[id] = c.version
	st.effects = append(st.effects, Post{id, shard.Order{Order: order}})
}

// passOnSignals gives each shard its signals in one order.
func (s *sharedState) passOnSignals(signals []shard.SentSignal) {
	heard := map[*shardInfo][]realmio.Payload{}
	for _, signal := range signals {
		payload := realmio.Pack(signal.Signal)
		if signal.To != (realmio.Address{}) {
			// One from before the character came may have been heard on the node that it came from.
			if p := s.find(signal.To); p != nil && p.inbox != nil && signal.At >= p.inbox.since {
				s.deliveries.tell(p, payload)
			}
			continue
		}
		for _, to := range s.listeners(signal.Map) {
			to.used, heard[to] = true, append(heard[to], payload)
		}
	}
	for i := 0; i < len(s.shards.maps) && len(heard) > 0; i++ {
		for _, to := range s.shards.maps[i].shards {
			if len(heard[to]) > 0 {
				s.emit(Post{to.id, shard.Order{Order: zoneio.Hear{Messages: heard[to]}}})
			}
		}
	}
}

func (s *sharedState) find(a realmio.Address) *presence {
	if a.Name != "" {
		return s.presences.byName[saved.NameKey(a.Name)]
	}
	return s.presences.byID[a.Character]
}

// listeners returns the shards that hear a signal to a map, or with "" one to all.
func (s *sharedState) listeners(name string) (all []*shardInfo) {
	maps := s.shards.maps
	if area := s.config.World.Map(name); area != nil {
		maps = maps[area.Index : area.Index+1]
	} else if name != "" {
		return nil
	}
	for _, m := range maps {
		for _, to := range m.shards {
			if !to.handingOver && (to.used || name != "" && !to.draining) {
				all = append(all, to)
			}
		}
	}
	return all
}
