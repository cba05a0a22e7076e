package shard_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

const chapel = `
-- world.toml --
[player]
regen = 50
[death]
repeat_waits = ["30s"]
repeat_window = "1s"
-- town --
..
warp 1,0 cave 0,0
graveyard 0,0
-- cave --
..`

func mortals(t testing.TB, sketch string, bots int, edit func(*rig.Config)) (*rig.Realm, []*rig.Client) {
	realm := rig.New(t, worldtest.Sketch(t, sketch), roster.Size{Count: 1, Max: 1, Capacity: max(bots, 1)})
	config := realm.Config()
	edit(&config)
	realm.Restart(config)
	var clients []*rig.Client
	for i := range bots {
		cave := nav.Place{Map: realm.World.Map("cave").Index, Cell: nav.Cell{X: 1}}
		c := saved.NewCharacter(realm.World, fmt.Sprint("b", i), cave)
		c.Bot = true
		clients = append(clients, realm.Login(realm.Create(c)))
	}
	realm.Tick()
	return realm, clients
}

func withCorpses(c *rig.Config) { c.Death.PreventCorpses = false }

// all has every client send a command, and lets time pass.
func all(realm *rig.Realm, clients []*rig.Client, command zoneio.Command, wait time.Duration) {
	for _, c := range clients {
		c.Do(command)
		c.Heard = nil
	}
	realm.Wait(wait)
}

func wipe(realm *rig.Realm, clients []*rig.Client) {
	clients[0].Do(worldtest.Command("smite: 'b*'"))
	realm.Tick()
}

func runBack(realm *rig.Realm, clients []*rig.Client, wait time.Duration) {
	all(realm, clients, worldtest.Command("release {}"), 50*time.Millisecond)
	all(realm, clients, worldtest.Command("walk {x: 1}"), 300*time.Millisecond)
	all(realm, clients, worldtest.Command("revive: 0"), wait)
}

func timesOf(realm *rig.Realm, metric zoneio.Metric) (times []world.Time) {
	for _, i := range realm.Incidents {
		if i.Metric == metric {
			times = append(times, i.At)
		}
	}
	return times
}

func TestAWipeRevivesEveryoneWithinTheThrottle(t *testing.T) {
	const bots = 100
	for _, switches := range [][2]bool{{true, true}, {true, false}, {false, true}, {false, false}} {
		realm, clients := mortals(t, chapel, bots, func(c *rig.Config) {
			c.Death.PreventCorpses, c.Death.SafeTracking, c.Death.CorpseExpiry = switches[0], switches[1], time.Second/5
		})
		wipe(realm, clients)
		if switches[0] {
			realm.Wait(4 * time.Second)
		} else {
			runBack(realm, clients, time.Second)
		}
		revived := timesOf(realm, zoneio.Resurrected)
		for i := range revived[10:] {
			if revived[i+10]-revived[i] != 100 {
				t.Fatalf("%v: revivals %d and %d were %d ms apart", switches, i, i+10, revived[i+10]-revived[i])
			}
		}
		for _, c := range realm.Saved {
			if c.Life != world.Alive || c.Map != "cave" || c.Death.Number != 1 {
				t.Fatalf("%v: a bot ended as %+v", switches, c)
			}
		}
		delays := 0
		if switches == [2]bool{false, true} {
			delays = bots
		}
		rescued := len(timesOf(realm, zoneio.Rescued))
		got := []int{len(revived), rescued, len(timesOf(realm, zoneio.CorpseDelayed)), realm.Census().Corpses}
		if diff := cmp.Diff([]int{bots, 0, delays, 0}, got); diff != "" {
			t.Errorf("%v: revivals, rescues, delays and corpses (-want +got):\n%s", switches, diff)
		}
	}
}

