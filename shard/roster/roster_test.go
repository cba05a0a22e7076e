package roster_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

const twoMaps = `
-- world.toml --
[player]
pvp = true
min_damage = 60
max_damage = 60
cooldown = "0s"
-- town --
..#.
warp 1,0 cave 0,0
graveyard 0,0
-- cave --
....
warp 1,0 town 0,0`

var toCave = worldtest.Command("teleport {map: 'cave' x: 3}")

func newRealm(t *testing.T, size roster.Size) (*rig.Realm, world.CharacterID) {
	w := worldtest.Sketch(t, twoMaps)
	realm := rig.New(t, w, size)
	return realm, realm.Create(saved.NewCharacter(w, "ada", w.Start))
}

var roomy = roster.Size{Count: 1, Max: 1, Capacity: 10}

func seatsTaken(realm *rig.Realm) (taken int) {
	for _, s := range realm.Roster.Status().Shards {
		taken += s.Seats
	}
	return taken
}

func requireEmpty(t *testing.T, realm *rig.Realm) {
	t.Helper()
	if seats, zones, known := seatsTaken(realm), realm.InZones(), realm.Roster.Unsettled(); seats+zones+known != 0 {
		t.Fatalf("left behind: %d seats, %d characters in zones, %d in the roster", seats, zones, known)
	}
}

// atEachStep runs a teleport again and again, and has interrupt called before
// each step in turn that the roster, the writer or a shard takes during it.
func atEachStep(
	t *testing.T,
	interrupt func(*rig.Realm, world.CharacterID, *rig.Client),
	check func(*testing.T, *rig.Realm, world.CharacterID, *rig.Client),
) {
	outcomes := map[string]bool{}
	for at, reached := 0, true; reached; at++ {
		t.Run(fmt.Sprint("step ", at), func(t *testing.T) {
			realm, id := newRealm(t, roomy)
			client := realm.Login(id)
			realm.Tick()
			client.Do(toCave)
			step := 0
			realm.BeforeStep = func() {
				step++
				if step-1 == at {
					interrupt(realm, id, client)
				}
			}
			realm.Wait(40 * time.Millisecond)
			reached = step > at
			if reached {
				realm.Wait(100 * time.Millisecond)
				outcomes[realm.Saved[id].Map] = true
				check(t, realm, id, client)
			}
		})
	}
	if !outcomes["town"] || !outcomes["cave"] {
		t.Errorf("the steps did not span the handoff: the character ended only in %v", outcomes)
	}
}

func TestDisconnectAtEachStepOfAHandoff(t *testing.T) {
	atEachStep(t, func(_ *rig.Realm, _ world.CharacterID, c *rig.Client) { c.Logout() },
		func(t *testing.T, realm *rig.Realm, id world.CharacterID, c *rig.Client) {
			requireEmpty(t, realm)
			if !c.Ended || c.Answered != 1 || c.Arrival.Map != realm.Saved[id].Map ||
				c.Arrival.Epoch != realm.Saved[id].Epoch {
				t.Errorf("the client ended %v with %d answers and %v, and the save is %+v",
					c.Ended, c.Answered, c.Arrival, realm.Saved[id])
			}
		})
}

func TestStopAtEachStepOfAHandoff(t *testing.T) {
	atEachStep(t, func(realm *rig.Realm, _ world.CharacterID, _ *rig.Client) { realm.Send(roster.Stop{}) },
		func(t *testing.T, realm *rig.Realm, id world.CharacterID, c *rig.Client) {
			late := realm.Login(id)
			realm.Tick()
			requireEmpty(t, realm)
			if c.Reason != proto.Reason_SHUTTING_DOWN || late.Reason != proto.Reason_SHUTTING_DOWN {
				t.Errorf("the client ended with %v, and a late login with %v", c.Reason, late.Reason)
			}
		})
}

