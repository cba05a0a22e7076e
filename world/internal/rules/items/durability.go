package items

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// Wear takes durability from what is in a slot of e's bag, if that has any. A fragile item may go, and later slots
// then move up.
func (r *Rules) Wear(e *entity.Entity, at, points int) {
	s := e.Player.Bag.Stacks[at]
	item := r.z.World.Item(s.Item)
	if item == nil || s.Instance == nil || s.Instance.Durability(item) == 0 {
		return
	}
	worn := *s.Instance
	worn.Wear = min(worn.Wear+points, item.Durability)
	if worn.Broken(item) {
		r.SetInstance(e, at, &worn)
		return
	}
	// Like a wound, wear comes with every blow and is saved a little later.
	s.Instance = &worn
	e.Player.Bag = e.Player.Bag.Replaced(at, s)
	r.z.Saves.Soon(e)
	r.details.Resend(e)
}

func (r *Rules) broke(e *entity.Entity, at int, item *content.Item) {
	instance := e.Player.Bag.Stacks[at].Instance
	r.z.Views.Notice(e, "Your "+instance.Title(item)+" has broken.")
	dispatch.Notify(r.z.Handlers, event.Break{ID: e.ID, Item: item.Kind, Instance: instance.ID})
	if item.Fragile {
		r.Destroy(e, at, "break")
	}
}

// findTool returns the slot of an item of a kind that is not broken, and prefers one that is worn.
func (r *Rules) findTool(e *entity.Entity, kind string) (at int, _ zone.Refusal) {
	stacks, item := e.Player.Bag.Stacks, r.z.World.Item(kind)
	at, reason := -1, proto.Reason_MISSING_ITEM
	for i, s := range slices.Backward(stacks) {
		switch {
		case s.Item != kind || item == nil:
		case s.Instance.Broken(item):
			reason = proto.Reason_BROKEN
		case at < 0 || !stacks[at].Worn:
			at = i
		}
	}
	if at < 0 {
		return at, zone.Refuse(reason)
	}
	return at, zone.Accepted
}

// HasTool refuses unless e has an item of a kind, worn or not, that is not broken.
func (r *Rules) HasTool(e *entity.Entity, kind string) zone.Refusal {
	_, refused := r.findTool(e, kind)
	return refused
}

// ToolLasts is [Rules.HasTool] for so many uses. It refuses if the item would break before the last.
func (r *Rules) ToolLasts(e *entity.Entity, kind string, uses int) zone.Refusal {
	at, refused := r.findTool(e, kind)
	if refused != zone.Accepted {
		return refused
	}
	if item := r.z.World.Item(kind); item.Durability > 0 && e.Player.Bag.Stacks[at].Instance.Durability(item) < uses {
		return zone.Refuse(proto.Reason_BROKEN)
	}
	return zone.Accepted
}

// WearTool takes durability from the item that [Rules.HasTool] finds, and refuses as that does.
func (r *Rules) WearTool(e *entity.Entity, kind string, points int) zone.Refusal {
	at, refused := r.findTool(e, kind)
	if refused == zone.Accepted {
		r.Wear(e, at, points)
	}
	return refused
}

// Works reports whether an item that e wears does anything: it is not broken, and e has its ammo.
func Works(e *entity.Entity, s saved.Stack, item *content.Item) bool {
	return !s.Instance.Broken(item) && (item.Ammo == "" || e.Player.Bag.Count(item.Ammo) > 0)
}
