package roster_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
)

// crowd logs in so many at once, too far apart to see each other.
func crowd(t *testing.T, size roster.Size, n int) (realm *rig.Realm, clients []*rig.Client) {
	w := worldtest.Sketch(t, "-- world.toml --\n[player]\nsight = 2\n-- plain --\n"+worldtest.Field(150, 150))
	realm = rig.New(t, w, size)
	for i := range int32(n) {
		place := nav.Place{Cell: nav.Cell{X: i % 50 * 3, Y: i / 50 * 3}}
		clients = append(clients, realm.Login(realm.Create(saved.NewCharacter(w, fmt.Sprint("c", i), place))))
	}
	return realm, clients
}

func seats(realm *rig.Realm) (taken []int) {
	for _, s := range realm.Roster.Status().Shards {
		taken = append(taken, s.Seats)
	}
	return taken
}

func TestSeatsInFlightCountTowardsCapacity(t *testing.T) {
	realm, clients := crowd(t, roster.Size{Count: 1, Max: 1, Capacity: 1000}, 1500)
	for range 3 {
		realm.Tick()
		if realm.InZones() != 1000 || seats(realm)[0] != 1000 || realm.Roster.Status().Queued != 500 {
			t.Fatalf("%d are in the zone: %+v", realm.InZones(), realm.Roster.Status())
		}
	}
	for _, c := range clients[:200] {
		c.Logout()
	}
	for range 150 {
		realm.Tick()
		if realm.Census().Characters > 1000 {
			t.Fatalf("the zone holds %d", realm.Census().Characters)
		}
	}
	if clients[1199].Arrival == nil || clients[1200].Place != 1 || clients[1499].Place != 300 {
		t.Errorf("the line is told places from %d to %d", clients[1200].Place, clients[1499].Place)
	}
}

func TestAMapGoesFromOneShardToEightToTwo(t *testing.T) {
	realm, clients := crowd(t, roster.Size{Count: 1, Max: 1, Capacity: 2000}, 2000)
	realm.Tick()
	config := realm.Config()
	for _, count := range []int{8, 2} {
		config.Size.Count, config.Size.Max = count, count
		realm.Reconfigure(config)
		realm.Wait(6 * time.Second)
		if !slices.Equal(seats(realm), slices.Repeat([]int{2000 / count}, count)) || realm.Roster.Status().Settling {
			t.Errorf("with %d shards the seats are %v", count, seats(realm))
		}
	}
	for _, c := range clients {
		if c.Ended || c.Arrival.Epoch > 3 {
			t.Fatalf("a client ended %v at epoch %d", c.Ended, c.Arrival.Epoch)
		}
	}
}

func TestExtraShardsCloseAsAMapEmptiesWithoutFlapping(t *testing.T) {
	realm, clients := crowd(t, roster.Size{Count: 1, Max: 4, Capacity: 10}, 21)
	realm.Tick()
	shardsAfter := func(leaving ...int) int {
		for _, i := range leaving {
			clients[i].Logout()
		}
		realm.Wait(rig.Linger + 3*time.Second)
		return len(seats(realm))
	}
	got := []int{
		shardsAfter(),
		shardsAfter(0, 1), // 19 would fit in two, but the next login or two would open the third again
		shardsAfter(2, 3, 4, 10, 11, 12, 13),
		shardsAfter(5, 6, 7, 14, 15, 16),
	}
	if !slices.Equal(got, []int{3, 3, 2, 1}) || seats(realm)[0] != 6 {
		t.Errorf("the numbers of shards were %v, and the seats are %v", got, seats(realm))
	}
}

func TestLoweringTheCountUnderLoadOpensNoShard(t *testing.T) {
	for _, test := range []struct{ count, capacity int }{{2, 1000}, {2, 110}, {2, 100}, {1, 1000}, {3, 70}} {
		realm, clients := crowd(t, roster.Size{Count: 4, Max: 16, Capacity: test.capacity}, 200)
		realm.Tick()
		opened := map[shard.ID]bool{}
		for _, s := range realm.Roster.Status().Shards {
			opened[s.ID] = true
		}
		config := realm.Config()
		config.Size.Count = test.count
		realm.Reconfigure(config)
		for tick := range 400 {
			if tick < 300 {
				for i := tick % 20; i < len(clients); i += 20 {
					clients[i].Do(worldtest.Command("change_shard: 0"))
				}
			}
			realm.Tick()
			for _, s := range realm.Roster.Status().Shards {
				if !opened[s.ID] {
					opened[s.ID] = true
					t.Errorf("%+v: shard %d opened at tick %d, with the seats %v", test, s.Number, tick, seats(realm))
				}
			}
		}
		if got := seats(realm); len(got) != test.count || realm.InZones() != len(clients) {
			t.Errorf("%+v: the seats are %v, with %d in zones", test, got, realm.InZones())
		}
	}
}
