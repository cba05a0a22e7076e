package roster_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
)

// newGhost stands in the town, and died in a shard of the cave.
func newGhost(realm *rig.Realm, shard int) world.Character {
	c := saved.NewCharacter(realm.World, "ada", realm.World.Start)
	c.Life, c.Death = world.Ghost, world.Death{
		Number: 1, At: realm.Now, Map: "cave", Shard: shard, Position: geom.Centre(nav.Cell{X: 3}),
		CorpseUntil: realm.Now.Add(time.Hour),
	}
	return c
}

func seesCorpse(c *rig.Client) bool {
	isCorpse := func(e *proto.Entity) bool { return e.Kind == proto.Kind_CORPSE }
	return slices.ContainsFunc(slices.Collect(maps.Values(c.Entities)), isCorpse)
}

func TestALateCorpseIsLaidWhereItsGhostIs(t *testing.T) {
	realm := rig.New(t, worldtest.Sketch(t, twoMaps), roster.Size{Count: 2, Max: 2, Capacity: 10})
	ghost := newGhost(realm, 2)
	ghost.Map = "cave"
	ghost.ID = realm.Create(ghost)
	client := realm.Login(ghost.ID)
	realm.Tick()
	ghost.Death.Shard = 3 // which is closed, so that the first would serve
	realm.Send(roster.Restore{Ghosts: []world.Character{ghost}})
	realm.Wait(100 * time.Millisecond)
	if where(client) != "cave/2" || !seesCorpse(client) {
		t.Errorf("the ghost is in %s, and sees %v", where(client), client.Entities)
	}
}

func TestACorpsesShardDrainsAtEachStepOfItsGhostsWayBack(t *testing.T) {
	for at, reached := 0, true; reached; at++ {
		t.Run(fmt.Sprint("step ", at), func(t *testing.T) {
			realm := rig.New(t, worldtest.Sketch(t, twoMaps), roster.Size{Count: 3, Max: 3, Capacity: 10})
			id, config := realm.Create(newGhost(realm, 3)), realm.Config()
			realm.Restart(config)
			// The first shard takes the corpse. With someone in it, it is not the emptiest.
			cave := nav.Place{Map: realm.World.Map("cave").Index}
			realm.Login(realm.Create(saved.NewCharacter(realm.World, "bo", cave)))
			client := realm.Login(id)
			realm.Tick()
			client.Do(worldtest.Command("steer {x: 1000}"))
			step := 0
			realm.BeforeStep = func() {
				step++
				if step-1 == at {
					config.Size.Count, config.Size.Max = 2, 2
					realm.Reconfigure(config)
				}
			}
			for until := realm.Now.Add(time.Second); client.Arrival.Map != "cave" && realm.Now < until; {
				realm.Tick()
			}
			reached, realm.BeforeStep = step > at, nil
			realm.Wait(time.Second)
			if reached && (where(client) != "cave/1" || !seesCorpse(client)) {
				t.Errorf("the ghost is in %s, and sees %v", where(client), client.Entities)
			}
		})
	}
}
