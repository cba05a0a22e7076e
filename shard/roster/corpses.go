package roster

import (
	"math"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// The roster knows which shard holds each character's current corpse. It routes
// ghosts there, keeps that shard open, and passes on what concerns the corpse.
// Nothing depends on finding it: a ghost revives by its own record.

// hearOfCorpse acts on news of a corpse, and reports whether it was that.
func (r *Roster) hearOfCorpse(m Report) bool {
	grave := r.graves[m.Character]
	current := grave != nil && grave.id == m.Shard
	switch news := m.News.(type) {
	case zoneio.CorpsePlaced:
		if !current {
			r.bury(m.Character, anyDeath)
			r.track(m.Character, r.characters[m.Character].location)
		}
		r.clearIfDraining(r.graves[m.Character])
	case zoneio.CorpseGone:
		if current && r.config.Node != 0 { // a survey may have laid it again, just as it went
			r.bury(m.Character, news.Number)
		} else if current {
			r.forget(m.Character)
		}
	case zoneio.CorpseTaken:
		if current {
			r.forget(m.Character)
			r.relay(news.Corpse, grave, 0)
		}
	case zoneio.Revived:
		if r.endDeath(m.Character, news.Number); grave == nil && len(r.peers) > 0 {
			r.next.Revived = append(r.next.Revived, revival{m.Character, news.Number})
		}
	default:
		return false
	}
	return true
}

func (r *Roster) restore(ghosts []world.Character) {
	for i := range ghosts {
		c := new(ghosts[i])
		c.FollowMaps(r.config.World)
		area := r.config.World.Map(c.Death.Map)
		if area != nil && !area.Private && r.holds(area, c.Death.Shard) && r.graves[c.ID] == nil && !r.isOver(c) && area.Grid.Free(c.Death.Position.Cell()) {
			r.lay(c.Corpse(), r.restingPlace(c.ID, area, c.Death.Shard))
		}
	}
}

func (r *Roster) lay(corpse world.Corpse, in *seats) {
	p := r.characters[corpse.Owner]
	_, abroad := r.abroad[corpse.Owner]
	r.track(corpse.Owner, in)
	r.tellGrave(corpse.Owner, zoneio.PlaceCorpse{Corpse: corpse, Claimed: abroad || p != nil && p.route != nil})
}

const anyDeath = math.MaxInt

func (r *Roster) bury(owner world.CharacterID, death int) {
	r.tellGrave(owner, zoneio.RemoveCorpse{Number: death})
	r.forget(owner)
}

func (r *Roster) tellGrave(owner world.CharacterID, order zoneio.Order) {
	if grave := r.graves[owner]; grave != nil {
		r.emit(Post{grave.id, shard.Order{Character: owner, Order: order}})
	}
}

func (r *Roster) track(owner world.CharacterID, in *seats) {
	r.graves[owner] = in
	in.corpses++
}

func (r *Roster) forget(owner world.CharacterID) {
	if grave := r.graves[owner]; grave != nil {
		delete(r.graves, owner)
		grave.corpses--
		r.planClosing(grave)
	}
}

func (r *Roster) clearIfDraining(s *seats) {
	if s.draining && s.corpses > 0 {
		r.emit(Post{s.id, shard.Order{Order: zoneio.TakeCorpses{}}})
	}
}

// deathShard returns where a character goes that is on its way to the map where
// it died, in the shard with this number.
func (r *Roster) deathShard(id world.CharacterID, area *content.Map, number int) *seats {
	if grave := r.graves[id]; grave != nil && grave.area == area {
		number = grave.number
	}
	if !r.holds(area, number) {
		s, _ := r.farShard(area, number)
		return s
	}
	return r.serving(area, number)
}

// restingPlace returns the shard for a corpse that has none: the one that its ghost has
// reached first, or else the one that serves for this number.
func (r *Roster) restingPlace(owner world.CharacterID, area *content.Map, number int) *seats {
	if p := r.characters[owner]; p != nil && p.location != nil && p.location.area == area && !p.location.draining {
		number = p.location.number
	}
	return r.serving(area, number)
}

// serving returns the shard of a map that has this number, or if that is closed
// or closing, the one that takes over its corpses. The node must hold some.
func (r *Roster) serving(area *content.Map, number int) *seats {
	if s := r.numbered(area, number); s != nil && !s.draining {
		return s
	}
	for _, s := range r.maps[area.Index].shards {
		if !s.draining {
			return s
		}
	}
	return r.open(area)
}
