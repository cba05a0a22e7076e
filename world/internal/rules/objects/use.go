package objects

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/activity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// ledgerCause is that of what uses take and give.
const ledgerCause = "object"

func (r *Rules) interact(by command.Request, c *proto.Command_Interact) zone.Refusal {
	e, id := by.Actor, entity.ID(c.Interact)
	target, refused := r.inReach(e, id)
	if refused != zone.Accepted {
		return refused
	}
	use, refused := r.choose(e, target)
	if refused != zone.Accepted {
		return refused
	}
	_, refused = dispatch.Request(r.z.Handlers, event.BeforeInteract(r.eventOf(e, target, use)))
	switch {
	case refused != zone.Accepted:
		return refused
	case !e.Alive():
		return zone.Refuse(proto.Reason_DEAD)
	}
	refused = r.activities.Begin(e, activity.Activity{
		Sort: proto.Activity_USING, Kind: target.Object.Kind, Target: id, Lasts: use.Time, Seq: by.Seq,
		Finish: func(e *entity.Entity) zone.Refusal { return r.finish(e, id, use) },
	})
	if refused == zone.Accepted {
		r.z.Movement.Face(e, target.Position.Minus(e.Position))
	}
	return refused
}

func (r *Rules) inReach(e *entity.Entity, id entity.ID) (*entity.Entity, zone.Refusal) {
	target := r.z.Seen(e, id)
	switch {
	case target == nil || target.Object == nil:
		return nil, zone.Refuse(proto.Reason_TARGET_GONE)
	case !r.Reaches(e, target):
		return nil, zone.Refuse(proto.Reason_OUT_OF_RANGE)
	}
	return target, zone.Accepted
}

// choose returns the first use that e can make of an object. With none it refuses as the first for its state does.
func (r *Rules) choose(e, target *entity.Entity) (*content.ObjectUse, zone.Refusal) {
	first, state := zone.Accepted, r.StateOf(target, e)
	for i := range target.Object.Uses {
		use := &target.Object.Uses[i]
		if use.From != state {
			continue
		}
		refused := r.check(e, target, use)
		if refused == zone.Accepted {
			return use, r.checkBag(e, use)
		}
		first = cmp.Or(first, refused)
	}
	return nil, cmp.Or(first, zone.Refuse(proto.Reason_NOT_USABLE))
}

// check returns what keeps e from a use.
func (r *Rules) check(e, target *entity.Entity, use *content.ObjectUse) zone.Refusal {
	o, bag := r.objects.Of(target), e.Player.Bag
	lacks := func(share content.Share) bool { return bag.Count(share.Item) < int64(share.Count) }
	noTool := zone.Accepted
	if use.Needs != "" {
		noTool = r.items.HasTool(e, use.Needs)
	}
	switch reserved := target.Object.States[use.From].Reserved && o.user != 0; {
	case target.Object.Personal() && e.Player.Edition > r.z.World.Edition():
		return zone.Refuse(proto.Reason_BUSY) // its state may be under a name that this node has yet to load
	case r.StateOf(target, e) != use.From:
		return zone.Refuse(proto.Reason_NOT_USABLE)
	case reserved && o.user != e.Player.ID:
		return zone.Refuse(proto.Reason_RESERVED)
	case noTool != zone.Accepted:
		return noTool
	case slices.ContainsFunc(use.Takes, lacks):
		return zone.Refuse(proto.Reason_NOT_ENOUGH)
	case !r.hasRoomFor(e, o.Placement, use.To):
		return zone.Refuse(proto.Reason_FULL)
	}
	return r.stats.Meets(e, &use.Requires)
}

// checkBag tries the exchange with the least that a use gives, and takes it back. So nobody waits for what cannot fit.
func (r *Rules) checkBag(e *entity.Entity, use *content.ObjectUse) zone.Refusal {
	var least []saved.Goods
	for _, drop := range use.Gives {
		if drop.Chance == 1 {
			least = append(least, saved.Goods{Item: drop.Item, Count: int64(drop.Count)})
		}
	}
	mark := r.z.Undo.Begin()
	defer r.z.Undo.Rollback(mark)
	return r.items.Exchange(r.z.Entities.Of(e.Body), saved.KitGoods(use.Takes), least, ledgerCause)
}

// finish checks all again, so of two who have begun the same use only the first makes it.
func (r *Rules) finish(e *entity.Entity, id entity.ID, use *content.ObjectUse) zone.Refusal {
	target, refused := r.inReach(e, id)
	if refused == zone.Accepted {
		refused = r.check(e, target, use)
	}
	if refused != zone.Accepted {
		return refused
	}
	_, refused = dispatch.RequestAfter(r.z.Handlers, func(*event.Interact) zone.Refusal {
		return r.apply(r.z.Entities.Of(e.Body), r.z.Entities.Of(target.Body), use)
	}, r.eventOf(e, target, use))
	if refused == zone.Accepted && !target.Gone && e.Alive() {
		r.z.On.Visited.Publish(zone.Visit{Visitor: e, Host: target})
	}
	return refused
}

func (r *Rules) apply(e, target *entity.Entity, use *content.ObjectUse) zone.Refusal {
	var yield []saved.Goods
	for _, d := range use.Gives {
		if r.z.Random.Float64() < d.Chance {
			count := d.Count + r.z.Random.IntN(max(d.Max-d.Count, 0)+1)
			yield = append(yield, saved.Goods{Item: d.Item, Count: int64(count)})
		}
	}
	if refused := r.items.Exchange(e, saved.KitGoods(use.Takes), yield, ledgerCause); refused != zone.Accepted {
		return refused
	}
	if use.Needs != "" {
		r.items.WearTool(e, use.Needs, 1) // unless the use has taken it too
	}
	if use.Experience > 0 {
		r.stats.Reward(e, use.Experience)
	}
	if use.To != use.From {
		r.SetState(target, e, use.To) // check has found room for it
	}
	return zone.Accepted
}

func (r *Rules) eventOf(e, target *entity.Entity, use *content.ObjectUse) event.Interact {
	return event.Interact{
		ID: e.ID, Object: target.ID, Kind: target.Object.Kind, Action: use.Action, From: use.From, To: use.To,
		Properties: event.PropertiesOf(r.PlacementOf(target).Properties),
	}
}
