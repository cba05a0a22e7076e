package botscript

import (
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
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
		if why == cutShort || why == notInSight && !t.fixed {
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
