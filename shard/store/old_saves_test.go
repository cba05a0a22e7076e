package store

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/pgtest"
	"github.com/tickhold/tickhold/shard/store/sqlite"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestOldSavesOutlastEditsAfterTheirUpgrade(t *testing.T) {
	meadow := func(origin, steps string) *content.World {
		return worldtest.Sketch(t, "-- town --\n..\n-- meadow --\n..\norigin "+origin+
			"\n-- mobs.toml --\n[hare]\n[fox]\n-- npcs.toml --\n[boss]\n"+
			"-- quests.toml --\n[hares]\ngiver = 'boss'\nsteps = ["+steps+"{ kill = 'hare', count = 3 }]")
	}
	test := func(t *testing.T, r realm) {
		db, ctx := r.open(t), t.Context()
		before, err := db.Characters.Find(ctx, "Cleo")
		edited := meadow("-32,-16", "{ kill = 'fox', count = 3 }, ")
		must(t, err, db.Characters.UpgradeSaves(ctx, meadow("-16,-16", "")))
		must(t, db.Characters.UpgradeSaves(ctx, edited)) // Only the first upgrade counts.
		cleo, cleoErr := db.Characters.Find(ctx, "Cleo")
		zoe, zoeErr := db.Characters.Find(ctx, "Zoë")
		must(t, cleoErr, zoeErr)

		at := before.Death.Position
		if want := (world.Point{X: at.X - 16*256, Y: at.Y - 16*256}); cleo.Death.Position != want {
			t.Errorf("the death at %v is saved at %v, want %v", at, cleo.Death.Position, want)
		}
		cleo.FollowMaps(edited)
		if want := (world.Point{X: at.X + 16*256, Y: at.Y}); cleo.Death.Position != want {
			t.Errorf("the death at %v has come to %v, want %v", at, cleo.Death.Position, want)
		}
		zoe.FollowKinds(edited)
		if p := zoe.Quests[0]; p.Step != 2 || p.Kills != 1 {
			t.Errorf("%+v", p)
		}
	}
	t.Run("sqlite", func(t *testing.T) {
		r := realm{dir: t.TempDir()}
		data, err := os.ReadFile("testdata/played/sqlite-6.db")
		must(t, err, os.WriteFile(filepath.Join(r.dir, sqlite.DatabaseFile), data, 0o600))
		test(t, r)
	})
	t.Run("postgres", func(t *testing.T) { test(t, realm{url: pgtest.Restore(t, "testdata/played/postgres-1.sql")}) })
}

func BenchmarkEachCharacter(b *testing.B) {
	const count = 20_000
	db := realm{dir: b.TempDir()}.open(b)
	account, err := db.Accounts.CreateAccount(b.Context(), Account{Name: "many"})
	must(b, err)
	plan := &content.Plan{Steps: make([]content.StepMark, 3)}
	c := world.Character{Quests: []world.Progress{{Quest: "hares", Step: 1, Plan: plan}}}
	for range 10 {
		c.Bag.Stacks = append(c.Bag.Stacks, world.Stack{Item: "potion", Count: 5})
	}
	must(b, db.general.Transact(b.Context(), func(tx *stmt.Tx) error {
		for i := range count {
			values := valuesOf(c, account.ID, fmt.Sprint(i), fmt.Sprint(i), false)
			tx.Add(stmt.New(insertCharacter, values...).Into(&c.ID))
		}
		return nil
	}))
	for b.Loop() {
		must(b, db.Characters.EachCharacter(b.Context(), func(*world.Character) {}))
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/character")
}
