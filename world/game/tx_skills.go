package game

import (
	"cmp"
	"fmt"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/skills"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// Payment says whether a cast is the caster's own.
type Payment bool

const (
	// Paid has a character know the skill and pay for it, and anyone wait for its cooldown.
	Paid Payment = false
	// Free asks none of that, as for a scroll.
	Free Payment = true
)

func (r *Registry) skillNamed(typed string) (*content.Skill, error) {
	w := r.z.World
	if s := w.Skill(content.Key(typed)); s != nil {
		return s, nil
	}
	return nil, unknown("skill", content.Key(typed), w.Skills, func(s *content.Skill) string { return s.Kind })
}

// actWithSkill is act for an action that names a skill.
func (r *Registry) actWithSkill(
	id ID, suits func(*entity.Entity) bool, skill string,
) (*entity.Entity, *content.Skill, error) {
	s, mistake := r.skillNamed(skill)
	e, err := r.act(id, suits, 0)
	return e, s, cmp.Or(mistake, err)
}

// Knows reports whether a character has a skill, and meets its requirements.
func (tx *Tx) Knows(id ID, skill string) (bool, error) {
	r := tx.open()
	s, err := r.skillNamed(skill)
	e := r.read(id)
	return err == nil && e != nil && isCharacter(e) && r.features.Skills.Knows(e, s) == zone.Accepted, err
}

// Learn teaches a character a skill. It refuses one who knows it, or does not meet its requirements.
func (tx *Tx) Learn(id ID, skill string) error {
	r := tx.open()
	e, s, err := r.actWithSkill(id, isCharacter, skill)
	if err != nil {
		return err
	}
	return errorOf(r.features.Skills.Learn(e, s))
}

// Forget takes a skill from a character until [Tx.Learn] gives it back, even one that comes with a level or a class.
func (tx *Tx) Forget(id ID, skill string) error {
	r := tx.open()
	e, s, err := r.actWithSkill(id, isCharacter, skill)
	if err != nil {
		return err
	}
	return errorOf(r.features.Skills.Forget(e, s))
}

// Cast has a character or a mob use a skill, or begin to, by the rules of a client's command. With no target it is
// cast on the caster's own. A mob knows every skill, and needs no mana or items.
func (tx *Tx) Cast(id ID, skill string, target ID, payment Payment) error {
	r := tx.open()
	e, s, err := r.actWithSkill(id, isFighter, skill)
	if err != nil {
		return err
	}
	cast := skills.Cast{Skill: s, Free: payment == Free}
	if other := r.read(target); other != nil {
		cast.Target = other.ID
	} else if target != 0 {
		return ErrGone
	}
	return errorOf(r.features.Skills.Cast(e, cast))
}

// CastAt is [Tx.Cast] for a projectile that is aimed at a cell of the map.
func (tx *Tx) CastAt(id ID, skill string, x, y int, payment Payment) error {
	r := tx.open()
	e, s, err := r.actWithSkill(id, isFighter, skill)
	cell := r.z.Map.Cell(x, y)
	switch {
	case err != nil:
		return err
	case !s.Flies():
		return fmt.Errorf("the skill %q is not a projectile, so it needs a target and not a cell", s.Kind)
	case r.z.Map.Grid.Inside(cell) != cell:
		return Refusal(proto.Reason_OUT_OF_RANGE)
	}
	cast := skills.Cast{Skill: s, Toward: geom.Centre(cell).Minus(e.Position), Aimed: true, Free: payment == Free}
	if cast.Toward == (geom.Point{}) { // the caster stands on that very spot
		cast.Toward.X = 1
	}
	return errorOf(r.features.Skills.Cast(e, cast))
}

// AddMana gives a character mana, or with a negative amount takes some, as far as it goes.
func (tx *Tx) AddMana(id ID, amount int) error {
	e, err := tx.open().act(id, isCharacter, max(amount, -amount))
	if err == nil {
		tx.registry.features.Skills.AddMana(e, amount)
	}
	return err
}