func TestAThousandDeathCyclesLeaveNothingBehind(t *testing.T) {
	for _, prevent := range []bool{true, false} {
		realm, clients := mortals(t, chapel, 10, func(c *rig.Config) { c.Death.PreventCorpses = prevent })
		cycles := func(rounds int) (world.Census, int) {
			for range rounds {
				wipe(realm, clients)
				if !prevent {
					runBack(realm, clients, 0)
				}
				all(realm, clients, worldtest.Command("face {}"), 10*time.Second)
			}
			all(realm, clients, worldtest.Command("face {}"), 10*time.Second)
			if revived := len(timesOf(realm, zoneio.Resurrected)); revived != rounds*len(clients) {
				t.Fatalf("%d rounds had %d revivals", rounds, revived)
			}
			realm.Incidents = nil
			return realm.Census(), worldtest.LiveHeap()
		}
		census, heap := cycles(10) // so that every buffer has its size
		censusAfter, heapAfter := cycles(100)
		// A leak of the least that a death allocates, 48 bytes, would be twice this.
		if grown := heapAfter - heap; census != censusAfter || grown > 24*1000 {
			t.Errorf("prevent=%v: the zones went from %+v to %+v, and the heap grew by %d bytes",
				prevent, census, censusAfter, grown)
		}
		runtime.KeepAlive(realm)
	}
}

// A crash or a logout comes after each tick of a death in turn.
func TestEveryStateOutlastsACrashAndALogout(t *testing.T) {
	states := map[string]bool{}
	for _, prevent := range []bool{true, false} {
		for ticks := range 40 {
			for _, crash := range []bool{true, false} {
				configure := func(c *rig.Config) { c.Death.PreventCorpses, c.Death.FakeRun = prevent, time.Second/4 }
				realm, clients := mortals(t, chapel, 1, configure)
				wipe(realm, clients)
				for tick := range ticks {
					commands := map[int]zoneio.Command{
						2: worldtest.Command("release {}"), 9: worldtest.Command("walk {x: 1}"),
					}
					if command, ok := commands[tick]; ok {
						clients[0].Do(command)
					}
					realm.Tick()
				}
				if !crash {
					clients[0].Logout()
					realm.Wait(50 * time.Millisecond)
				}
				before := realm.Saved[1]
				states[fmt.Sprint(before.Life, before.Death.Prevented)] = true
				if !prevent && before.Life == world.Alive || !crash && before.Life == world.Dead {
					t.Fatalf("after %d ticks it left as %+v", ticks, before)
				}
				comeBack(t, realm, before)
			}
		}
	}
	if len(states) != 6 { // dead, two stages of both kinds of ghost, and alive again
		t.Errorf("the states were %v", states)
	}
}

func comeBack(t *testing.T, realm *rig.Realm, before world.Character) {
	t.Helper()
	config := realm.Config()
	withCorpses(&config)
	realm.Restart(config)
	clients := []*rig.Client{realm.Login(1)}
	realm.Tick()
	after, corpses := realm.Saved[1], 0
	if before.Life.Ghostly() && !before.Death.Prevented {
		corpses = 1
	}
	after.Death.RescueAt = before.Death.RescueAt
	if after.Death != before.Death || after.Life != before.Life || realm.Census().Corpses != corpses {
		t.Fatalf("it left as %+v, and came back as %+v with %d corpses", before, after, realm.Census().Corpses)
	}
	realm.Wait(time.Second)
	runBack(realm, clients, time.Second)
	end, rescued := realm.Saved[1], len(timesOf(realm, zoneio.Rescued)) > 0
	if end.Life != world.Alive || end.Map != "cave" || realm.Census().Corpses != 0 || rescued {
		t.Fatalf("it left as %+v, and ended as %+v", before, end)
	}
}

func TestAGhostWhoseMapIsGoneGetsBackToLife(t *testing.T) {
	realm, clients := mortals(t, chapel, 1, withCorpses)
	wipe(realm, clients)
	all(realm, clients, worldtest.Command("release {}"), 50*time.Millisecond)
	realm.World = worldtest.Sketch(t, "-- field --\n.")
	realm.Restart(realm.Config())
	clients[0] = realm.Login(1)
	realm.Tick()
	all(realm, clients, worldtest.Command("release {}"), 50*time.Millisecond)
	if c := realm.Saved[1]; c.Life != world.Alive || c.Map != "field" {
		t.Errorf("it is %+v", c)
	}
}

