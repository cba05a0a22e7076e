package effects

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/saved"
)

// A harmful buff or a hold is saved with what is left of it, and goes on from there wherever its bearer next arrives.
// So it makes no difference how the bearer has left, or for how long.

// Saved returns e's buffs and holds as a save has them.
func (r *Rules) Saved(e *entity.Entity) (spells []saved.Spell) {
	for _, b := range r.Buffs(e) {
		spell := b.Spell
		spell.Caster, spell.CasterName = b.Source.character, b.Source.name
		if r.Harmful(spell) {
			spell.LeftMS = int64(b.Until - min(r.z.Now, b.due-1)) // a pulse that is due in this step is still to come
		}
		spells = append(spells, spell)
	}
	return spells
}

// Restore gives an entity that has just been made the buffs and holds of its save.
func (r *Rules) Restore(e *entity.Entity, spells []saved.Spell) {
	for _, spell := range spells {
		if spell.LeftMS > 0 {
			spell.Until, spell.LeftMS = r.z.Now+clock.Time(spell.LeftMS), 0
		}
		if spell.Hold != "" || r.z.World.Skill(spell.Skill) != nil {
			r.add(e, Buff{Spell: spell, Source: Source{character: spell.Caster, name: spell.CasterName}})
		}
	}
}
