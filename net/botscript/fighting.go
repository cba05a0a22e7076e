package botscript

import (
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

// blowJitter allows for a blow that reaches an earlier point of its tick than the last one did.
const blowJitter = 20 * time.Millisecond

// mayFight reports whether an entity can be struck, and walked to.
func (c *call) mayFight(e *client.Entity) bool {
	return (c.view().IsPrey(e) || isCharacter(e)) && e.ID != c.inbox.slain &&
		c.view().Area.Grid.Connected(c.here(), c.controls.PlaceOf(e).Cell())
}

func attack(c *call) (any, reason) {
	t := target{call: c, name: proto.Kind_MOB.String(), kind: proto.Kind_MOB, fits: c.mayFight}
	if c.args.Has(1) {
		t = c.target(1, c.mayFight)
	}
	c.setTimeout(2, actionTimeout)
	for struck := false; ; {
		if struck && t.isSlain() {
			return true, done
		}
		if !t.fixed && !c.until(func() bool { return t.find() != nil }) {
			return nil, notInSight
		}
		if c.expired() {
			return nil, timedOut
		}
		why := t.strike()
		struck = struck || why == done
		if why == interrupted || why == notInSight && !t.fixed {
			c.await()
		} else if why != done && (!struck || !t.isSlain()) {
			return nil, why
		}
	}
}

// isSlain reports whether the entity that the bot last struck is dead. A crowd may leave a fatal blow untold.
func (t *target) isSlain() bool {
	c := t.call
	foe := c.inbox.foe
	e := c.view().Entity(foe)
	return t.arrival == c.inbox.arrivals && foe != 0 && (c.inbox.slain == foe || e != nil && !isAlive(e))
}

// strike gets in reach, strikes once, and waits until the weapon is ready again or the target is dead.
func (t *target) strike() reason {
	c := t.call
	if wait := c.nextBlow.Sub(c.controls.Now()); wait > 0 {
		c.pause(wait)
	}
	foe, why := t.reach(max(c.view().Reach, c.view().Private.GetReach()))
	if why != done {
		return why
	}
	c.inbox.foe = foe.ID
	c.nextBlow = c.controls.Now().Add(c.view().BlowCooldown() + blowJitter)
	why = retryOn(repeatable(c.do(client.Attack(foe.ID))), proto.Reason_COOLDOWN, proto.Reason_OUT_OF_RANGE,
		proto.Reason_NO_LINE_OF_SIGHT)
	if !t.fixed {
		why = retryOn(why, proto.Reason_TARGET_GONE, proto.Reason_IMMUNE)
	}
	for why == done && !t.isSlain() && c.controls.Now().Before(c.nextBlow) {
		c.wakeAt, c.alert = c.nextBlow, true
		c.args.Wait()
	}
	return why
}

func cast(c *call) (any, reason) {
	kind := c.args.Text(1, maxName)
	var t *target
	if c.args.Has(2) {
		t = new(c.target(2, func(e *client.Entity) bool { return e.Kind == proto.Kind_MOB || isCharacter(e) }))
	}
	c.setTimeout(3, actionTimeout)
	skills := c.view().Skillbook.GetSkills()
	at := slices.IndexFunc(skills, func(s *proto.Skill) bool { return strings.EqualFold(s.Kind, kind) })
	if at < 0 || skills[at].Level > c.view().Me().Level {
		return nil, refusal(proto.Reason_UNKNOWN_SKILL)
	}
	return true, c.persist(func() reason { return c.castOnce(skills[at], t) })
}

func (c *call) castOnce(skill *proto.Skill, t *target) reason {
	if !c.until(func() bool { return c.isReady(skill) }) {
		return timedOut
	}
	if t == nil {
		return retryOn(c.do(client.Cast(skill.Kind, 0)), proto.Reason_COOLDOWN, proto.Reason_NO_MANA)
	}
	reach := skill.Range
	if reach == 0 { // it centres on the caster
		reach = max(skill.Radius, nearRange)
	}
	e, why := t.reach(reach)
	if why != done {
		return why
	}
	return retryOn(c.do(client.Cast(skill.Kind, e.ID)), proto.Reason_COOLDOWN, proto.Reason_NO_MANA,
		proto.Reason_OUT_OF_RANGE, proto.Reason_NO_LINE_OF_SIGHT, proto.Reason_TARGET_GONE)
}

func (c *call) isReady(skill *proto.Skill) bool {
	view := c.view()
	now := view.Time(c.controls.Now())
	cooling := func(s *proto.Spell) bool { return s.Skill == skill.Kind && world.Time(s.Until) > now }
	return view.Mana(now) >= skill.Cost && !slices.ContainsFunc(view.Vigour.GetCooldowns(), cooling)
}
