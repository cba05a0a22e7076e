package timers

import (
	"slices"

	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// A game repeats a timer by setting it again in its own handler, and sets the first in "start"
// or "enter". Those events come again after a reload or a drain, while the old timer is still set.
// So each timer knows where it comes from, and one that is set anew takes the place of its old
// self. A timer that any other handler has set to ring once is never touched.

// maxAncestors bounds the names that a [zoneio.Lineage] keeps.
const maxAncestors = 16

func (t *timer) repeats() bool   { return slices.Contains(t.Ancestors, t.Name) }
func (t *timer) fromStart() bool { return t.Chain != nil && t.Chain.Character == 0 }

// drivesChain reports whether t keeps its chain going, and is not a mere offshoot of it.
func (t *timer) drivesChain() bool {
	if t.Chain == nil || t.Superseded {
		return false
	}
	return t.restartsChain() || t.repeats() && t.character() == 0
}

// restartsChain reports whether t is the timer to which its chain keeps coming back. That is the
// first if the chain has ever come back to it, and otherwise may be any that repeats.
func (t *timer) restartsChain() bool { return t.Name == t.Chain.Name || t.repeats() && !t.Looped }

// character returns the first that t's data names, or 0.
func (t *timer) character() saved.CharacterID {
	for _, n := range t.Entities {
		if n.Character != 0 {
			return n.Character
		}
	}
	return 0
}

// addToChain gives a new timer its lineage, sets it, and returns its id.
func (s *set) addToChain(t timer, cause *cause) int64 {
	begins := cause != nil && cause.rung == nil
	if begins {
		t.Chain = &zoneio.Chain{Character: cause.character, Name: t.Name, Data: t.Data, Wait: t.Wait}
	} else if cause != nil {
		t.descendFrom(cause.rung)
	}
	old := s.replaceable[t.key()]
	if old == nil && t.fromStart() {
		old = s.replaceable[key{name: t.Name, data: t.Data}]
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

func (t *timer) descendFrom(parent *timer) {
	t.Lineage = parent.Lineage
	if !parent.repeats() && len(t.Ancestors) < maxAncestors {
		t.Ancestors = append(slices.Clip(t.Ancestors), parent.Name)
	}
	t.Looped = t.Looped || t.Chain != nil && t.Name == t.Chain.Name
}

// mergeChains has each chain that has just been begun go on from an older one of its name, if
// there is one. It returns the chains among older that are left, each as its timers.
func (s *set) mergeChains(older, begun []*pending, of saved.CharacterID) (left [][]*pending) {
	gone := func(p *pending) bool { return s.byID[p.ID] != p }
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
	byData := func(c *zoneio.Chain) key { return key{name: c.Name, data: c.Data} }
	byName := func(c *zoneio.Chain) key { return key{name: c.Name} }
	for _, keyOf := range []func(*zoneio.Chain) key{byData, byName} {
		candidates := map[key][]int{}
		for i, chain := range left {
			candidates[keyOf(chain[0].Chain)] = append(candidates[keyOf(chain[0].Chain)], i)
		}
		begun = slices.DeleteFunc(begun, func(p *pending) bool {
			k := keyOf(p.Chain)
			if gone(p) || len(candidates[k]) == 0 {
				return false
			}
			s.continueChain(left[candidates[k][0]], p)
			left[candidates[k][0]], candidates[k] = nil, candidates[k][1:]
			return true
		})
		left = slices.DeleteFunc(left, func(chain []*pending) bool { return chain == nil })
	}
	return left
}

// continueChain makes one of an old chain and the first timer of a new one.
func (s *set) continueChain(old []*pending, first *pending) {
	same := slices.IndexFunc(old, func(p *pending) bool { return p.Name == first.Name })
	comesRound := func(p *pending) bool {
		return p.Looped && p.repeats() && s.z.Handlers.Handles(event.Timer{Name: p.Name}.Topic())
	}
	switch {
	case same >= 0:
		s.remove(old[same])
		s.remove(first)
		s.add(old[same].renewedBy(&first.timer))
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
func (t *timer) renewedBy(first *timer) timer {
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
		at := slices.IndexFunc(first.Entities, func(own zoneio.NamedEntity) bool { return own.ID == n.ID })
		if at >= 0 {
			next.Entities[i] = first.Entities[at]
		}
	}
	return next
}

func (s *set) supersede(chain []*pending) {
	for _, p := range chain {
		p.Superseded = true
		s.index(p)
	}
}
