package timers

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/schedule"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/zoneio"
)

type timer zoneio.ScriptTimer

// pending is a timer that is set in this zone.
type pending struct {
	timer
	entry schedule.Timer
}

// set is the timers that are set.
type set struct {
	z    *rules.Zone
	ring func(id uint64)
	ids  *rand.Rand
	byID map[int64]*pending
	// replaceable has those that give way to an equal timer, rather than ring beside it.
	replaceable map[key]*pending
}

// key is what two timers share if they are equal.
type key struct {
	name, chain string
	data        script.JSON
}

func (t *timer) key() key {
	if t.fromStart() {
		return key{t.Name, t.Chain.Name, t.Data}
	}
	return key{t.Name, "", t.Data}
}

// add sets a timer. It keeps its id, if it has one that is free.
func (s *set) add(t timer) *pending {
	for t.ID == 0 || s.byID[t.ID] != nil {
		t.ID = minID + s.ids.Int64N(maxID-minID)
	}
	p := &pending{t, schedule.Timer{Fire: s.ring, Subject: uint64(t.ID)}}
	undo.Put(s.z.Undo, s.byID, t.ID, p)
	s.z.Timers.Set(&p.entry, t.At)
	s.index(p)
	return p
}

func (s *set) remove(p *pending) {
	s.z.Timers.Cancel(&p.entry)
	undo.Put(s.z.Undo, s.byID, p.ID, nil)
	if s.replaceable[p.key()] == p {
		undo.Put(s.z.Undo, s.replaceable, p.key(), nil)
	}
}

// index lists p as replaceable if a game that has lost its variables may set it a second time.
func (s *set) index(p *pending) {
	foreign := slices.ContainsFunc(p.Entities, func(n zoneio.NamedEntity) bool { return n.Foreign })
	if !foreign && (p.fromStart() && p.Superseded || !p.fromStart() && p.Survivor && p.repeats()) {
		undo.Put(s.z.Undo, s.replaceable, p.key(), p)
	}
}

// where returns the timers that meet a condition, in the order that they will ring.
func (s *set) where(meets func(*pending) bool) []*pending {
	found := slices.DeleteFunc(slices.Collect(maps.Values(s.byID)), func(p *pending) bool { return !meets(p) })
	slices.SortFunc(found, func(a, b *pending) int {
		aTime, aOrder := a.entry.Due()
		bTime, bOrder := b.entry.Due()
		return cmp.Or(cmp.Compare(aTime, bTime), cmp.Compare(aOrder, bOrder))
	})
	return found
}

func (s *set) all() []*pending { return s.where(func(*pending) bool { return true }) }
