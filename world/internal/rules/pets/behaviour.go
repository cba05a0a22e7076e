package pets

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// heel is how near, in cells, a pet keeps to its owner.
const heel = 2.5

// think has a pet fight whoever it has most reason to, and otherwise follow its owner.
func (r *Rules) think(pet *entity.Entity) {
	z, owner, staying := r.z, r.z.Master(pet), *r.staying.Of(pet)
	if !z.Sees(owner.Body, pet.Body) {
		r.comeBack(pet)
		return
	}
	prey := r.threat.Choose(pet, func(other *entity.Entity) bool {
		return r.combat.MayAttack(pet, other) == zone.Accepted && z.Sees(owner.Body, other.Body) &&
			(!staying || r.combat.Reaches(pet, other))
	})
	if prey != nil {
		r.mobs.Pursue(pet, prey)
		return
	}
	r.combat.SetTarget(pet, nil)
	r.threat.Clear(pet)
	switch goal := owner.Position.Cell(); {
	case staying || pet.Position.Within(heel, owner.Position):
		z.Movement.Halt(pet)
	case pet.Held() || z.Movement.Paths.WalksTo(pet, goal):
	default:
		if refused := z.Movement.Paths.Walk(pet, goal, 0); refused != zone.Accepted {
			r.comeBack(pet)
		}
	}
}

// comeBack puts a pet that is lost or far behind beside its owner.
func (r *Rules) comeBack(pet *entity.Entity) {
	r.mobs.LetGo(pet)
	*r.staying.Of(pet) = false
	r.z.Movement.Put(pet, r.z.Master(pet).Position)
}

// joinFight sets the pets of each side on the other. A pet's fight is its owner's, who cannot log out of it.
func (r *Rules) joinFight(a combat.Attack) {
	for _, sides := range [...][2]*entity.Entity{{a.Attacker, a.Target}, {a.Target, a.Attacker}} {
		own, other := sides[0], sides[1]
		if master := r.z.Master(own); master != own {
			r.combat.Fight(master)
		}
		for _, pet := range r.Of(own) {
			r.threat.Add(pet, other, 0)
		}
	}
}

func (r *Rules) order(by command.Request, c *proto.Command_OrderPet) zone.Refusal {
	order, pets := c.OrderPet, r.Of(by.Actor)
	if order.GetPet() != 0 || order.GetOrder() == proto.PetOrder_DISMISS {
		pets = slices.DeleteFunc(pets, func(pet *entity.Entity) bool { return pet.ID != entity.ID(order.GetPet()) })
	}
	if len(pets) == 0 {
		return zone.Refuse(proto.Reason_TARGET_GONE)
	}
	switch order.GetOrder() {
	case proto.PetOrder_ATTACK:
		return r.setOn(by.Actor, pets, entity.ID(order.GetTarget()))
	case proto.PetOrder_DISMISS:
		r.mobs.Dismiss(pets[0])
	case proto.PetOrder_FOLLOW, proto.PetOrder_STAY:
		for _, pet := range pets {
			r.mobs.LetGo(pet)
			*r.staying.Of(pet) = order.GetOrder() == proto.PetOrder_STAY
		}
	default:
		return zone.Refuse(proto.Reason_INVALID)
	}
	return zone.Accepted
}

func (r *Rules) setOn(owner *entity.Entity, pets []*entity.Entity, id entity.ID) zone.Refusal {
	prey := r.z.Seen(owner, id)
	if prey == nil || !prey.Alive() {
		return zone.Refuse(proto.Reason_TARGET_GONE)
	}
	if refused := r.combat.MayAttack(owner, prey); refused != zone.Accepted {
		return refused
	}
	for _, pet := range pets {
		*r.staying.Of(pet) = false
		r.threat.Taunt(pet, prey)
		r.combat.SetTarget(pet, prey)
	}
	return zone.Accepted
}
