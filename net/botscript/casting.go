package botscript

import (
	"strings"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
)

func cast(c *call) (any, reason) {
	kind := strings.ToLower(c.args.Text(1, maxName))
	var t *target
	if c.args.Has(2) {
		friendly := c.view().Skill(kind).GetFriendly()
		t = new(c.target(2, func(e *client.Entity) bool {
			return isCharacter(e) || c.view().IsPrey(e) || friendly && e.Kind == proto.Kind_MOB
		}))
	}
	c.setTimeout(3, actionTimeout)
	return true, c.persist(func() reason { return c.castOnce(kind, t) })
}

func (c *call) castOnce(kind string, t *target) reason {
	skill, why := c.awaitSkill(kind)
	if why != done {
		return why
	}
	if t == nil {
		return c.performCast(client.Cast(kind, 0))
	}
	reach := skill.Range
	if reach == 0 { // it centres on the caster
		reach = max(skill.Radius, nearRange)
	}
	e, why := t.reach(reach)
	if why != done {
		return why
	}
	return retryOn(c.performCast(client.Cast(kind, e.ID)),
		proto.Reason_OUT_OF_RANGE, proto.Reason_NO_LINE_OF_SIGHT, proto.Reason_TARGET_GONE)
}

func castAt(c *call) (any, reason) {
	kind := strings.ToLower(c.args.Text(1, maxName))
	x, y := c.args.Whole(2, -maxAim, maxAim), c.args.Whole(3, -maxAim, maxAim)
	c.setTimeout(4, actionTimeout)
	return true, c.persist(func() reason {
		if _, why := c.awaitSkill(kind); why != done {
			return why
		}
		origin := c.view().Area.Origin
		mark := geom.Centre(nav.Cell{X: int32(x) - origin.X, Y: int32(y) - origin.Y})
		return c.performCast(client.CastToward(kind, mark.Minus(c.controls.PlaceOf(c.view().Me()))))
	})
}

// maxAim is the furthest cell whose position fits in the protocol's numbers.
const maxAim = 1 << 29 / proto.UnitsPerCell

// passesByItself has the refusals of a cast that only mean waiting.
var passesByItself = []proto.Reason{proto.Reason_COOLDOWN, proto.Reason_NO_MANA, proto.Reason_STUNNED}

func (c *call) performCast(command *proto.Command) reason {
	return retryOn(c.perform(command), passesByItself...)
}

// awaitSkill waits until the bot can cast a skill, unless waiting would not help.
func (c *call) awaitSkill(kind string) (skill *proto.Skill, why reason) {
	settled := c.until(func() bool {
		view := c.view()
		skill = view.Skill(kind)
		why = retryOn(refusal(view.WhyNotCast(skill, view.Time(c.controls.Now()))), passesByItself...)
		return why != cutShort
	})
	if !settled {
		return nil, timedOut
	}
	return skill, why
}