func TestTakeoverAtEachStepOfAHandoff(t *testing.T) {
	w := worldtest.Sketch(t, twoMaps)
	for ticks := range 4 {
		realm := rig.New(t, w, roomy)
		id := realm.Create(saved.NewCharacter(w, "ada", w.Start))
		first := realm.Login(id)
		realm.Tick()
		first.Do(toCave)
		for range ticks {
			realm.Tick()
		}
		second := realm.Login(id)
		realm.Wait(100 * time.Millisecond)
		second.Do(worldtest.Command("face {y: 1}"))
		realm.Tick()
		if first.Reason != proto.Reason_TAKEN_OVER || second.Answered != 1 ||
			second.Arrival.Map != "cave" || second.Arrival.Epoch != 3 {
			t.Errorf("after %d ticks: the first ended with %v; the second has %d answers and %v",
				ticks, first.Reason, second.Answered, second.Arrival)
		}
		if seatsTaken(realm) != 1 || len(second.Entities) != 1 {
			t.Errorf("after %d ticks: %d seats and %d entities", ticks, seatsTaken(realm), len(second.Entities))
		}
	}
}

func TestARelogGetsTheLastStateBeforeItIsDurable(t *testing.T) {
	realm, id := newRealm(t, roomy)
	realm.Stalled = true
	first := realm.Login(id)
	realm.Tick()
	first.Do(toCave)
	realm.Wait(50 * time.Millisecond)
	first.Logout()
	realm.Wait(50 * time.Millisecond)
	second := realm.Login(id)
	realm.Wait(50 * time.Millisecond)
	if realm.Saved[id].Map != "town" || second.Arrival.Map != "cave" || second.Self.DurableRevision != 0 {
		t.Errorf("saved in %s; arrived in %s with %v", realm.Saved[id].Map, second.Arrival.Map, second.Self)
	}
}

func TestDeletionWaitsItsTurn(t *testing.T) {
	realm, id := newRealm(t, roomy)
	player := realm.Login(id)
	early := realm.Delete(id)
	realm.Tick()
	if early.Reason != proto.Reason_CHARACTER_ONLINE {
		t.Errorf("deleting a character that is online: %v", early.Reason)
	}

	realm.Stalled = true
	player.Logout()
	deletion, again, login := realm.Delete(id), realm.Delete(id), realm.Login(id)
	realm.Wait(time.Second)
	if deletion.Ended || again.Reason != proto.Reason_BUSY {
		t.Errorf("before the last save is durable: deleted is %v, and a second deletion got %v",
			deletion.Ended, again.Reason)
	}
	realm.Stalled = false
	realm.Tick()
	if !deletion.Ended || deletion.Reason != proto.Reason_NONE || len(realm.Saved) != 0 ||
		login.Reason != proto.Reason_NO_SUCH_CHARACTER {
		t.Errorf("the deletion got %v and the login %v, leaving %v", deletion.Reason, login.Reason, realm.Saved)
	}
	requireEmpty(t, realm)
}

func TestACharacterWhosePlaceIsGoneGoesHome(t *testing.T) {
	for name, change := range map[string]func(*world.Character){
		"no such map": func(c *world.Character) { c.Map = "atlantis" },
		"a new wall":  func(c *world.Character) { c.Position.X += 2 * proto.UnitsPerCell },
		"off the map": func(c *world.Character) { c.Position.Y += 9 * proto.UnitsPerCell },
	} {
		realm, id := newRealm(t, roomy)
		c := realm.Saved[id]
		change(&c)
		realm.Saved[id] = c
		realm.Login(id)
		realm.Tick()
		if got := realm.Saved[id]; got.Map != "town" || got.Position != geom.Centre(realm.World.Start.Cell) {
			t.Errorf("%s: it woke in %s at %v", name, got.Map, got.Position)
		}
	}
}

