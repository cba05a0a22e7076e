package client

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

// CastToward returns the command to send a skill's projectile in a direction.
func CastToward(skill string, direction world.Point) *proto.Command {
	cast := &proto.Cast{Skill: skill, DirectionX: direction.X, DirectionY: direction.Y}
	return &proto.Command{Action: &proto.Command_Cast{Cast: cast}}
}

// Skill returns the entry of the skillbook for a kind, or nil.
func (v *View) Skill(kind string) *proto.Skill {
	for _, s := range v.Skillbook.GetSkills() {
		if s.Kind == kind {
			return s
		}
	}
	return nil
}

// WhyNotCast returns the refusal that a cast of a skill would get at a realm time whatever its target, or NONE.
// The skill may be nil.
func (v *View) WhyNotCast(s *proto.Skill, at world.Time) proto.Reason {
	cooling := func(c *proto.Spell) bool { return c.Skill == s.Kind && world.Time(c.Until) > at }
	switch me := v.Me(); {
	case s == nil || me == nil || s.Level > me.Level:
		return proto.Reason_UNKNOWN_SKILL
	case world.Time(v.Vigour.GetStunnedUntil()) > at:
		return proto.Reason_STUNNED
	case s.Locked:
		return proto.Reason_STAT_TOO_LOW
	case v.Casting(at) == s.Kind, slices.ContainsFunc(v.Vigour.GetCooldowns(), cooling):
		return proto.Reason_COOLDOWN
	case s.Cost > v.Mana(at):
		return proto.Reason_NO_MANA
	case slices.ContainsFunc(s.Uses, v.lacks):
		return proto.Reason_NOT_ENOUGH
	}
	return proto.Reason_NONE
}

func (v *View) lacks(goods *proto.Goods) bool {
	if goods.Item == "gold" {
		return int64(v.Bag.GetGold()) < goods.Count
	}
	left := goods.Count
	for _, stack := range v.Bag.GetStacks() {
		if stack.Item == goods.Item && !stack.Worn {
			left -= int64(stack.Count)
		}
	}
	return left > 0
}

// Casting returns the skill that the character is in the middle of at a realm time, or "". A step would interrupt it.
func (v *View) Casting(at world.Time) string {
	if a := v.Activity; a != nil && a.Sort == proto.Activity_CASTING && world.Time(a.Ends) > at {
		return a.Kind
	}
	return ""
}

// Held reports whether e is stunned or rooted. A hold or a push has stopped it, and it does not go on by itself.
func (e *Entity) Held() bool { return e.Appearance.GetStunned() || e.Appearance.GetRooted() }

// HeldUntil returns the realm time from which the character can move again, or 0 if nothing holds it.
func (v *View) HeldUntil() world.Time {
	return world.Time(max(v.Vigour.GetStunnedUntil(), v.Vigour.GetRootedUntil()))
}

// Projectile is one that has been launched in sight.
type Projectile struct{ *proto.Projectile }

// Position returns where p is at a realm time, if it hits nothing.
func (p Projectile) Position(at world.Time) world.Point {
	flown := max(min(at, world.Time(p.Expires))-world.Time(p.Time), 0)
	return world.Point{X: p.X, Y: p.Y}.After(world.Point{X: p.Vx, Y: p.Vy}, flown)
}

// Projectiles returns those that are in the air at a realm time.
func (v *View) Projectiles(at world.Time) []Projectile {
	return slices.DeleteFunc(slices.Clone(v.projectiles), func(p Projectile) bool { return world.Time(p.Expires) <= at })
}

// noteProjectile also drops those whose end was out of sight.
func (v *View) noteProjectile(event *proto.Projectile) {
	v.projectiles = slices.DeleteFunc(v.projectiles, func(p Projectile) bool {
		return p.Id == event.Id || world.Time(p.Expires) <= v.time
	})
	if !event.Ended {
		v.projectiles = append(v.projectiles, Projectile{event})
	}
}
