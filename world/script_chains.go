package world

import (
	"slices"

	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/zoneio"
)

// A script repeats a timer by setting it again in its own handler, and sets the first in "start"
// or "enter". Those events come again after a reload or a drain, while the old timer is still set.
// So each timer knows where it comes from, and one that is set anew takes the place of its old
// self. A timer that any other handler has set to ring once is never touched.

// maxAncestors bounds the names that a [Lineage] keeps.
const maxAncestors = 16

func (t *ScriptTimer) repeats() bool   { return slices.Contains(t.Ancestors, t.Name) }
func (t *ScriptTimer) fromStart() bool { return t.Chain != nil && t.Chain.Character == 0 }

// drivesChain reports whether t keeps its chain going, and is not a mere offshoot of it.
func (t *ScriptTimer) drivesChain() bool {
	if t.Chain == nil || t.Superseded {
		return false
	}
	return t.restartsChain() || t.repeats() && t.character() == 0
}

// restartsChain reports whether t is the timer to which its chain keeps coming back. That is the
// first if the chain has ever come back to it, and otherwise may be any that repeats.
func (t *ScriptTimer) restartsChain() bool { return t.Name == t.Chain.Name || t.repeats() && !t.Looped }

// character returns the first that t's data names, or 0.
func (t *ScriptTimer) character() CharacterID {
	for _, n := range t.Entities {
		if n.Character != 0 {
			return n.Character
		}
	}
	return 0
}

// timerCause is an event whose handlers set timers that need a lineage.
type timerCause struct {
	// These two are for the event "timer".
	rung    *ScriptTimer
	aliases aliases

	// The rest is for "start" and "enter". older is the timers from before the event, and
	// begun those that its handlers have set.
	character    CharacterID
	older, begun []*pendingTimer
}

// timerKey is what two timers share if they are equal.
type timerKey struct {
	name, chain string
	data        script.JSON
}

func (t *ScriptTimer) key() timerKey {
	if t.fromStart() {
		return timerKey{t.Name, t.Chain.Name, t.Data}
	}
	return timerKey{t.Name, "", t.Data}
}

// index lists p as replaceable if a script that has lost its variables may set it a second time.
func (s *scriptTimers) index(p *pendingTimer) {
	foreign := slices.ContainsFunc(p.Entities, func(n NamedEntity) bool { return n.Foreign })
	if !foreign && (p.fromStart() && p.Superseded || !p.fromStart() && p.Survivor && p.repeats()) {
		s.replaceable[p.key()] = p
	}
}

// restart marks every timer as a survivor, as the scripts begin again with no variables.
func (s *scriptTimers) restart() {
	for _, p := range s.all() {
		p.Survivor = true
		s.index(p)
	}
}

// beginEvent comes before the handlers of an event, whose cause may be nil.
func (s *scriptTimers) beginEvent(cause *timerCause) {
	s.cause = cause
	if cause != nil && cause.rung == nil && cause.character == 0 {
		cause.older = s.all()
	}
}

// endEvent comes after them.
func (s *scriptTimers) endEvent(program *script.Program) {
	if c := s.cause; c != nil && len(c.older) > 0 {
		s.mergeChains(c.older, c.begun, c.character, program)
	}
	s.cause = nil
}

// set gives a new timer its lineage, sets it, and returns its id.
func (s *scriptTimers) set(t ScriptTimer) int64 {
	cause := s.cause
	begins := cause != nil && cause.rung == nil
	if begins {
		t.Chain = &Chain{Character: cause.character, Name: t.Name, Data: t.Data, Wait: t.Wait}
	} else if cause != nil {
		t.descendFrom(cause.rung)
	}
	old := s.replaceable[t.key()]
	if old == nil && t.fromStart() {
		old = s.replaceable[timerKey{name: t.Name, data: t.Data}]
	}
	if old != nil && t.Chain != nil && !t.Superseded && (!t.Survivor || old.Superseded) {
		t.At, begins = old.At, false
		s.remove(old)
	}
	p := s.add(t)
	if p.Chain != nil && p.Chain.ID == 0 {
		p.Chain.ID = p.ID
	}
	if begins {
		cause.begun = append(cause.begun, p)
	} else if p.Superseded && p.restartsChain() {
		s.remove(p)
	}
	return p.ID
}

func (t *ScriptTimer) descendFrom(parent *ScriptTimer) {
	t.Lineage = parent.Lineage
	if !parent.repeats() && len(t.Ancestors) < maxAncestors {
		t.Ancestors = append(slices.Clip(t.Ancestors), parent.Name)
	}
	t.Looped = t.Looped || t.Chain != nil && t.Name == t.Chain.Name
}