// The rig fails the test if a character is in two zones, a save goes back, or an
// answer or an epoch is out of order.
func TestAnyInterleavingSettles(t *testing.T) {
	w := worldtest.Sketch(t, twoMaps)
	epochs, deaths := uint64(0), 0
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			realm := rig.New(t, w, roster.Size{Count: 2, Max: 3, Capacity: 2})
			config := realm.Config()
			config.Death.PreventCorpses, config.Death.FakeRun = seed%2 == 0, time.Second/10
			realm.Restart(config)
			var (
				all     []*rig.Client
				replies []chan zoneio.Operated
			)
			clients := make([]*rig.Client, 8)
			for i := range clients {
				c := saved.NewCharacter(w, fmt.Sprint("c", i), w.Start)
				c.Bot = i%4 != 0
				clients[i] = realm.Login(realm.Create(c))
			}
			for range 5000 {
				i := random.IntN(len(clients))
				switch roll := random.IntN(200); {
				case roll < 2 || roll < 10 && clients[i].Ended:
					all, clients[i] = append(all, clients[i]), realm.Login(world.CharacterID(i+1))
				case roll == 10:
					clients[i].Logout()
				case roll == 11:
					realm.Send(roster.Drain{Map: w.Maps[i%2].Name, Number: 1 + random.IntN(3)})
				case roll == 12 && random.IntN(4) == 0:
					config.Size = roster.Size{Count: 1 + random.IntN(3), Max: 3, Capacity: 1 + random.IntN(4)}
					realm.Reconfigure(config)
				case roll == 13:
					replies = append(replies, make(chan zoneio.Operated, 1))
					op := zoneio.Operation{Verb: zoneio.Verb(random.IntN(5)), Map: w.Maps[0].Name}
					realm.Send(roster.Request{Name: fmt.Sprint("c", i), Operation: op, Reply: replies[len(replies)-1]})
				case roll < 40:
					clients[i].Do(randomCommand(random))
				case roll < 60:
					realm.Now += 10
				default:
					realm.StepOne(random.Int())
				}
			}
			realm.Wait(time.Second)
			for _, c := range clients {
				if !c.Ended && c.Arrival != nil && c.Answered != c.Sent {
					t.Errorf("%d of %d commands were answered", c.Answered, c.Sent)
				}
				c.Logout()
			}
			realm.Wait(rig.FightGrace + time.Second)
			requireEmpty(t, realm)
			requireOneCorpseForEachGhost(t, realm)
			realm.Now = realm.Now.Add(config.Death.CorpseExpiry)
			realm.Wait(rig.Linger + time.Second)
			requireOneCorpseForEachGhost(t, realm)
			for _, c := range append(all, clients...) {
				if !c.Ended {
					t.Error("a route never ended")
				}
			}
			for _, reply := range replies {
				if len(reply) == 0 {
					t.Error("an operator was never answered")
				}
			}
			if shards := realm.Roster.Status().Shards; len(shards) != 2*config.Size.Count {
				t.Errorf("the shards are not back to their counts: %v", shards)
			}
			for _, c := range realm.Saved {
				epochs, deaths = epochs+c.Epoch, deaths+c.Death.Number
			}
		})
	}
	if epochs < 5000 || deaths < 400 {
		t.Errorf("only %d logins and handoffs took place, and %d deaths", epochs, deaths)
	}
}

func requireOneCorpseForEachGhost(t *testing.T, realm *rig.Realm) {
	t.Helper()
	want, tracked := 0, 0
	for _, c := range realm.Saved {
		if c.Life.Ghostly() && c.Death.CorpseUntil > realm.Now {
			want++
		}
	}
	for _, s := range realm.Roster.Status().Shards {
		tracked += s.Corpses
	}
	if lying := realm.Census().Corpses; lying != want || tracked != want {
		t.Fatalf("%d ghosts should have corpses; the zones hold %d, and the roster knows of %d", want, lying, tracked)
	}
}

func randomCommand(random *rand.Rand) zoneio.Command {
	return []zoneio.Command{
		toCave,
		worldtest.Command("teleport {map: 'town'}"),
		worldtest.Command("teleport_to: %q", fmt.Sprint("c", random.IntN(8))),
		worldtest.Command("change_shard: %d", random.IntN(4)),
		worldtest.Command("steer {x: %d}", random.Int32N(3)-1),
		worldtest.Command("attack: %d", 1+random.IntN(3)),
		worldtest.Command("release {}"),
		worldtest.Command("smite: %q", fmt.Sprint("c", random.IntN(8))),
		worldtest.Command("revive: %d", random.IntN(2)),
		worldtest.Command("revive: %d", random.IntN(8)),
	}[random.IntN(10)]
}
