package effects

import (
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Source is who has caused something that outlasts the moment, such as a poison or a projectile. It has what decides
// sides and credit, as that one may be gone by then. The zero value is nobody.
type Source struct {
	entity entity.ID
	// For a pet, the rest are its owner's.
	character saved.CharacterID
	name      string
	party     zoneio.PartyID
	faction   *content.Faction
	mob       *content.Mob
}

// SourceOf returns e as a source. It may be nil.
func (r *Rules) SourceOf(e *entity.Entity) Source {
	if e == nil {
		return Source{}
	}
	master := r.z.Master(e)
	s := Source{entity: e.ID, name: master.Name, faction: master.Faction, mob: master.Mob}
	if p := master.Player; p != nil {
		s.character, s.party = p.ID, p.Party
	}
	return s
}

// Resolve returns a source's entity, which may be dead or have come back under another id, or nil for nobody.
// For one who is not here it returns a stand-in: a dead entity with the id 0, which is only for reading.
func (r *Rules) Resolve(s Source) *entity.Entity {
	if e := r.z.Entities.Get(s.entity); e != nil {
		return e
	}
	if e := r.z.Character(s.character); e != nil || s.name == "" {
		return e
	}
	standIn := &entity.Entity{Body: &entity.Body{Life: saved.Dead, Gone: true}, Name: s.name, Mob: s.mob}
	standIn.Faction = s.faction
	if s.character != 0 {
		standIn.Player = &entity.Player{Party: s.party, Character: saved.Character{ID: s.character, Name: s.name}}
	}
	return standIn
}
