package store

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/shard/store/pgtest"
	"github.com/tickhold/tickhold/shard/store/sqlite"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

func sword(id saved.InstanceID) world.Stack {
	return world.Stack{Item: "sword", Count: 1, Instance: &saved.Instance{ID: id, Data: `"\u0000"`}}
}

// armed saves Ada with a sword in her bag and one in her bank, beside some gold. A third lies on the ground.
func armed(t *testing.T, db *DB) (ada world.Character) {
	ada = create(t, db, "Ada")
	ada.Bag.Stacks = []world.Stack{sword("a")}
	ada.Store("bank", world.Bag{Gold: 7, Stacks: []world.Stack{sword("b")}})
	bank := zoneio.Holder{Kind: zoneio.InContainer, ID: int64(ada.ID)}
	must(t, db.Characters.Save(t.Context(), 1, Batch{Characters: []world.Character{ada}, Ledger: []zoneio.Entry{
		{At: 1, Goods: sword("a").Goods(), To: bagOf(ada.ID)},
		{At: 1, Goods: sword("b").Goods(), To: bagOf(ada.ID)},
		{At: 1, Goods: sword("b").Goods(), From: bagOf(ada.ID), To: bank},
		{At: 1, Goods: world.Goods{Item: "gold", Count: 7}, To: bank},
		{At: 1, Goods: sword("c").Goods(), To: zoneio.Holder{Kind: zoneio.OnGround, ID: 9}},
	}}))
	return ada
}

func TestTheLedgerFollowsInstancesThroughRestartAndDeletion(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		ada := armed(t, db)
		gold := Balance{Item: "gold", Made: 7, Held: 7}
		requireBalances(t, r, []Balance{gold, {Item: "sword", Made: 3, Held: 2, Ground: 1}})

		_ = db.Close()
		db, _ = r.start(t)
		requireBalances(t, r, []Balance{gold, {Item: "sword", Made: 3, Held: 2, Lost: 1}})
		lost, err := r.query(t, `SELECT instance FROM ledger WHERE to_kind = 'lost'`)
		if err != nil || !slices.Equal(lost[1:], []string{"c"}) {
			t.Errorf("the ledger has lost %q: %v", lost, err)
		}

		must(t, db.Characters.Delete(t.Context(), ada.ID))
		requireBalances(t, r, []Balance{
			{Item: "gold", Made: 7, Destroyed: 7}, {Item: "sword", Made: 3, Destroyed: 2, Lost: 1},
		})
	})
}

// Each of these takes the place of the sword in Ada's bag, so the totals still balance.
func TestAnAuditFindsAPlantedInstance(t *testing.T) {
	const missing = "sword: instance a is missing; the ledger has it in the bag of Ada, as sword"
	for planted, want := range map[saved.InstanceID]string{
		"b": "sword: instance b exists 2 times: in the bag of Ada and in a container of Ada; " +
			"the ledger has it in a container of Ada, as sword",
		"c": "sword: instance c exists 2 times: in the bag of Ada and on the ground of shard 9; " +
			"the ledger has it on the ground of shard 9, as sword",
		"d": "sword: instance d is in the bag of Ada; the ledger has no such instance",
	} {
		inEachStore(t, func(t *testing.T, r realm) {
			db := r.open(t)
			ada := armed(t, db)
			ada.Bag.Stacks = []world.Stack{sword(planted)}
			must(t, db.Characters.Save(t.Context(), 2, saving(ada)))
			_, faults, err := r.audit(t.Context())
			if diff := cmp.Diff([]string{missing, want}, faults); diff != "" || err != nil {
				t.Errorf("%v (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestARealmIsAuditedBeforeItIsUpgraded(t *testing.T) {
	audit := func(t *testing.T, r realm) {
		if balances, faults, err := r.audit(t.Context()); len(balances) < 2 || faults != nil || err != nil {
			t.Errorf("the audit has %v and finds %q: %v", balances, faults, err)
		}
	}
	t.Run("sqlite", func(t *testing.T) {
		r := realm{dir: t.TempDir()}
		data, err := os.ReadFile("testdata/played/sqlite-6.db")
		must(t, err, os.WriteFile(filepath.Join(r.dir, sqlite.DatabaseFile), data, 0o600))
		audit(t, r)
	})
	t.Run("postgres", func(t *testing.T) { audit(t, realm{url: pgtest.Restore(t, "testdata/played/postgres-1.sql")}) })
}
