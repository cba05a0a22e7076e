package roster_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// The test plays the shards and the database of two nodes, and a bus that loses and repeats messages.
func TestLargeLeftoversCrossABadBusOnceAndOnlyAfterTheirCommit(t *testing.T) {
	w := worldtest.Sketch(t, "-- town --\n..")
	sent := zoneio.Leftovers{From: 1 << 32}
	for range 100 {
		sent.Loot = append(sent.Loot, zoneio.Heap{Owners: []string{strings.Repeat("x", 8000)}})
	}
	const moveAt, commitAt, end = 100, 2000, 20_000
	for seed := range uint64(4) {
		random, nodes, mail := rand.New(rand.NewPCG(seed, 0)), [2]*roster.Roster{}, [2][]roster.Message{}
		tuning := roster.Tuning{Maps: []roster.Size{{Count: 1, Max: 1, Capacity: 9}}}
		renew := func(holder shard.NodeID) {
			for i := range mail {
				plan := shard.Plan{"town": {holder}}
				mail[i] = append(mail[i], roster.LeaseRenewed{Members: []shard.NodeID{1, 2}, Plan: plan})
			}
		}
		for i := range nodes {
			id := shard.NodeID(i + 1)
			nodes[i], _ = roster.New(roster.Config{World: w, Node: id, FirstShard: shard.ID(id) << 32, Tuning: tuning})
		}
		renew(1)
		ada := saved.NewCharacter(w, "ada", w.Start)
		ada.ID = 1
		route := shard.NewRoute(ada.ID, silence{}, 1)
		mail[0] = append(mail[0], roster.Login{Route: route})
		var arrived []zoneio.Leftovers
		var barrier uint64
		for now := world.Time(10); now < end; now += 10 {
			switch now {
			case moveAt:
				mail[0] = append(mail[0], roster.Logout{Route: route})
			case 2 * moveAt:
				renew(2)
			case commitAt:
				if len(arrived) > 0 || len(nodes[0].Status().Shards) == 0 {
					t.Fatal("the first node let go before its commit")
				}
				mail[0] = append(mail[0], roster.Committed{Barrier: barrier})
			}
			for i, node := range nodes {
				due := mail[i]
				mail[i] = nil
				for _, m := range append(due, nil) {
					for _, effect := range node.Step(now, m) {
						switch e := effect.(type) {
						case roster.Load:
							loaded := roster.Loaded{ID: e.ID, Character: ada, Custody: shard.Custody{Node: 1}}
							mail[i] = append(mail[i], loaded)
						case roster.Barrier:
							barrier = e.Number
						case roster.Publish:
							heard, _ := roster.Decode(e.Data)
							for range random.IntN(3) {
								mail[1-i] = append(mail[1-i], heard)
							}
						case roster.Post:
							if taken, ok := e.Order.Order.(zoneio.TakeOver); ok {
								arrived = append(arrived, taken.Leftovers)
							}
							mail[i] = append(mail[i], answerOrder(e, ada, sent)...)
						}
					}
				}
			}
		}
		if !cmp.Equal(arrived, []zoneio.Leftovers{sent}) || len(nodes[0].Status().Shards) != 0 {
			t.Errorf("seed %d: %d arrived, and the first node has %+v", seed, len(arrived), nodes[0].Status().Shards)
		}
	}
}

// answerOrder returns what a shard would report that has only c and these leftovers.
func answerOrder(post roster.Post, c world.Character, leftovers zoneio.Leftovers) []roster.Message {
	report := zoneio.Report{Character: post.Order.Character}
	switch order := post.Order.Order.(type) {
	case zoneio.Admit:
		report.News = zoneio.Settled{}
	case zoneio.Logout:
		report.News = zoneio.LoggedOut{Character: c}
	case zoneio.HandOver:
		report.News = zoneio.HandedOver{Leftovers: leftovers, Final: order.Final}
	case zoneio.TakeOver:
		report.News = zoneio.TakenOver{Number: order.Number}
	default:
		return nil
	}
	return []roster.Message{roster.Report{Shard: post.Shard, Report: report}}
}

type silence struct{}

func (silence) Send([]byte)      {}
func (silence) End(proto.Reason) {}

// With no linger, an empty extra shard used to close at once. While the map's other shard drained, its
// leftovers then opened a new extra shard, which closed in its turn, without end.
func TestAnExtraShardStaysOpenWhileNoOtherCanTakeItsLeftovers(t *testing.T) {
	w := worldtest.Sketch(t, "-- town --\n..")
	tuning := roster.Tuning{Maps: []roster.Size{{Count: 1, Max: 2, Capacity: 1}}, FightGrace: time.Hour}
	r, _ := roster.New(roster.Config{World: w, FirstShard: 1, Tuning: tuning})
	leftovers := zoneio.Leftovers{Loot: []zoneio.Heap{{Owners: []string{"bo"}}}}
	character := func(id world.CharacterID) world.Character {
		c := saved.NewCharacter(w, fmt.Sprint("c", id), w.Start)
		c.ID = id
		return c
	}
	now := world.Time(1)
	// settle plays the shards, in which nobody obeys an eviction. It returns the shards that are then open.
	settle := func(mail ...roster.Message) (open []shard.ID) {
		now = now.Add(2 * time.Second)
		for steps := 0; len(mail) > 0; steps++ {
			if steps == 100 {
				t.Fatalf("the roster never comes to rest, and has %+v", r.Status().Shards)
			}
			for _, effect := range r.Step(now, mail[0]) {
				switch e := effect.(type) {
				case roster.Load:
					mail = append(mail, roster.Loaded{ID: e.ID, Character: character(e.ID)})
				case roster.Post:
					mail = append(mail, answerOrder(e, character(e.Order.Character), leftovers)...)
				}
			}
			mail = mail[1:]
			if len(mail) == 0 && r.Due() <= now {
				mail = append(mail, nil)
			}
		}
		for _, s := range r.Status().Shards {
			open = append(open, s.ID)
		}
		return open
	}

	fighter, visitor := shard.NewRoute(1, silence{}, 1), shard.NewRoute(2, silence{}, 1)
	settle(roster.Login{Route: fighter}, roster.Login{Route: visitor})
	settle(roster.Drain{Map: "town", Number: 1})
	if open := settle(roster.Logout{Route: visitor}); !slices.Equal(open, []shard.ID{1, 2}) {
		t.Errorf("while the first shard drains, shards %v are open", open)
	}
	settle(roster.Logout{Route: fighter})
	if open := settle(nil); !slices.Equal(open, []shard.ID{3}) {
		t.Errorf("after the drain, shards %v are open", open)
	}
}
