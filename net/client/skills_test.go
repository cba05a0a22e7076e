package client

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

func TestAViewKnowsWhyASkillCannotBeCast(t *testing.T) {
	axes := func(count int64) []*proto.Goods { return []*proto.Goods{{Item: "axe", Count: count}} }
	v := View{Arrival: &proto.Arrival{Self: 1}}
	v.apply(time.Time{}, &proto.View{
		Time: 1000, Enters: []*proto.Entity{{Status: &proto.Status{Id: 1, Level: 1}}},
		Bag: &proto.Bag{Stacks: []*proto.Stack{{Item: "axe", Count: 2}, {Item: "axe", Count: 1, Worn: true}}},
		Skillbook: &proto.Skillbook{Skills: []*proto.Skill{
			{Kind: "high", Level: 2, Locked: true}, {Kind: "wise", Locked: true}, {Kind: "cooling"}, {Kind: "slow"},
			{Kind: "dear", Cost: 12}, {Kind: "two", Uses: axes(2)}, {Kind: "three", Uses: axes(3)},
		}},
		Vigour: &proto.Vigour{
			Mana: 10, MaxMana: 50, ManaPerSecond: 1, StunnedUntil: 1500,
			Cooldowns: []*proto.Spell{{Skill: "cooling", Until: 3000}},
		},
		Events: []*proto.Event{{What: &proto.Event_Activity{Activity: &proto.Activity{Actor: 1, Kind: "slow", Ends: 3000}}}},
	}, new(checks))
	for _, c := range []struct {
		skill string
		at    world.Time
		want  proto.Reason
	}{
		{"none", 2000, proto.Reason_UNKNOWN_SKILL}, {"high", 2000, proto.Reason_UNKNOWN_SKILL},
		{"wise", 2000, proto.Reason_STAT_TOO_LOW}, {"three", 2000, proto.Reason_NOT_ENOUGH},
		{"two", 1000, proto.Reason_STUNNED}, {"two", 1500, proto.Reason_NONE},
		{"cooling", 2000, proto.Reason_COOLDOWN}, {"cooling", 3000, proto.Reason_NONE},
		{"slow", 2000, proto.Reason_COOLDOWN}, {"slow", 3000, proto.Reason_NONE},
		{"dear", 2000, proto.Reason_NO_MANA}, {"dear", 3000, proto.Reason_NONE},
	} {
		if got := v.WhyNotCast(v.Skill(c.skill), c.at); got != c.want {
			t.Errorf("%s at %d: got %v, want %v", c.skill, c.at, got, c.want)
		}
	}
}

func TestAViewFollowsProjectilesUntilTheyEndOrExpire(t *testing.T) {
	var v View
	tell := func(p *proto.Projectile) {
		events := []*proto.Event{{What: &proto.Event_Projectile{Projectile: p}}}
		v.apply(time.Time{}, &proto.View{Time: p.Time, Events: events}, new(checks))
	}
	tell(&proto.Projectile{Id: 1, Time: 1000, Expires: 3000})
	tell(&proto.Projectile{Id: 2, Time: 1000, Expires: 3000, X: 100, Vx: 200})
	tell(&proto.Projectile{Id: 1, Time: 1200, Ended: true})
	flying := v.Projectiles(1500)
	if len(flying) != 1 || flying[0].Position(1500) != (world.Point{X: 200}) {
		t.Errorf("after 500 ms, got %v", flying)
	}
	if flying := v.Projectiles(3000); len(flying) != 0 {
		t.Errorf("after they have expired, got %v", flying)
	}
}
