package world

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	maxTimers = 10_000
	// The id of a timer is drawn from a wide range, so that it stays its own in another shard. Lua
	// prints a number of up to 14 digits in full.
	minTimerID, maxTimerID = 1e12, 1e14
)

// pendingTimer is a script's timer that is set in this zone.
type pendingTimer struct {
	ScriptTimer
	entry timer
}

// scriptTimers is the timers that a zone's scripts have set.
type scriptTimers struct {
	agenda *timers
	ids    *rand.Rand
	byID   map[int64]*pendingTimer
	// replaceable has those that give way to an equal timer, rather than ring beside it.
	replaceable map[timerKey]*pendingTimer
	latest      int64 // the id that game.after last returned
	// cause is that of the handlers that are running, if it matters to the timers that they set.
	cause *timerCause
}

func newScriptTimers(agenda *timers, config Config) scriptTimers {
	return scriptTimers{
		agenda: agenda, ids: rand.New(rand.NewPCG(config.Seed, ^uint64(config.ID))),
		byID: map[int64]*pendingTimer{}, replaceable: map[timerKey]*pendingTimer{},
	}
}

// add sets a timer. It keeps its id, if it has one that is free.
func (s *scriptTimers) add(t ScriptTimer) *pendingTimer {
	for t.ID == 0 || s.byID[t.ID] != nil {
		t.ID = minTimerID + s.ids.Int64N(maxTimerID-minTimerID)
	}
	p := &pendingTimer{t, timer{kind: scriptTimer, subject: uint64(t.ID)}}
	s.byID[t.ID] = p
	s.agenda.set(&p.entry, t.At)
	s.index(p)
	return p
}

func (s *scriptTimers) remove(p *pendingTimer) {
	s.agenda.cancel(&p.entry)
	delete(s.byID, p.ID)
	if key := p.key(); s.replaceable[key] == p {
		delete(s.replaceable, key)
	}
}

// where returns the timers that meet a condition, in the order that they will ring.
func (s *scriptTimers) where(meets func(*pendingTimer) bool) []*pendingTimer {
	found := slices.DeleteFunc(slices.Collect(maps.Values(s.byID)), func(p *pendingTimer) bool { return !meets(p) })
	slices.SortFunc(found, func(a, b *pendingTimer) int {
		return cmp.Or(cmp.Compare(a.entry.at, b.entry.at), cmp.Compare(a.entry.order, b.entry.order))
	})
	return found
}

func (s *scriptTimers) all() []*pendingTimer {
	return s.where(func(*pendingTimer) bool { return true })
}

// setTimer is game.after.
func (in invocation) setTimer() results {
	s, wait := &in.scripts.timers, time.Duration(in.args.Number(1, 0, maxHold.Seconds())*float64(time.Second))
	t := ScriptTimer{Name: in.name(2), Data: in.args.Data(3, maxData), Wait: max(Time(wait.Milliseconds()), 1)}
	limit := maxTimers
	if s.cause != nil {
		limit += min(len(s.cause.older), maxTimers) // as those may be about to give way
	}
	switch {
	case !in.world.Scripts.Handles(script.Timer, t.Name):
		in.args.Fail(`no script handles the timer %q; add game.on("timer", %[1]q, function(event) ... end)`, t.Name)
	case len(s.byID) >= limit:
		in.args.Fail("the shard already has %d timers", maxTimers)
	}
	t.At, t.Entities = in.now+t.Wait, in.entitiesIn(t.Data)
	s.latest = s.set(t)
	return results{float64(s.latest)}
}

// cancelTimer is game.cancel.
func (in invocation) cancelTimer() results {
	s := &in.scripts.timers
	var found []*pendingTimer
	switch {
	case in.args.IsText(1):
		name := in.name(1)
		in.args.Charge(len(s.byID))
		found = s.where(func(p *pendingTimer) bool { return p.Name == name })
	case in.args.Has(1):
		if p := s.byID[int64(in.args.ID(1))]; p != nil {
			found = append(found, p)
		}
	}
	for _, p := range found {
		s.remove(p)
	}
	return results{len(found) > 0}
}

func (z *Zone) ring(entry *timer) {
	if z.scripts.busy() {
		z.timers.set(entry, z.now+1)
		return
	}
	p := z.scripts.timers.byID[int64(entry.subject)]
	z.scripts.timers.remove(p)
	cause := &timerCause{rung: &p.ScriptTimer, aliases: aliasesOf(p.Entities)}
	z.notifyFor(cause, script.Timer, p.Name, func() script.Table { return script.Table{"name", p.Name, "data", p.Data} })
}

// export takes out the timers that meet a condition, for another shard.
func (s *scriptTimers) export(meets func(*pendingTimer) bool) (all []zoneio.ScriptTimer) {
	for _, p := range s.where(meets) {
		s.remove(p)
		t := p.ScriptTimer
		t.Survivor, t.Entities = true, slices.Clone(t.Entities)
		for i := range t.Entities {
			t.Entities[i].Foreign = true
		}
		all = append(all, zoneio.ScriptTimer(t))
	}
	return all
}

// adopt sets the timers that have come from another shard, and returns them. It leaves out
// one that repeats for nobody in particular if the zone has its equal.
func (s *scriptTimers) adopt(z *Zone, timers []zoneio.ScriptTimer) (adopted []*pendingTimer) {
	if len(timers) == 0 {
		return nil
	}
	own := map[timerKey]bool{}
	for _, p := range s.byID {
		own[p.key()] = true
	}
	for _, one := range timers {
		t := ScriptTimer(one)
		switch {
		case t.repeats() && !t.fromStart() && len(t.Entities) == 0 && own[t.key()]:
		case len(s.byID) >= 2*maxTimers:
			message := fmt.Sprintf("the timer %q of a shard that has closed is lost, as this one has too many", t.Name)
			z.logFault(script.Fault{File: "timers", Message: message})
		default:
			adopted = append(adopted, s.add(t))
		}
	}
	return adopted
}
