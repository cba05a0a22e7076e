package sim

import (
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

// tinkerer drives a bot that plays, and now and then tries at random what no scenario does: classes, objects,
// crafting, containers, instances, pets and aimed skills. It does not mind being refused.
type tinkerer struct {
	*sim
	controls *bot.Controls
}

func (t *tinkerer) Connected(c *bot.Controls) { t.controls = c }

// Observe counts what has really happened.
func (t *tinkerer) Observe(m *proto.ServerMessage) bool {
	view := m.GetView()
	count := func(happened bool, name string) {
		if happened {
			t.tally[name]++
		}
	}
	count(len(view.GetSheet().GetClasses()) > 0, "sheets with a class")
	count(view.GetBarriers() != nil, "changes of doors")
	for _, e := range view.GetEnters() {
		count(e.Appearance.GetOwner() != 0, "pets seen")
	}
	for _, a := range view.GetAppearances() {
		count(a.Stunned || a.Rooted, "stuns and roots seen")
		count(a.State != "", "changes of objects seen")
	}
	for _, e := range view.GetEvents() {
		count(e.GetProjectile() != nil, "projectiles seen")
		count(e.GetPush() != nil, "pushes seen")
		count(e.GetActivity().GetInterrupted(), "interruptions")
	}
	return false
}

func (t *tinkerer) Think() time.Duration {
	if t.chance(0.4) {
		return t.controls.Play(bot.Play)
	}
	view := t.controls.View()
	choose := pick(t.sim, t.chooseClass, t.useObject, t.useObject, t.craft, t.moveItem, t.cast, t.cast, t.orderPet)
	if command := choose(view); command != nil {
		t.controls.Do(command)
	}
	return pick(t.sim, 50*time.Millisecond, 300*time.Millisecond)
}

// anyOf returns a random element, or the zero value if there is none.
func anyOf[T any](s *sim, from []T) (one T) {
	if len(from) > 0 {
		one = pick(s, from...)
	}
	return one
}

func (t *tinkerer) chooseClass(view *client.View) *proto.Command {
	class := anyOf(t.sim, view.Sheet.GetOffers())
	if class == nil {
		return nil
	}
	return &proto.Command{Action: &proto.Command_ChooseClass{ChooseClass: class.Kind}}
}

func (t *tinkerer) useObject(*client.View) *proto.Command {
	object := t.controls.Nearest(func(e *client.Entity) bool { return e.Kind == proto.Kind_OBJECT && t.chance(0.7) })
	switch {
	case object == nil:
		return nil
	case t.controls.Reaches(object, 2*proto.UnitsPerCell):
		return client.Interact(object.ID)
	}
	return client.Walk(t.controls.PlaceOf(object).Cell())
}

func (t *tinkerer) craft(view *client.View) *proto.Command {
	return client.Craft(anyOf(t.sim, view.Recipes).GetKind(), pick[uint32](t.sim, 1, 1, 2))
}

func (t *tinkerer) moveItem(view *client.View) *proto.Command {
	goodsOf := func(stack *proto.Stack) *proto.Goods {
		if stack.GetInstance() != "" {
			return client.Instance(stack.Instance)
		}
		return client.Goods(stack.GetItem(), 1)
	}
	container := anyOf(t.sim, slices.Sorted(maps.Keys(view.Containers)))
	carried := anyOf(t.sim, view.Bag.GetStacks())
	return pick(t.sim,
		client.Deposit(container, goodsOf(carried)),
		client.Withdraw(container, goodsOf(anyOf(t.sim, view.Containers[container].GetStacks()))),
		client.EquipInstance(carried.GetInstance()), client.DropInstance(carried.GetInstance()))
}

func (t *tinkerer) nearestMob() uint64 {
	if mob := t.controls.Nearest(t.controls.View().IsPrey); mob != nil {
		return mob.ID
	}
	return 0
}

func (t *tinkerer) cast(view *client.View) *proto.Command {
	skill := anyOf(t.sim, view.Skillbook.GetSkills())
	if skill.GetProjectileSpeed() > 0 && t.chance(0.5) {
		return client.CastToward(skill.Kind, world.Point{X: pick[int32](t.sim, -1, 1), Y: pick[int32](t.sim, -1, 0, 1)})
	}
	return client.Cast(skill.GetKind(), t.nearestMob())
}

func (t *tinkerer) orderPet(*client.View) *proto.Command {
	order := &proto.PetOrder{
		Order:  pick(t.sim, proto.PetOrder_FOLLOW, proto.PetOrder_STAY, proto.PetOrder_ATTACK),
		Target: t.nearestMob(),
	}
	return &proto.Command{Action: &proto.Command_OrderPet{OrderPet: order}}
}
