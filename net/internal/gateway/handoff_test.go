package gateway_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/worldtest"
)

// A teleport takes three ticks: to ask for the seat, to depart and to be admitted.
// The roster's own tests interrupt it between those, too.
func TestDisconnectAtEachTickOfAHandoff(t *testing.T) {
	for ticks, want := range []string{"town", "cave", "cave", "cave"} {
		t.Run(fmt.Sprint(ticks, " ticks"), func(t *testing.T) {
			realm := start(t)
			realm.Join(realm.Character("host", "cave", 0, 0)) // so that the cave keeps to the clock
			ada := realm.Join(realm.Character("ada", "town", 0, 0))[0]
			ada.Queue(client.Teleport(toCave))
			for range ticks {
				realm.Tick()
			}
			realm.Must(ada.Close())
			for realm.Gateway.Connections() > 1 {
				realm.Must(realm.Ctx.Err())
			}
			realm.Until(func() bool { return slices.Equal(realm.Seats(), []int{1, 0}) })

			again := realm.LogIn("ada")
			realm.While(func() { again.Ask(client.Enter(uint64(again.ID))) })
			equal(t, "the map after a new login", again.View.Map, want)
		})
	}
}

func TestTwoTeleportsInOneTick(t *testing.T) {
	realm := start(t)
	ada := realm.Join(realm.Character("ada", "town", 0, 0))[0]
	ada.Queue(client.Teleport(toCave), client.Teleport(&proto.Place{Map: "town", X: 9}))
	realm.While(func() { ada.Reach("cave") })
	equal(t, "answers", ada.Refusals(), []proto.Reason{proto.Reason_NONE, proto.Reason_IN_TRANSIT})
	equal(t, "epoch", ada.View.Epoch, uint64(2))
	realm.Until(func() bool { return slices.Equal(realm.Seats(), []int{1, 0}) })
}

func TestAFullDestinationLeavesTheCharacterWhereItIs(t *testing.T) {
	realm := start(t, func(c *Config) { c.Size.Capacity = 1 })
	ada := realm.Join(realm.Character("ada", "town", 0, 0), realm.Character("host", "cave", 0, 0))[0]
	ada.Queue(client.Teleport(toCave))
	realm.While(func() { equal(t, "failure", ada.Failure(), proto.Reason_FULL) })
	equal(t, "epoch", ada.View.Epoch, uint64(1))
	equal(t, "seats", realm.Seats(), []int{1, 1})
}

func TestAMissingDestinationReturnsTheCharacter(t *testing.T) {
	realm := start(t)
	ada := realm.Join(realm.Character("ada", "town", 5, 0))[0]
	ada.Queue(client.Teleport(&proto.Place{Map: "atlantis"}), client.Teleport(toCave))
	realm.Tick() // the seat is granted
	realm.Node.Send(roster.Drain{Map: "cave", Number: 1})
	realm.While(func() { equal(t, "failure", ada.Failure(), proto.Reason_NO_SUCH_SHARD) })
	equal(t, "answers", ada.Refusals(), []proto.Reason{proto.Reason_NO_SUCH_MAP, proto.Reason_NONE})
	equal(t, "place", fmt.Sprint(ada.View.Map, ada.View.Me().Position(0).Cell()), "town{5 0}")
	realm.Until(func() bool { return slices.Equal(realm.Seats(), []int{0, 1}) })
}

func TestATeleportToAPlayerWhoIsLeavingReturns(t *testing.T) {
	realm := start(t)
	players := realm.Join(realm.Character("ada", "town", 5, 0), realm.Character("host", "cave", 0, 0))
	ada, host := players[0], players[1]
	ada.Queue(client.TeleportTo("host"))
	realm.Tick() // the seat is granted
	realm.Must(host.Send(client.Leave()))
	host.Ask(client.Ping(2))
	realm.While(func() { equal(t, "failure", ada.Failure(), proto.Reason_TARGET_GONE) })
	equal(t, "place", fmt.Sprint(ada.View.Map, ada.View.Me().Position(0).Cell()), "town{5 0}")
	realm.Until(func() bool { return slices.Equal(realm.Seats(), []int{0, 1}) })
}

func TestTwoShardsExchangeAThousandCharactersWithFullInboxes(t *testing.T) {
	const side, queue = 500, 4
	field := worldtest.Field(side*3, 1)
	w := worldtest.Sketch(t, "-- world.toml --\n[player]\nsight = 2\n-- cave --\n"+field+"-- town --\n"+field)
	realm := Start(t, w, func(c *Config) { c.Gateway.Limits.Queue = queue })
	characters := append(realm.Crowd(side, "c", "cave", 0, 0), realm.Crowd(side, "t", "town", 0, 0)...)
	for i := range characters {
		characters[i].Position.X += int32(i % side * 3 * proto.UnitsPerCell)
	}
	players := realm.Join(characters...)
	other := map[string]string{"cave": "town", "town": "cave"}
	overfill := func(p *Player) {
		for range queue + 1 {
			_, err := p.Command(client.Steer(0, 0))
			realm.Must(err)
		}
		p.Queue()
	}

	Each(players, func(p *Player) {
		p.Queue(client.Teleport(&proto.Place{Map: other[p.View.Map], X: p.View.Me().Position(0).Cell().X}))
	})
	for range 3 {
		Each(players, overfill)
		realm.Tick()
	}
	realm.While(func() {
		for i, p := range players {
			p.Reach(other[characters[i].Map])
			answers := p.Refusals()
			if len(answers) != 1+3*(queue+1) || answers[0] != proto.Reason_NONE ||
				!slices.Contains(answers, proto.Reason_BUSY) {
				t.Fatalf("a client's answers were %v", answers)
			}
		}
	})
	equal(t, "seats", realm.Seats(), []int{side, side})
}

func TestTenThousandCommandsAcrossAThousandHandoffs(t *testing.T) {
	const clients, handoffs, commands = 10, 100, 10 // the last two for each of the one before
	realm := start(t)
	players := realm.Join(realm.Crowd(clients, "c", "town", 0, 0)...)
	realm.While(func() {
		Each(players, func(p *Player) {
			for i := range handoffs {
				to := []*proto.Place{toCave, toTown}[i%2]
				p.Queue(client.Teleport(to))
				for range commands - 1 {
					p.Queue(client.Steer(0, 0)) // one at a time, so that they meet every stage
				}
				p.Reach(to.Map)
			}
			p.Refusals()
		})
	})
	stale := 0
	for _, p := range players {
		equal(t, "answers", len(p.Answers), handoffs*commands)
		equal(t, "epoch", p.View.Epoch, uint64(1+handoffs))
		for i, a := range p.Answers {
			if a.Seq != uint32(i+1) {
				t.Fatalf("answer %d is to command %d", i+1, a.Seq)
			}
			if a.Refusal == proto.Reason_STALE_EPOCH {
				stale++
			}
		}
	}
	if stale == 0 {
		t.Error("no command crossed with a handoff")
	}
}
