package gateway_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/worldtest"
)

// These are the races of servers whose network threads change entities. Here
// real clients provoke each one, and the outcome is exact.

// The goroutines that run before any test are a pool that gnet starts on import.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m, goleak.IgnoreCurrent()) }

const arena = `
-- world.toml --
[player]
pvp = true
protection = "0s"
health = 1000
min_damage = 7
max_damage = 7
regen = 3
sight = 4
-- mobs.toml --
[ogre]
health = 100
experience = 25
min_damage = 0
max_damage = 0
wander = 0
-- town --
....................
-- cave --
...
spawn 1,0 ogre 1`

var (
	toTown = &proto.Place{Map: "town"}
	toCave = &proto.Place{Map: "cave"}
)

func start(t *testing.T, edits ...func(*Config)) *Realm {
	return Start(t, worldtest.Sketch(t, arena), edits...)
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestRegenerationAndDamageInOneTickAddUp(t *testing.T) {
	realm := start(t)
	players := realm.Join(realm.Crowd(12, "c", "town", 0, 0)...)
	victim, first, rest := players[0], players[1], players[2:]
	const pulse = 2000
	realm.Until(func() bool { return realm.Now()%pulse == 0 })
	first.Queue(client.Attack(victim.View.Self))
	realm.Tick()
	victim.Until(func() bool { return victim.View.Me().Health == 993 })

	realm.Until(func() bool { return realm.Now().Add(Tick)%pulse == 0 })
	Each(rest, func(p *Player) { p.Queue(client.Attack(victim.View.Self)) })
	realm.Tick()
	victim.Until(func() bool { return victim.View.Me().Health != 993 })
	equal(t, "health", victim.View.Me().Health, uint32(993-10*7+3))
}

func TestFiftyAttackersGiveOneDeathAndOneReward(t *testing.T) {
	realm := start(t)
	players := realm.Join(realm.Crowd(50, "c", "cave", 0, 0)...)
	ogre := players[0].Find("ogre").ID
	Each(players, func(p *Player) { p.Queue(client.Attack(ogre)) })
	realm.Tick()

	answers, experience := map[proto.Reason]int{}, uint64(0)
	for _, p := range players {
		answers[p.Refusals()[0]]++
		experience += p.View.Private.Experience
		damage, deaths := uint32(0), 0
		for _, e := range p.Events {
			damage += e.GetHit().Damage
			if e.GetHit().Fatal {
				deaths++
			}
		}
		if damage != 100 || deaths != 1 {
			t.Errorf("a client saw %d damage and %d deaths; want 100 and 1", damage, deaths)
		}
	}
	equal(t, "answers", answers, map[proto.Reason]int{proto.Reason_NONE: 15, proto.Reason_TARGET_GONE: 35})
	equal(t, "experience", experience, uint64(25))
}

func TestABlowAtATargetRemovedEarlierInTheTickIsRefused(t *testing.T) {
	realm := start(t, func(c *Config) { c.Size.Capacity = 20 })
	players := realm.Join(realm.Crowd(16, "c", "cave", 0, 0)...)
	ogre := players[0].Find("ogre").ID
	Each(players[:14], func(p *Player) { p.Queue(client.Attack(ogre)) })
	realm.Tick()

	killer, late := players[14], players[15]
	killer.Queue(client.Attack(ogre))
	late.Queue(client.Attack(ogre))
	realm.Tick()
	equal(t, "the killer's answers", killer.Refusals(), []proto.Reason{proto.Reason_NONE})

	// The id of one who has left does not come to mean whoever has its slot next.
	gone := killer.View.Self
	realm.While(func() { killer.Ask(client.Leave()) })
	realm.Join(realm.Character("heir", "cave", 0, 0))
	late.Queue(client.Attack(gone))
	realm.Tick()
	equal(t, "the late answers", late.Refusals(), []proto.Reason{proto.Reason_TARGET_GONE, proto.Reason_TARGET_GONE})
	equal(t, "the heir's health", late.Find("heir").Health, uint32(1000))
}

// Every client checks each view: nothing unknown changes, and nothing enters twice.
func TestEntitiesEnterAndLeaveWhileViewsAreBuilt(t *testing.T) {
	realm := start(t)
	watchers := realm.Join(realm.Crowd(5, "w", "town", 0, 0)...)
	visitors := realm.Join(realm.Crowd(30, "v", "town", 19, 0)...)
	const rounds = 10
	realm.While(func() {
		Each(visitors, func(p *Player) {
			for range rounds {
				teleport(realm, p, toTown)
				realm.Must(p.Do(realm.Ctx, client.Steer(1, 0)))
				teleport(realm, p, toCave)
				p.Ask(client.Leave())
				p.Ask(client.Enter(uint64(p.ID)))
			}
		})
		realm.Must(watchers[0].Do(realm.Ctx, client.Say("done")))
	})
	for _, w := range watchers[1:] {
		entered, note := map[string]int{}, w.OnMessage
		w.OnMessage = func(m *proto.ServerMessage) {
			note(m)
			for _, e := range m.GetView().GetEnters() {
				entered[e.Name]++
			}
		}
		w.Until(func() bool { return len(w.Events) > 0 })
		for i := range visitors {
			equal(t, "the visits of one visitor", entered[fmt.Sprint("v", i)], rounds)
		}
		equal(t, "entities left in sight", len(w.View.Entities), len(watchers))
	}
}

// teleport needs a realm that is ticking.
func teleport(realm *Realm, p *Player, to *proto.Place) {
	epoch := p.View.Epoch
	realm.Must(p.Do(realm.Ctx, client.Teleport(to)))
	p.Until(func() bool { return p.View.Epoch > epoch && p.View.Me() != nil })
}
