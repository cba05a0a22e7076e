package roster

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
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

// crashed opens a shard in place of one that panicked, and hands off to it all
// whom that one held or had been sent. Whatever else was in its inbox is void.
func (r *Roster) crashed(m Crashed) {
	s := r.seatsOf(m.Shard)
	if s == nil {
		return // it was empty, and has been closed meanwhile
	}
	r.emit(Close{s.id})
	s.id = r.nextShard
	r.nextShard++
	r.emit(Open{s.id, r.config.World, s.area, s.number, r.settings()})
	r.countCrash(s.area)

	r.salvageCorpses(s, m.Crash)
	r.resumeTransfers(s)
	for _, p := range r.everyone() {
		if p.location != s {
			continue
		}
		if p.passage == nil || p.passage.handoff == nil {
			at, found := slices.BinarySearchFunc(m.Crash.Characters, p.id, compareID)
			if !found {
				r.dropUnrecovered(p)
				continue
			}
			r.takeBack(p, m.Crash.Characters[at])
		}
		r.admit(p, *p.passage.handoff)
	}
}

func compareID(c world.Character, id world.CharacterID) int { return cmp.Compare(c.ID, id) }

// dropUnrecovered logs out a character of which a crashed shard left no record. Its state is then only
// in the save queue or the database, so it stays busy until a load is sure to find its last save.
func (r *Roster) dropUnrecovered(p *presence) {
	r.emit(End{p.route.Sink, proto.Reason_SERVER_ERROR})
	r.dismiss(p, proto.Reason_SERVER_ERROR)
	if p.passage != nil {
		r.reserve(p, p.seat)
	}
	r.loggedOut(p, world.Character{})
	p.busy, p.passage, p.last, p.graceUntil, p.reloadAt = true, nil, nil, 0, r.now.Add(reloadDelay)
	r.linger(p)
}

// allowReload ends the wait that dropUnrecovered began, if it is over.
func (r *Roster) allowReload(p *presence) {
	if r.stopping || r.now >= p.reloadAt && !r.saving.Stalled {
		p.busy, p.reloadAt = false, 0
		r.reconcile(p)
	}
}

func (r *Roster) seatsOf(id shard.ID) *seats {
	for i := range r.maps {
		for _, s := range r.maps[i].shards {
			if s.id == id {
				return s
			}
		}
	}
	return nil
}

// takeBack makes the roster the holder of a character whose zone is gone.
func (r *Roster) takeBack(p *presence, last world.Character) {
	if p.passage == nil {
		p.passage = &passage{}
	}
	r.reserve(p, p.seat)
	last.Epoch++
	p.trip, p.passage.handoff = nil, &zoneio.Handoff{Character: last}
	r.dropRequests(p, proto.Reason_SERVER_ERROR) // one of them may have been the cause
}

func (r *Roster) salvageCorpses(s *seats, crash *shard.Crash) {
	found := map[world.CharacterID]world.Corpse{}
	for _, c := range crash.Corpses {
		found[c.Owner] = c
	}
	for i := range crash.Characters { // their records undo what the failed step did
		c := &crash.Characters[i]
		if delete(found, c.ID); c.Life.Ghostly() && c.Death.CorpseUntil > r.now {
			found[c.ID] = c.Corpse()
		}
	}
	for _, owner := range slices.Sorted(maps.Keys(r.graves)) {
		if r.graves[owner] != s {
			continue
		}
		r.forget(owner)
		if corpse, ok := found[owner]; ok && !r.closed(s.area) {
			r.relay(corpse, s, s.number)
		}
	}
}

func (r *Roster) closed(area *content.Map) bool { return r.now < r.maps[area.Index].closedUntil }

func (r *Roster) countCrash(area *content.Map) {
	m := &r.maps[area.Index]
	m.crashes = append(slices.DeleteFunc(m.crashes, func(at world.Time) bool { return r.now.Sub(at) > crashSpan }), r.now)
	if len(m.crashes) < maxCrashes || r.closed(area) {
		return
	}
	m.crashes, m.closedUntil = nil, r.now.Add(closedFor)
	r.emit(MapClosed{area.Name, closedFor})
	for _, s := range slices.Clone(m.shards) {
		r.startDrain(s)
		s.drainBy = r.now
	}
}

// divert sends home a handoff that cannot go where it is bound. If home is closed,
// it logs the character out, and reports false.
func (r *Roster) divert(p *presence, h *zoneio.Handoff, why proto.Reason) bool {
	start := r.config.World.Start
	home := r.config.World.Maps[start.Map]
	if r.closed(home) {
		r.emit(End{p.route.Sink, proto.Reason_MAP_CLOSED})
		r.dismiss(p, proto.Reason_MAP_CLOSED)
		r.reserve(p, p.seat)
		p.busy, p.passage = false, nil
		r.loggedOut(p, h.Character)
		r.reconcile(p)
		return false
	}
	if h.Trip.KeepsPlace() && why != proto.Reason_MAP_CLOSED {
		h.Character.Displace(r.config.World)
	}
	purpose := h.Trip.Purpose
	if purpose != zoneio.ToGraveyard && purpose != zoneio.ToLife {
		purpose = zoneio.Moved
	}
	h.Trip = zoneio.Trip{Purpose: purpose, Seq: h.Trip.Seq, Map: home.Name, Cell: start.Cell, Way: proto.Revival_IN_TOWN}
	h.Trip, h.Failure = h.Trip.In(r.config.World), why
	r.reserve(p, r.seatFor(p, home, forced))
	return true
}
