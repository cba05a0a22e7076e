package shard_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// grownWorld has one map and one item. Each edit renames both, in a round of three names, and adds a column.
func grownWorld(t *testing.T, edits int) *content.World {
	now, was := fmt.Sprint("n", edits%3), fmt.Sprint("n", (edits+2)%3)
	return worldtest.Sketch(t, fmt.Sprintf(
		"-- world.toml --\nmap.%s.was = [%q]\n-- items.toml --\n[%[1]s]\nwas = [%[2]q]\n"+
			"-- %[1]s --\norigin %[3]d,0\n%[4]s",
		now, was, -edits, strings.Repeat(".", edits+6)))
}

func TestEditsAmidLoginsHandoffsAndPanicsMoveAndCopyNothing(t *testing.T) {
	for seed := range uint64(60) {
		random, edits, w := rand.New(rand.NewPCG(seed, 0)), 0, grownWorld(t, 0)
		w.Succeed(nil)
		realm := rig.New(t, w, roster.Size{Count: 2, Max: 2, Capacity: 9})
		clients := make([]*rig.Client, 5)
		for i := range clients {
			c := saved.NewCharacter(w, fmt.Sprint("c", i), nav.Place{Cell: nav.Cell{X: int32(i + 1)}})
			c.Bag.Stacks = []world.Stack{{Item: "n0", Count: 1}}
			realm.Create(c)
		}
		panics := 2 // a third would close the map
		for range 300 {
			switch i, what := random.IntN(len(clients)), random.IntN(40); {
			case what == 0:
				edits++
				previous := realm.World.Identity("")
				realm.World = grownWorld(t, edits)
				realm.World.Succeed(previous)
				realm.Reconfigure(realm.Config())
			case what == 1 && panics > 0:
				panics--
				realm.Panic(realm.World.Maps[0].Name, 1)
			case what < 5:
				clients[i] = realm.Login(world.CharacterID(i + 1))
			case what < 7 && clients[i] != nil:
				clients[i].Logout()
			case what < 11 && clients[i] != nil:
				clients[i].Do(worldtest.Command("change_shard: 0"))
			case what < 15:
				realm.Tick()
			default:
				realm.StepOne(random.IntN(100))
			}
		}
		realm.Wait(2 * time.Second)
		for i := range clients {
			realm.Login(world.CharacterID(i + 1))
		}
		realm.Wait(2 * time.Second)

		name, books := realm.World.Maps[0].Name, map[string]int64{"n0": int64(len(clients))}
		for id, c := range realm.Saved {
			c.UseTiledCoordinates()
			if c.Map != name || c.Position.Cell().X != int32(id) || c.Bag.Stacks[0].Item != name {
				t.Fatalf("seed %d: after %d edits, %+v", seed, edits, c)
			}
		}
		for _, e := range realm.Ledger {
			if e.From.Kind == zoneio.Nowhere {
				books[e.Item] += e.Count
			} else {
				books[e.Item] -= e.Count
			}
		}
		maps.DeleteFunc(books, func(_ string, count int64) bool { return count == 0 })
		if len(books) != 1 || books[name] != int64(len(clients)) {
			t.Fatalf("seed %d: the ledger has %v", seed, books)
		}
	}
}

func TestANodeThatHasYetToReloadOffersNoQuestUnderItsOldName(t *testing.T) {
	w := worldtest.Sketch(t, "-- town --\n..\n-- npcs.toml --\n[boss]\n-- quests.toml --\n[old]\n"+
		"steps = [{ talk = 'boss' }]\n-- a.lua --\ngame.on('enter', function(e) game.begin(e.id, 'old') end)")
	realm := rig.New(t, w, roster.Size{Count: 1, Max: 1, Capacity: 9})
	for edition, want := range []int{2, 1} {
		c := saved.NewCharacter(w, fmt.Sprint("c", edition), w.Start)
		c.Edition, c.Quests = edition, []world.Progress{{Quest: "new", Finished: 1}}
		id := realm.Create(c)
		realm.Login(id)
		realm.Wait(time.Second)
		if got := realm.Saved[id].Quests; len(got) != want {
			t.Errorf("edition %d has %+v", edition, got)
		}
	}
}
