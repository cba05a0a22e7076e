package world

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/world/content"
)

// corpse is not an entity, and takes 48 bytes, because a realm may have tens of
// thousands that do nothing.
type corpse struct {
	owner    CharacterID
	name     string
	position Point
	at       Time // when its removal is next tried
	number   uint32
	place    int32 // in the agenda
}

func (c *corpse) due() (Time, uint64) { return c.at, uint64(c.owner) }
func (c *corpse) slot() *int32        { return &c.place }

func (c *corpse) public(area *content.Map) Corpse {
	return Corpse{c.owner, c.name, int(c.number), c.position, c.at, area.Origin}
}

// pin is what keeps a corpse that is in use.
type pin struct {
	claimed   bool // its ghost is on its way, or in line
	outdated  bool // its death is over
	delayed   bool
	heldUntil Time // by a hook
	deadline  Time // 0 until its removal is first tried
}

// corpses is those of one zone, which holds at most one of each character.
type corpses struct {
	byOwner map[CharacterID]*corpse
	pins    map[CharacterID]pin // only those that are not zero
	due     agenda[*corpse]
	version uint64 // rises whenever one comes or goes
}

func (s *corpses) setPin(owner CharacterID, p pin) {
	if p == (pin{}) {
		delete(s.pins, owner)
	} else {
		s.pins[owner] = p
	}
}

func (s *corpses) tryAt(c *corpse, at Time) {
	c.at = at
	s.due.file(c)
}

// Corpses lists the zone's corpses, by owner. It is safe after a step has panicked.
func (z *Zone) Corpses() (all []Corpse) {
	for _, owner := range slices.Sorted(maps.Keys(z.corpses.byOwner)) {
		all = append(all, z.corpses.byOwner[owner].public(z.area))
	}
	return all
}

func (z *Zone) lay(of Corpse, claimed bool, cause string) {
	s := &z.corpses
	if old := s.byOwner[of.Owner]; old != nil && int(old.number) > of.Number {
		return // it has been overtaken on its way from another shard
	} else if old != nil {
		z.evictCorpse(old, "outdated")
	} else if s.byOwner == nil {
		s.byOwner, s.pins = map[CharacterID]*corpse{}, map[CharacterID]pin{}
	}
	c := &corpse{owner: of.Owner, name: of.Name, number: uint32(of.Number)}
	c.position = of.Position.Rebased(of.Origin, z.area.Origin)
	b := &z.interest.buckets[z.interest.bucketAt(c.position)]
	s.byOwner[c.owner], b.corpses = c, append(b.corpses, c)
	s.tryAt(c, of.Expires)
	s.version++
	z.noteOf(c.owner, c.name, Incident{Metric: CorpseCreated, Detail: cause})

	p := pin{claimed: claimed}
	if until := z.heldUntil(c, Hooks.CorpseCreated); until > z.now {
		p.heldUntil = until
	}
	s.setPin(c.owner, p)
}

func (z *Zone) claim(owner CharacterID, claimed bool) {
	s := &z.corpses
	if c, p := s.byOwner[owner], s.pins[owner]; c != nil && !p.outdated {
		p.claimed = claimed
		if s.setPin(owner, p); p.delayed {
			s.tryAt(c, z.now)
		}
	}
}

// bury has a character's corpse removed as soon as nothing holds it, if it is here and is
// not of a later death than the one with this number.
func (z *Zone) bury(owner CharacterID, number int) {
	s := &z.corpses
	if c, p := s.byOwner[owner], s.pins[owner]; c != nil && int(c.number) <= number {
		p.claimed, p.outdated = false, true
		s.setPin(owner, p)
		s.tryAt(c, z.now)
	}
}

func (z *Zone) expireCorpses() {
	for z.corpses.due.next() <= z.now {
		z.tryRemoving(z.corpses.due[0])
	}
}

// tryRemoving removes a corpse that is due, unless safe tracking keeps it.
func (z *Zone) tryRemoving(c *corpse) {
	s := &z.corpses
	p := s.pins[c.owner]
	if p.deadline == 0 {
		p.deadline = z.now.Add(z.config.Death.PinTimeout)
	}
	safe := z.config.Death.SafeTracking && z.now < p.deadline
	if !safe || !p.claimed && p.heldUntil <= z.now {
		p.heldUntil = z.heldUntil(c, Hooks.BeforeCorpseRemoval)
	}
	until, cause := min(p.heldUntil, p.deadline), "hook"
	if p.claimed {
		until, cause = p.deadline, "revival"
	}
	if safe && until > z.now {
		if !p.delayed {
			z.noteOf(c.owner, c.name, Incident{Metric: CorpseDelayed, Detail: cause})
		}
		p.delayed = true
		s.setPin(c.owner, p)
		s.tryAt(c, until)
		return
	}
	if cause = "expired"; p.outdated {
		cause = "outdated"
	}
	z.removeCorpse(c, cause)
	z.report(c.owner, CorpseGone{int(c.number)})
}

func (z *Zone) exhume() {
	cause := "moved"
	if z.area.Private {
		cause = "closed"
	}
	for s := &z.corpses; len(s.due) > 0; {
		c := s.due[0]
		moved := c.public(z.area)
		if s.pins[c.owner].deadline != 0 {
			moved.Expires = z.now
		}
		z.evictCorpse(c, cause)
		z.report(c.owner, Exhumed{moved})
	}
}

// evictCorpse removes a corpse that no hold can keep.
func (z *Zone) evictCorpse(c *corpse, cause string) {
	z.heldUntil(c, Hooks.BeforeCorpseRemoval)
	z.removeCorpse(c, cause)
}

func (z *Zone) removeCorpse(c *corpse, cause string) {
	s, b := &z.corpses, &z.interest.buckets[z.interest.bucketAt(c.position)]
	at := slices.Index(b.corpses, c)
	b.corpses = slices.Delete(b.corpses, at, at+1)
	delete(s.byOwner, c.owner)
	delete(s.pins, c.owner)
	s.due.cancel(c)
	s.version++
	z.noteOf(c.owner, c.name, Incident{Metric: CorpseRemoved, Detail: cause})
}