// mergeChains has each chain that has just been begun go on from an older one of its name, if
// there is one. It returns the chains among older that are left, each as its timers.
func (s *scriptTimers) mergeChains(
	older, begun []*pendingTimer, of CharacterID, program *script.Program,
) (left [][]*pendingTimer) {
	gone := func(p *pendingTimer) bool { return s.byID[p.ID] != p }
	at := map[int64]int{}
	for _, p := range older {
		if gone(p) || p.Chain == nil || p.Chain.Character != of || p.Superseded {
			continue
		}
		if _, known := at[p.Chain.ID]; !known {
			at[p.Chain.ID], left = len(left), append(left, nil)
		}
		left[at[p.Chain.ID]] = append(left[at[p.Chain.ID]], p)
	}
	// Where several chains have one name, those with the same data belong together.
	byData := func(c *Chain) timerKey { return timerKey{name: c.Name, data: c.Data} }
	byName := func(c *Chain) timerKey { return timerKey{name: c.Name} }
	for _, key := range []func(*Chain) timerKey{byData, byName} {
		candidates := map[timerKey][]int{}
		for i, chain := range left {
			candidates[key(chain[0].Chain)] = append(candidates[key(chain[0].Chain)], i)
		}
		begun = slices.DeleteFunc(begun, func(p *pendingTimer) bool {
			k := key(p.Chain)
			if gone(p) || len(candidates[k]) == 0 {
				return false
			}
			s.continueChain(left[candidates[k][0]], p, program)
			left[candidates[k][0]], candidates[k] = nil, candidates[k][1:]
			return true
		})
		left = slices.DeleteFunc(left, func(chain []*pendingTimer) bool { return chain == nil })
	}
	return left
}

// continueChain makes one of an old chain and the first timer of a new one.
func (s *scriptTimers) continueChain(old []*pendingTimer, first *pendingTimer, program *script.Program) {
	same := slices.IndexFunc(old, func(p *pendingTimer) bool { return p.Name == first.Name })
	comesRound := func(p *pendingTimer) bool { return p.Looped && p.repeats() && program.Handles(script.Timer, p.Name) }
	switch {
	case same >= 0:
		s.remove(old[same])
		s.remove(first)
		s.add(old[same].renewedBy(&first.ScriptTimer))
		for _, p := range old {
			p.Chain = first.Chain
		}
	case slices.ContainsFunc(old, comesRound): // such as "night", which will set "day"
		s.remove(first)
	default:
		s.supersede(old)
	}
}

// renewedBy returns the timer that stands for t and its new self. It rings when t would have,
// with t's data, except where the script now begins the chain in another way.
func (t *ScriptTimer) renewedBy(first *ScriptTimer) ScriptTimer {
	next := *t
	next.ID, next.Chain = first.ID, first.Chain
	if t.Wait == t.Chain.Wait {
		next.At, next.Wait = t.At-t.Wait+first.Wait, first.Wait
	}
	if first.Data != t.Chain.Data {
		next.Data, next.Entities = first.Data, first.Entities
		return next
	}
	next.Entities = slices.Clone(t.Entities)
	for i, n := range next.Entities {
		if at := slices.IndexFunc(first.Entities, func(own NamedEntity) bool { return own.ID == n.ID }); at >= 0 {
			next.Entities[i] = first.Entities[at]
		}
	}
	return next
}

func (s *scriptTimers) supersede(chain []*pendingTimer) {
	for _, p := range chain {
		p.Superseded = true
		s.index(p)
	}
}

// inherit takes over the timers of a shard that closes. The zone has had its own "start".
// A chain from that which has yet to ring gives way to the one that comes, and any other stays.
func (s *scriptTimers) inherit(z *Zone, timers []zoneio.ScriptTimer) {
	running := map[string]bool{}
	var unrung []*pendingTimer
	firstRound := map[timerKey]*pendingTimer{}
	for _, p := range s.where(func(p *pendingTimer) bool { return p.fromStart() && !p.Superseded }) {
		if len(p.Ancestors) == 0 {
			unrung = append(unrung, p)
		} else {
			running[p.Chain.Name] = true
		}
		if len(p.Ancestors) > 0 && !p.repeats() {
			firstRound[p.key()] = p
		}
	}
	for _, chain := range s.mergeChains(s.adopt(z, timers), unrung, 0, z.world.Scripts) {
		if !running[chain[0].Chain.Name] {
			continue
		}
		for _, p := range chain {
			if !p.drivesChain() {
				s.supersede([]*pendingTimer{p})
				continue
			}
			s.remove(p)
			if own := firstRound[p.key()]; own != nil { // it has never rung, so it keeps the beat
				own.At = p.At
				s.agenda.set(&own.entry, own.At)
			}
		}
	}
}

// follows reports whether t goes with a character that a drain moves.
func (t *ScriptTimer) follows(id CharacterID) bool {
	if t.fromStart() && t.drivesChain() {
		return false
	}
	if named := t.character(); named != 0 {
		return named == id
	}
	return t.Chain != nil && t.Chain.Character == id
}

// takeAlong takes out the timers that follow a character.
func (s *scriptTimers) takeAlong(id CharacterID) []zoneio.ScriptTimer {
	timers := s.export(func(p *pendingTimer) bool { return p.follows(id) })
	for i := range timers {
		timers[i].Superseded = timers[i].Superseded || (*ScriptTimer)(&timers[i]).fromStart() // its chain goes another way
	}
	return timers
}
