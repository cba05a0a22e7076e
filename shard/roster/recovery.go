package roster

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// A map whose shards crash maxCrashes times within crashSpan is closed for closedFor.
const (
	maxCrashes = 3
	crashSpan  = time.Minute
	closedFor  = 5 * time.Minute
)

// reloadDelay is longer than a save can wait without the database counting as stalled.
const reloadDelay = 5 * time.Second

// recovery replaces the shards that panic.
type recovery struct {
	*step
	shards    *shardTable
	corpses   *corpses
	transfers *transfers
	lifecycle *lifecycle
	handoffs  *handoffs
	logouts   *logouts
}

// crashed opens a shard in place of one that panicked, and hands off to it every character
// that the old one held or had been sent. Whatever else was in its inbox is dropped.
func (rc *recovery) crashed(m Crashed) {
	s := rc.shards.byID(m.Shard)
	if s == nil {
		return // it was empty, and has been closed meanwhile
	}
	rc.emit(Close{s.id})
	s.id = rc.shards.nextShard
	rc.shards.nextShard++
	rc.emit(Open{s.id, rc.config.World, s.area, s.number, rc.settings()})
	rc.countCrash(s.area)

	rc.corpses.salvage(s, m.Crash)
	rc.transfers.resume(s)
	for _, p := range rc.presences.inOrder() {
		if p.location != s {
			continue
		}
		p.become(inTransit)
		if p.handoff == nil || p.handoff.sent == nil {
			at, found := slices.BinarySearchFunc(m.Crash.Characters, p.id, compareID)
			if !found {
				rc.dropUnrecovered(p)
				continue
			}
			rc.takeBack(p, m.Crash.Characters[at])
		}
		rc.handoffs.admit(p, *p.handoff.sent)
	}
}

func compareID(c world.Character, id world.CharacterID) int { return cmp.Compare(c.ID, id) }

// dropUnrecovered logs out a character of which a crashed shard left no record. Its state is then only
// in the save queue or the database, so it waits until a load is sure to find its last save.
func (rc *recovery) dropUnrecovered(p *presence) {
	rc.emit(End{p.route.Sink, proto.Reason_SERVER_ERROR})
	rc.lifecycle.dismiss(p, proto.Reason_SERVER_ERROR)
	if p.handoff != nil {
		rc.handoffs.reserve(p, p.seat)
	}
	rc.lifecycle.loggedOut(p, world.Character{})
	p.become(recovering)
	p.handoff, p.last, p.graceUntil, p.reloadAt = nil, nil, 0, rc.now.Add(reloadDelay)
	rc.logouts.linger(p)
}

// takeBack makes the roster the holder of a character whose zone is gone.
func (rc *recovery) takeBack(p *presence, last world.Character) {
	if p.handoff == nil {
		p.handoff = &handoff{}
	}
	rc.handoffs.reserve(p, p.seat)
	last.Epoch++
	rc.handoffs.dropTrip(p)
	p.handoff.sent = &zoneio.Handoff{Character: last}
	rc.dropRequests(p, proto.Reason_SERVER_ERROR) // one of them may have been the cause
}

func (rc *recovery) countCrash(area *content.Map) {
	m := &rc.shards.maps[area.Index]
	m.crashes = slices.DeleteFunc(m.crashes, func(at world.Time) bool { return rc.now.Sub(at) > crashSpan })
	m.crashes = append(m.crashes, rc.now)
	if len(m.crashes) < maxCrashes || rc.shards.mapClosed(area) {
		return
	}
	m.crashes, m.closedUntil = nil, rc.now.Add(closedFor)
	rc.emit(MapClosed{area.Name, closedFor})
	for _, s := range slices.Clone(m.shards) {
		rc.shards.startDrain(s)
		s.drainBy = rc.now
	}
}
