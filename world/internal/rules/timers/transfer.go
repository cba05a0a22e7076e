package timers

import (
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// HandOver takes out the timers of a zone that closes. Unless that is final, it keeps those that concern somebody
// who is still in it.
func (r *Rules) HandOver(final bool) []zoneio.ScriptTimer {
	isHere := func(n zoneio.NamedEntity) bool {
		return r.z.Character(n.Character) != nil || n.Character == 0 && !n.Foreign
	}
	return r.set.export(func(p *pending) bool {
		stays := slices.ContainsFunc(p.Entities, isHere) || p.Chain != nil && r.z.Character(p.Chain.Character) != nil
		return final || !stays || p.fromStart() && p.drivesChain()
	})
}

// TakeAlong takes out the timers that go with a character whom a drain moves.
func (r *Rules) TakeAlong(id saved.CharacterID) []zoneio.ScriptTimer {
	all := r.set.export(func(p *pending) bool { return p.follows(id) })
	for i := range all {
		t := (*timer)(&all[i])
		t.Superseded = t.Superseded || t.fromStart() // its chain goes another way
	}
	return all
}

func (t *timer) follows(id saved.CharacterID) bool {
	if t.fromStart() && t.drivesChain() {
		return false
	}
	if named := t.character(); named != 0 {
		return named == id
	}
	return t.Chain != nil && t.Chain.Character == id
}

// export takes out the timers that meet a condition, for another shard.
func (s *set) export(meets func(*pending) bool) (all []zoneio.ScriptTimer) {
	for _, p := range s.where(meets) {
		s.remove(p)
		t := zoneio.ScriptTimer(p.timer)
		t.Survivor, t.Entities = true, slices.Clone(t.Entities)
		for i := range t.Entities {
			t.Entities[i].Foreign = true
		}
		all = append(all, t)
	}
	return all
}

// adopt sets the timers that have come from another shard, and returns them. It leaves out one that repeats for
// nobody in particular if the zone has its equal.
func (s *set) adopt(brought []zoneio.ScriptTimer) (adopted []*pending) {
	if len(brought) == 0 {
		return nil
	}
	own := map[key]bool{}
	for _, p := range s.byID {
		own[p.key()] = true
	}
	for _, one := range brought {
		switch t := timer(one); {
		case t.repeats() && !t.fromStart() && len(t.Entities) == 0 && own[t.key()]:
		case len(s.byID) >= 2*Max:
			message := fmt.Sprintf("the timer %q of a shard that has closed is lost, as this one has too many", t.Name)
			s.z.Handlers.Log.Fault(dispatch.Fault{File: "timers", Message: message})
		default:
			adopted = append(adopted, s.add(t))
		}
	}
	return adopted
}

// TakeOver sets the timers of a shard that closes. The zone has had its own "start". A chain from that which has
// yet to ring gives way to the one that comes, and any other stays.
func (r *Rules) TakeOver(brought []zoneio.ScriptTimer) {
	s, running, firstRound := r.set, map[string]bool{}, map[key]*pending{}
	var unrung []*pending
	for _, p := range s.where(func(p *pending) bool { return p.fromStart() && !p.Superseded }) {
		if len(p.Ancestors) == 0 {
			unrung = append(unrung, p)
		} else {
			running[p.Chain.Name] = true
		}
		if len(p.Ancestors) > 0 && !p.repeats() {
			firstRound[p.key()] = p
		}
	}
	for _, chain := range s.mergeChains(s.adopt(brought), unrung, 0) {
		if !running[chain[0].Chain.Name] {
			continue
		}
		for _, p := range chain {
			if !p.drivesChain() {
				s.supersede([]*pending{p})
				continue
			}
			s.remove(p)
			if own := firstRound[p.key()]; own != nil { // it has never rung, so it keeps the beat
				own.At = p.At
				s.z.Timers.Set(&own.entry, own.At)
			}
		}
	}
}
