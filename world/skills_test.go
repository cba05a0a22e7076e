package world

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
)

const ruinsSide = 12

// inRuins stands two enemies at random points of random maps, and calls try with each pair.
func inRuins(t *testing.T, skill string, try func(a *arena, caster, target *entity.Entity)) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		var rows strings.Builder
		for y := range ruinsSide {
			for x := range ruinsSide {
				rows.WriteByte("...#"[random.IntN(4)*min(1, x+y)])
			}
			rows.WriteByte('\n')
		}
		a := newArena(t, worldtest.Sketch(t, fmt.Sprintf(`-- world.toml --
player = { pvp = true, protection = "0s", health = 100000, regen = 0, sight = 20 }
-- skills.toml --
s = { range = 20, cooldown = "100ms", %s }
-- ruins --
%s`, skill, &rows)), 1000)
		a.join(1, nav.Cell{})
		a.join(2, nav.Cell{})
		a.tick(10)
		for range 200 {
			for _, id := range a.z.Characters {
				at := geom.Point{X: -1}
				for !a.z.Map.Grid.Free(at.Cell()) {
					at = geom.Point{X: random.Int32N(geom.Units(ruinsSide)), Y: random.Int32N(geom.Units(ruinsSide))}
				}
				a.z.Movement.Put(a.z.Entities.Get(id), at)
			}
			try(a, a.z.Character(1), a.z.Character(2))
		}
	}
}

func TestAProjectileHitsAnyoneInSightWhoStandsStill(t *testing.T) {
	inRuins(t, "min_damage = 1, projectile.speed = 40", func(a *arena, caster, target *entity.Entity) {
		health, inSight := target.Health, a.z.Within(20, caster, target)
		a.do(1, worldtest.Command("cast {skill: 's' target: %d}", target.ID))
		a.tick(10)
		a.tick(600)
		if hit := target.Health < health; hit != inSight {
			t.Fatalf("from %v at %v: hit is %v, and in sight is %v", caster.Position, target.Position, hit, inSight)
		}
	})
}

func TestAPushNeverLeadsIntoOrThroughAWall(t *testing.T) {
	moved := 0
	inRuins(t, "push = 6, line_of_sight = false", func(a *arena, _, target *entity.Entity) {
		from := target.Position
		a.do(1, worldtest.Command("cast {skill: 's' target: %d}", target.ID))
		a.tick(100)
		if to := target.Position; !a.z.Map.Grid.Connected(from.Cell(), to.Cell()) || !from.Within(6, to) {
			t.Fatalf("it was pushed from %v to %v", from, to)
		} else if to != from {
			moved++
		}
	})
	if moved < 1000 {
		t.Errorf("only %d of 2,000 pushes moved anyone", moved)
	}
}

func TestOneCasterCannotFillTheAirWithProjectiles(t *testing.T) {
	a := newArena(t, worldtest.Sketch(t, `-- skills.toml --
s = { range = 10, cooldown = "100ms", projectile.speed = 1 }
-- field --
`+worldtest.Field(12, 1)), 1000)
	a.join(1, nav.Cell{})
	a.join(2, nav.Cell{})
	a.tick(10)
	throw := func(id CharacterID) proto.Reason {
		a.do(id, worldtest.Command("cast {skill: 's' direction_x: 2147483647}"))
		_, heard := a.tick(100)
		return heard[id][0].GetView().Answers[0].Refusal
	}
	flying := 0
	for flying < 90 && throw(1) == proto.Reason_NONE {
		flying++
	}
	if again, other := throw(1), throw(2); flying != 32 || again != proto.Reason_BUSY || other != proto.Reason_NONE {
		t.Errorf("after %d, it is answered %v, and another caster %v", flying, again, other)
	}
	a.tick(10_000)
	if got := throw(1); got != proto.Reason_NONE {
		t.Errorf("once they have fallen, it is answered %v", got)
	}
}
