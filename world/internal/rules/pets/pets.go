// Package pets is the mobs that belong to characters. A pet is part of its owner's save, so it follows through
// handoffs, logouts and crashes. It is an entity only while its owner is here and alive.
package pets

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/effects"
	"github.com/tickhold/tickhold/world/internal/rules/mobs"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/rules/threat"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// Rules is the pets in one zone.
type Rules struct {
	z       *rules.Zone
	stats   *stats.Rules
	combat  *combat.Rules
	threat  *threat.Rules
	mobs    *mobs.Rules
	effects *effects.Rules
	// out has the entity of each of a character's saved pets, or 0 for one that is put away.
	out     *entity.Component[[]entity.ID]
	staying *entity.Component[bool]
}

// New adds pets to a zone.
func New(
	z *rules.Zone, stats *stats.Rules, fights *combat.Rules, threat *threat.Rules, mobs *mobs.Rules,
	effects *effects.Rules,
) *Rules {
	r := &Rules{
		z: z, stats: stats, combat: fights, threat: threat, mobs: mobs, effects: effects,
		out: entity.NewComponent[[]entity.ID](z.Entities), staying: entity.NewComponent[bool](z.Entities),
	}
	command.Handle(z.Commands, r.order, command.WhileAlive)
	mobs.PetThinks.Subscribe(r.think)
	mobs.PetLost.Subscribe(r.comeBack)
	fights.Attacked.Subscribe(r.joinFight)
	z.On.Arrived.Subscribe(func(a zone.Arrival) { r.bringOut(a.Entity) })
	z.On.Saving.Subscribe(r.note)
	z.On.Leaving.Subscribe(r.leave)
	z.On.LifeChanged.Subscribe(r.followLife)
	z.On.Reloading.Subscribe(func(*content.World) { r.forOwners(r.putAway) })
	z.On.Reloaded.Subscribe(func(*content.World) { r.forOwners(r.bringOut) })
	return r
}

func (r *Rules) forOwners(do func(*entity.Entity)) {
	for _, id := range r.z.Characters {
		do(r.z.Entities.Get(id))
	}
}

func (r *Rules) idsOf(owner *entity.Entity) []entity.ID {
	if ids := r.out.Find(owner.Body); ids != nil {
		return *ids
	}
	return nil
}

// Of returns those of a character's pets that are out.
func (r *Rules) Of(owner *entity.Entity) (pets []*entity.Entity) {
	for _, id := range r.idsOf(owner) {
		if pet := r.z.Entities.Get(id); pet != nil {
			pets = append(pets, pet)
		}
	}
	return pets
}

// Tame replaces a living mob with a pet of the same kind, which has a name unless that is "". One from a spawn
// area respawns.
func (r *Rules) Tame(owner, mob *entity.Entity, name string) (*entity.Entity, zone.Refusal) {
	switch {
	case mob.Owner != 0:
		return nil, zone.Refuse(proto.Reason_RESERVED)
	case len(r.Of(owner)) >= r.z.World.Player.Pets:
		return nil, zone.Refuse(proto.Reason_TOO_MANY_PETS)
	}
	kept := saved.Pet{
		Mob: mob.Mob.Kind, Name: name, Health: mob.Health, Look: mob.Look, Shown: mob.Shown,
		Modifiers: r.stats.Modifiers(mob),
	}
	r.mobs.Dismiss(mob)
	pet := r.add(owner, kept, mob)
	owner.Player.Pets = append(slices.Clone(owner.Player.Pets), kept)
	*r.out.Of(owner) = append(slices.Clone(r.idsOf(owner)), pet.ID)
	r.z.Saves.ThisStep(owner)
	return pet, zone.Accepted
}

// add makes the entity of a pet, where another stands.
func (r *Rules) add(owner *entity.Entity, kept saved.Pet, beside *entity.Entity) *entity.Entity {
	pet := r.mobs.AddPet(r.z.World.Mobs[kept.Mob], owner, beside.Position)
	pet.Name, pet.Look, pet.Shown = cmp.Or(kept.Name, pet.Name), kept.Look, kept.Shown
	r.stats.SetModifiers(pet, kept.Modifiers)
	r.effects.Restore(pet, kept.Buffs)
	r.stats.SetHealth(pet, max(kept.Health, 1))
	return pet
}

// bringOut makes entities of a living character's pets. One whose kind the world lacks stays in the save.
func (r *Rules) bringOut(owner *entity.Entity) {
	if !owner.Alive() || len(owner.Player.Pets) == 0 || len(r.idsOf(owner)) > 0 {
		return
	}
	ids := make([]entity.ID, len(owner.Player.Pets))
	for i, kept := range owner.Player.Pets {
		if r.z.World.Mobs[kept.Mob] != nil {
			ids[i] = r.add(owner, kept, owner).ID
		}
	}
	*r.out.Of(owner) = ids
}

// putAway leaves a character's pets only in its save.
func (r *Rules) putAway(owner *entity.Entity) {
	if len(r.idsOf(owner)) == 0 {
		return
	}
	r.note(owner)
	pets := r.Of(owner)
	*r.out.Of(owner) = nil
	for _, pet := range pets {
		r.mobs.Dismiss(pet)
	}
}

// note brings the pets in a character's save up to date.
func (r *Rules) note(owner *entity.Entity) {
	for i, id := range r.idsOf(owner) {
		if i == 0 {
			owner.Player.Pets = slices.Clone(owner.Player.Pets)
		}
		if pet, kept := r.z.Entities.Get(id), &owner.Player.Pets[i]; pet != nil {
			kept.Health, kept.Look, kept.Shown, kept.Modifiers = pet.Health, pet.Look, pet.Shown, r.stats.Modifiers(pet)
			kept.Buffs = r.effects.Saved(pet)
		}
	}
}

// lose takes a pet from its owner's save, unless it is only being put away.
func (r *Rules) lose(pet *entity.Entity) {
	owner := r.z.Master(pet)
	if at := slices.Index(r.idsOf(owner), pet.ID); at >= 0 {
		owner.Player.Pets = slices.Delete(slices.Clone(owner.Player.Pets), at, at+1)
		*r.out.Of(owner) = slices.Delete(slices.Clone(r.idsOf(owner)), at, at+1)
		r.z.Saves.ThisStep(owner)
	}
}

func (r *Rules) leave(e *entity.Entity) {
	if e.Player != nil {
		r.putAway(e)
	} else if e.Owner != 0 {
		r.lose(e)
	}
}

func (r *Rules) followLife(e *entity.Entity) {
	if e.Player != nil && e.Alive() {
		r.bringOut(e)
	} else {
		r.leave(e)
	}
}