func TestDeletingAGhostRemovesItsCorpse(t *testing.T) {
	realm, clients := mortals(t, chapel, 1, withCorpses)
	wipe(realm, clients)
	clients[0].Logout()
	realm.Wait(50 * time.Millisecond)
	lying := realm.Census().Corpses
	realm.Delete(1)
	realm.Wait(50 * time.Millisecond)
	if lying != 1 || realm.Census().Corpses != 0 {
		t.Errorf("%d corpses lay before, and %d after", lying, realm.Census().Corpses)
	}
}

// priest spares once, refuses one resurrection, and holds a corpse at both chances.
type priest struct {
	calls []string
}

func (p *priest) first(hook string, now world.Time) bool {
	first := !slices.ContainsFunc(p.calls, func(call string) bool { return call[:len(call)-6] == hook })
	p.calls = append(p.calls, fmt.Sprintf("%s %05d", hook, now-rig.Start))
	return first
}

func (p *priest) BeforeDeath(e world.DeathEvent) world.Fate {
	if p.first("before death", e.Now) {
		return world.Spare
	}
	return world.Die
}

func (p *priest) CorpseCreated(e world.CorpseEvent) time.Duration {
	p.first("corpse created", e.Now)
	return 2 * time.Second
}

func (p *priest) BeforeCorpseRemoval(e world.CorpseEvent) time.Duration {
	if p.first("before removal", e.Now) {
		return time.Second
	}
	return 0
}

func (p *priest) BeforeResurrection(e world.ResurrectionEvent) bool {
	return !p.first("before resurrection", e.Now)
}

func (p *priest) AfterResurrection(e world.ResurrectionEvent) {
	p.first(fmt.Sprint("after resurrection with ", e.Character.Health), e.Now)
}

func TestHooks(t *testing.T) {
	common := []string{
		"before death 00020", "before death 00030", "corpse created 00040",
		"before resurrection 00390", "before resurrection 00440", "after resurrection with 50 00440",
	}
	removals := map[bool][]string{
		true:  {"before removal 02040", "before removal 03040"},
		false: {"before removal 00440"},
	}
	for safe, removal := range removals {
		hooks := new(priest)
		realm, clients := mortals(t, chapel, 1, func(c *rig.Config) {
			c.Death.PreventCorpses, c.Death.SafeTracking, c.Hooks = false, safe, []world.Hooks{hooks}
		})
		wipe(realm, clients)
		wipe(realm, clients)
		runBack(realm, clients, 50*time.Millisecond)
		cancelled := slices.ContainsFunc(clients[0].Heard, func(m *proto.ServerMessage) bool {
			return slices.ContainsFunc(m.GetView().GetEvents(), func(e *proto.Event) bool {
				return e.GetFailure().GetReason() == proto.Reason_CANCELLED
			})
		})
		all(realm, clients, worldtest.Command("revive: 0"), 5*time.Second)
		diff := cmp.Diff(slices.Concat(common, removal), hooks.calls)
		if diff != "" || !cancelled || realm.Census().Corpses != 0 {
			t.Errorf("safe=%v: cancelled is %v (-want +got):\n%s", safe, cancelled, diff)
		}
	}
}

func TestTheWatchdogRescuesALivingGhostThatAHookHoldsBack(t *testing.T) {
	realm, clients := mortals(t, chapel, 1, func(c *rig.Config) { c.Hooks = []world.Hooks{rescuesOnly{}} })
	wipe(realm, clients)
	realm.Wait(64 * time.Second)
	at := slices.IndexFunc(realm.Incidents, func(i zoneio.Incident) bool { return i.Metric == zoneio.Rescued })
	if at < 0 || realm.Incidents[at].Detail != "living_ghost" || realm.Incidents[at].Map != "cave" ||
		realm.Saved[1].Life != world.Alive {
		t.Errorf("the incidents were %v", realm.Incidents)
	}
}

type rescuesOnly struct{ world.NoHooks }

func (rescuesOnly) BeforeResurrection(e world.ResurrectionEvent) bool {
	return e.Way == proto.Revival_BY_RESCUE
}
