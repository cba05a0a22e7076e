package game

import (
	"fmt"

	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Tame replaces a living mob with a pet of the same kind, and returns the pet. With the name "" that keeps its own.
// It refuses another's pet, and a character that has as many as the world allows. [Tx.Remove] takes a pet away.
func (tx *Tx) Tame(character, mob ID, name string) (ID, error) {
	r := tx.open()
	e, err := r.act(mob, isLivingMob, 0)
	owner := r.find(character, func(e *entity.Entity) bool { return isCharacter(e) && e.Alive() })
	switch {
	case len(name) > MaxName || name != zoneio.OneLine(name):
		return 0, fmt.Errorf("a pet's name is one line of at most %d bytes", MaxName)
	case err != nil:
		return 0, err
	case owner == nil:
		return 0, ErrGone
	}
	if err := tx.checkPost(name != ""); err != nil {
		return 0, err
	}
	pet, refused := r.features.Pets.Tame(owner, e, name)
	if pet == nil {
		return 0, errorOf(refused)
	}
	return r.features.Timers.Alias(pet.ID), nil
}

// Pets lists those of a character's pets that are with it.
func (tx *Tx) Pets(character ID) (ids []ID) {
	r := tx.open()
	if owner := r.read(character); owner != nil {
		for _, pet := range r.features.Pets.Of(owner) {
			ids = append(ids, r.features.Timers.Alias(pet.ID))
		}
	}
	return ids
}

// Threaten adds to the threat that a mob feels from a character or another mob, and returns the total. The amount
// may be negative, and with 0 it only reads. A positive one starts a fight.
func (tx *Tx) Threaten(mob, who ID, amount int) (int, error) {
	r := tx.open()
	e, err := r.act(mob, isLivingMob, max(amount, -amount))
	other := r.find(who, isFighter)
	switch {
	case err != nil:
		return 0, err
	case other == nil:
		return 0, ErrGone
	case amount > 0:
		if err := errorOf(r.features.Combat.MayAttack(other, e)); err != nil {
			return 0, err
		}
		r.features.Combat.Attacked.Publish(combat.Attack{Attacker: other, Target: e})
	}
	if amount > 0 || r.features.Threat.Of(e, other) > 0 {
		r.features.Threat.Add(e, other, float64(amount))
	}
	return int(r.features.Threat.Of(e, other)), nil
}
