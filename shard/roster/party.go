package roster

import (
	"slices"

	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// On each map a party has one shard: that of its first member who is there, or on the way
// there. Whoever comes to the map goes to that shard, however full it is. Whoever finds
// itself in another is a stray, and is asked to move until it has.

// bound returns the shard that p is in or is going to, or nil.
func (p *presence) bound() *seats {
	if p.passage != nil {
		return p.passage.to
	}
	return p.seat
}

// mates yields those of p's party who are in the world, the leader first, and p among them.
func (r *Roster) mates(p *presence) func(yield func(*presence) bool) {
	return func(yield func(*presence) bool) {
		_, members := r.society.Party(p.id)
		for _, m := range members {
			if mate := r.characters[m.ID]; mate != nil && mate.bound() != nil && !yield(mate) {
				return
			}
		}
	}
}

// anchor returns the shard of p's party on a public map, or nil, and who holds it. It leaves out one.
func (r *Roster) anchor(p *presence, area *content.Map, but world.CharacterID) (world.CharacterID, *seats) {
	_, members := r.society.Party(p.id)
	for _, m := range members {
		s := r.shardAbroad(m.ID)
		if mate := r.characters[m.ID]; mate != nil && mate.bound() != nil {
			s = mate.bound()
		}
		if m.ID != but && s != nil && s.area == area && r.takesMates(s) {
			return m.ID, s
		}
	}
	return 0, nil
}

func (r *Roster) takesMates(s *seats) bool {
	if s.far() {
		return r.reachable(s.node) && r.plan.Holder(s.area.Name, s.number) == s.node
	}
	return !s.draining
}

// seatFor returns the shard of a public map that p goes to, or nil if all are full.
func (r *Roster) seatFor(p *presence, area *content.Map, n need) *seats {
	if _, party := r.anchor(p, area, p.id); party != nil {
		return party
	}
	return r.vacancy(area, nil, n)
}

// regroup follows a character's joining or leaving a party.
func (r *Roster) regroup(m social.PartyChange) {
	r.rebind(m)
	if p := r.characters[m.Character]; p != nil && p.location != nil {
		// If this crosses with its departure, its admission says the same.
		party, _ := r.society.Party(p.id)
		r.order(p, zoneio.SetParty{Party: party}, nil)
		r.gather(p)
	}
}

// gather looks for strays in p's party, now that p has moved.
func (r *Roster) gather(p *presence) {
	for mate := range r.mates(p) {
		r.noteIfStray(mate)
	}
	r.noteIfStray(p) // who may be in a dungeon, and in no party
}

func (r *Roster) gatherAll() {
	var found []world.CharacterID
	for id, p := range r.characters {
		if r.strays(p) {
			found = append(found, id)
		}
	}
	slices.Sort(found)
	for _, id := range found {
		r.noteIfStray(r.characters[id])
	}
}

func (r *Roster) noteIfStray(p *presence) {
	if p.strayedAt == 0 && r.strays(p) {
		p.strayedAt, r.strayed = r.now, append(r.strayed, p)
		r.wake(r.now)
	}
}

// strays reports whether p is in a shard that is not its party's.
func (r *Roster) strays(p *presence) bool {
	s := p.bound()
	switch {
	case s == nil || s.draining || s.far():
		return false
	case s.area.Private:
		return s != p.guestOf && s.owner != r.ownerFor(p.id)
	}
	_, party := r.anchor(p, s.area, 0)
	return party != nil && party != s
}

// tendStrays asks them to move. In a public shard the dead and those in a fight may stay.
func (r *Roster) tendStrays() {
	strayed := r.strayed
	r.strayed = nil
	for _, p := range strayed {
		if !r.strays(p) {
			p.strayedAt = 0
			r.gather(p) // it may have come to lead, which makes strays of the rest
			continue
		}
		if r.strayed = append(r.strayed, p); !p.busy && r.now >= p.askedAt.Add(movePause) {
			trespasses := p.seat.area.Private
			p.askedAt = r.now
			r.order(p, zoneio.Evict{Closing: trespasses, Now: trespasses && r.now >= p.strayedAt.Add(r.config.FightGrace)}, nil)
		}
		r.wake(r.now.Add(movePause))
	}
}
