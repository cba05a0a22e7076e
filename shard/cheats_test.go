package shard_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

func cheater(t *testing.T, sketch string, at nav.Cell) (*rig.Realm, *rig.Client) {
	w := worldtest.Sketch(t, sketch)
	realm := rig.New(t, w, roster.Size{Count: 2, Max: 2, Capacity: 9})
	ada := realm.Login(realm.Create(saved.NewCharacter(w, "ada", nav.Place{Cell: at})))
	realm.Wait(100 * time.Millisecond)
	return realm, ada
}

func TestNoNumberOfTinyMovesIsFaster(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, move := range map[string]func(here nav.Cell) zoneio.Command{
		"steering": func(nav.Cell) zoneio.Command {
			return worldtest.Command("steer {x: %d y: %d}", 1<<31-1, random.Int32N(3)-1)
		},
		"zigzags": func(nav.Cell) zoneio.Command {
			return worldtest.Command("steer {x: 1 y: %d}", random.Int32N(3)-1)
		},
		"one cell": func(c nav.Cell) zoneio.Command { return worldtest.Command("walk {x: %d y: %d}", c.X+1, c.Y) },
		"two cells": func(c nav.Cell) zoneio.Command {
			return worldtest.Command("walk {x: %d y: %d}", c.X+2, c.Y+random.Int32N(3)-1)
		},
	} {
		realm, ada := cheater(t, "-- plain --\n"+worldtest.Field(100, 100), nav.Cell{X: 1, Y: 50})
		position := func() (p world.Point) {
			p.X, p.Y = ada.Position(ada.Arrival.Self, int64(realm.Now))
			return p
		}
		from, began := position(), realm.Now
		for range 500 {
			for range rig.QueueLimit {
				ada.Do(move(position().Cell()))
			}
			realm.Tick()
		}
		speed := from.Distance(position()) / realm.Now.Sub(began).Seconds()
		if speed > float64(ada.Self.Speed) || speed < float64(ada.Self.Speed)/2 {
			t.Errorf("%s: she made %.0f units a second, and has the speed %d", name, speed, ada.Self.Speed)
		}
	}
}

const walledIn = `
-- world.toml --
player = { sight = 3, reach = 2, min_damage = 1, max_damage = 1 }
economy.kit = [{ item = "gold", count = 9 }]
-- mobs.toml --
near = { health = 1000, wander = 0, max_damage = 0, min_damage = 0 }
walled = { health = 1000, wander = 0, max_damage = 0, min_damage = 0 }
-- skills.toml --
snipe = { range = 12, min_damage = 5, line_of_sight = false }
-- npcs.toml --
stranger = { says = "Hello." }
-- yard --
.#........
.#........
spawn 0,1 near 1
spawn 2,0 walled 1
spawn 9,0 walled 1
npc 8,1 stranger`

// accepted counts the commands that were obeyed since the last call.
func accepted(c *rig.Client) (n int) {
	for _, m := range c.Heard {
		for _, a := range m.GetView().GetAnswers() {
			if a.Refusal == proto.Reason_NONE {
				n++
			}
		}
	}
	c.Heard = nil
	return n
}

func TestBlowsKeepTheirCooldownThroughFloodsAndHandoffs(t *testing.T) {
	realm, ada := cheater(t, walledIn, nav.Cell{})
	began, blows := realm.Now, 0
	for range 100 {
		for id := range ada.Entities { // which includes the one behind the wall
			ada.Do(worldtest.Command("attack: %d", id))
			ada.Do(worldtest.Command("attack: %d", id))
		}
		realm.Wait(20 * time.Millisecond)
		blows += accepted(ada)
		ada.Do(worldtest.Command("force_shard: 0"))
		realm.Wait(50 * time.Millisecond)
		accepted(ada)
	}
	if most := 1 + int(realm.Now-began)/int(ada.Arrival.CooldownMs); blows > most || blows < most-1 {
		t.Errorf("she struck %d blows, in the time of %d", blows, most)
	}
	for _, e := range ada.Entities {
		if e.Name == "walled" && e.Status.Health != e.Status.MaxHealth {
			t.Errorf("she has struck %v through a wall", e)
		}
	}
}

func TestGuessedIDsReachNothingOutOfSight(t *testing.T) {
	realm, ada := cheater(t, walledIn, nav.Cell{})
	bo := realm.Login(realm.Create(saved.NewCharacter(realm.World, "bo", nav.Place{Cell: nav.Cell{X: 9, Y: 1}})))
	realm.Wait(100 * time.Millisecond)
	if bo.Arrival.Shard != ada.Arrival.Shard {
		bo.Do(worldtest.Command("force_shard: 0"))
		realm.Wait(100 * time.Millisecond)
	}
	bo.Do(worldtest.Command("drop {item: 'gold' count: 1}"))
	realm.Wait(100 * time.Millisecond)
	if len(bo.Entities) != 4 {
		t.Fatalf("the accomplice sees %v", bo.Entities)
	}
	ada.Heard = nil
	for id := range bo.Entities {
		for _, action := range []string{"target", "attack", "pick_up", "trade", "talk"} {
			ada.Do(worldtest.Command("%s: %d", action, id))
		}
		ada.Do(worldtest.Command("cast {skill: 'snipe' target: %d}", id))
		realm.Wait(100 * time.Millisecond)
	}
	answers := 0
	for _, m := range ada.Heard {
		for _, a := range m.GetView().GetAnswers() {
			answers++
			if a.Refusal != proto.Reason_TARGET_GONE { // any other would tell her what is there
				t.Errorf("got %v", a)
			}
		}
	}
	if answers != 24 {
		t.Errorf("she got %d answers", answers)
	}
}
