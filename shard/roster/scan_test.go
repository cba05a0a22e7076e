package roster_test

import (
	"slices"
	"testing"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

func TestAScanFromBeforeARevivalLaysNoCorpse(t *testing.T) {
	w := worldtest.Sketch(t, "-- town --\n..")
	r, _ := roster.New(roster.Config{World: w, Node: 1, Tuning: roster.Tuning{Maps: []roster.Size{roomy}}})
	renewed := roster.LeaseRenewed{Members: []shard.NodeID{1}, Plan: shard.Plan{"town": {1}}}
	r.Step(1, renewed)
	ghost := saved.NewCharacter(w, "ada", w.Start)
	ghost.ID, ghost.Death = 7, world.Death{Map: "town", Shard: 1, Position: ghost.Position}
	lays := func(death int) bool {
		ghost.Death.Number = death
		effects := r.Step(1000, roster.Scanned{Ghosts: []world.Character{ghost}})
		return slices.ContainsFunc(effects, func(e roster.Effect) bool {
			post, _ := e.(roster.Post)
			_, is := post.Order.Order.(zoneio.PlaceCorpse)
			return is
		})
	}
	if !lays(3) {
		t.Fatal("a ghost got no corpse")
	}
	revived := zoneio.Report{Character: ghost.ID, News: zoneio.Revived{Number: 3}}
	r.Step(1000, roster.Report{Shard: r.Status().Shards[0].ID, Report: revived})
	r.Step(1000, renewed)
	if lays(3) {
		t.Error("the corpse of a death that is over was laid again")
	}
	if !lays(4) {
		t.Error("the next death got no corpse")
	}
}
