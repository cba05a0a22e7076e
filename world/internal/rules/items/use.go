package items

import (
	"math"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

func (r *Rules) scripted(item *content.Item) bool {
	return r.z.Handlers.Names(event.Use{Item: item.Kind}.Topic())
}

func (r *Rules) usable(item *content.Item) bool {
	return item != nil && (item.Heals > 0 || r.scripted(item))
}

// mayUse reports whether a stack can be used where it is. One that is worn can if that does not use it up.
func mayUse(s saved.Stack, item *content.Item) bool { return !s.Worn || item.Durability > 0 }

func (r *Rules) use(by command.Request, c *proto.Command_Use) zone.Refusal {
	item := r.z.World.Item(c.Use)
	if !r.usable(item) {
		return zone.Refuse(proto.Reason_INVALID)
	}
	return r.useSlot(by.Actor, choose(by.Actor.Player.Bag, item, func(s saved.Stack) bool { return mayUse(s, item) }))
}

func (r *Rules) useInstance(by command.Request, c *proto.Command_UseInstance) zone.Refusal {
	return r.useSlot(by.Actor, by.Actor.Player.Bag.Find(saved.InstanceID(c.UseInstance)))
}

// useSlot uses an item for what it heals and what handlers make of it. That wears it if it has durability, and
// else uses it up.
func (r *Rules) useSlot(e *entity.Entity, at int) zone.Refusal {
	if at < 0 {
		return zone.Refuse(proto.Reason_NOT_ENOUGH)
	}
	s := e.Player.Bag.Stacks[at]
	item := r.z.World.Item(s.Item)
	if refused := r.checkUse(e, s, item); refused != zone.Accepted {
		return refused
	}
	use, refused := dispatch.Request(r.z.Handlers, event.Use{ID: e.ID, Item: s.Item, Instance: s.Instance.Identity()})
	if refused != zone.Accepted {
		return refused
	}
	r.startCooldown(e, item)
	if !use.Keep {
		r.spend(e, s, item)
	}
	if e.Alive() {
		r.stats.SetHealth(e, e.Health+int(min(math.Round(float64(item.Heals)*s.Instance.Worth()), content.MaxStat)))
	}
	return zone.Accepted
}

func (r *Rules) checkUse(e *entity.Entity, s saved.Stack, item *content.Item) zone.Refusal {
	if !r.usable(item) || !mayUse(s, item) {
		return zone.Refuse(proto.Reason_INVALID)
	}
	switch ready := r.readyAt(e, item); {
	case s.Instance.Broken(item):
		return zone.Refuse(proto.Reason_BROKEN)
	case ready != 0:
		return r.z.RefuseUntil(proto.Reason_COOLDOWN, ready)
	case e.Health >= e.Stats.Health && !r.scripted(item):
		return zone.Refuse(proto.Reason_NO_EFFECT)
	}
	return r.stats.Meets(e, &item.Requires)
}

// spend wears or uses up one item of a stack, unless a handler has taken it.
func (r *Rules) spend(e *entity.Entity, s saved.Stack, item *content.Item) {
	if item.Durability == 0 || s.Instance == nil {
		r.Exchange(e, []saved.Goods{{Item: s.Item, Count: 1, Instance: s.Instance}}, nil, "use")
	} else if at := e.Player.Bag.Find(s.Instance.ID); at >= 0 {
		r.Wear(e, at, 1)
		r.SetBag(e, e.Player.Bag) // so that the wear is saved with what the use has brought
	}
}

// readyAt returns when e can next use an item, or 0 if it can now.
func (r *Rules) readyAt(e *entity.Entity, item *content.Item) clock.Time {
	for _, c := range e.Player.ItemCooldowns {
		if c.Group == item.CooldownGroup && c.Until > r.z.Now {
			return c.Until
		}
	}
	return 0
}

func (r *Rules) startCooldown(e *entity.Entity, item *content.Item) {
	if item.Cooldown == 0 {
		return
	}
	over := func(c saved.ItemCooldown) bool { return c.Until <= r.z.Now }
	e.Player.ItemCooldowns = append(slices.DeleteFunc(slices.Clone(e.Player.ItemCooldowns), over),
		saved.ItemCooldown{Group: item.CooldownGroup, Until: r.z.Now.Add(item.Cooldown)})
	r.z.Saves.ThisStep(e)
	r.section.Flush(e)
}

// shortenCooldowns ends each no later than the longest that its group has in the world as it is now.
func (r *Rules) shortenCooldowns(e *entity.Entity) {
	var running []saved.ItemCooldown
	for _, c := range e.Player.ItemCooldowns {
		var longest time.Duration
		for _, item := range r.z.World.Items {
			if item.CooldownGroup == c.Group {
				longest = max(longest, item.Cooldown)
			}
		}
		c.Until = min(c.Until, r.z.Now.Add(longest))
		if c.Until > r.z.Now {
			running = append(running, c)
		}
	}
	e.Player.ItemCooldowns = running
}
