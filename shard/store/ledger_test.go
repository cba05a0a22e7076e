package store

import (
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

func requireBalances(t *testing.T, r realm, want []Balance, wantFaults ...string) {
	t.Helper()
	balances, faults, err := r.audit(t.Context())
	if diff := cmp.Diff(want, balances) + cmp.Diff(wantFaults, faults); diff != "" || err != nil {
		t.Fatalf("%v (-want +got):\n%s", err, diff)
	}
}

func TestTheLedgerBalancesThroughRetentionRestartAndDeletion(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		ada := create(t, db, "Ada")
		bag := bagOf(ada.ID)
		ground := func(id int64) zoneio.Holder { return zoneio.Holder{Kind: zoneio.OnGround, ID: id} }
		pelts := func(n int64, from, to zoneio.Holder) zoneio.Entry {
			return zoneio.Entry{At: 1, Goods: world.Goods{Item: "pelt", Count: n}, From: from, To: to}
		}
		ada.Bag.Stacks = []world.Stack{{Item: "pelt", Count: 9}}
		entries := []zoneio.Entry{
			pelts(20, zoneio.Holder{}, bag), pelts(1, bag, zoneio.Holder{}),
			pelts(6, bag, ground(1)), pelts(4, bag, ground(2)), zoneio.WriteOff(1, 2, "panic"),
		}
		batch := Batch{Characters: []world.Character{ada}, Ledger: entries}
		if err := db.Characters.Save(t.Context(), 1, batch); err != nil {
			t.Fatal(err)
		}
		rows, err := r.query(t, `SELECT COUNT(*) FROM ledger`)
		if err != nil || rows[1] != fmt.Sprint(testRetention.Ledger.Rows) {
			t.Errorf("%v rows are kept: %v", rows, err)
		}
		gold := Balance{Item: "gold"}
		requireBalances(t, r, []Balance{gold, {Item: "pelt", Made: 20, Destroyed: 1, Lost: 4, Held: 9, Ground: 6}})

		_ = db.Close()
		db, _ = r.start(t)
		requireBalances(t, r, []Balance{gold, {Item: "pelt", Made: 20, Destroyed: 1, Lost: 10, Held: 9}})
		if err := db.Characters.Delete(t.Context(), ada.ID); err != nil {
			t.Fatal(err)
		}
		requireBalances(t, r, []Balance{gold, {Item: "pelt", Made: 20, Destroyed: 10, Lost: 10}})
	})
}

func TestLootInTransitCountsAsLostUntilItArrives(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db, transit := r.open(t), zoneio.Holder{Kind: zoneio.InTransit, ID: 1}
		from, to := zoneio.Holder{Kind: zoneio.OnGround, ID: 1}, zoneio.Holder{Kind: zoneio.OnGround, ID: 2}
		move := func(from, to zoneio.Holder, want Balance) {
			entry := zoneio.Entry{At: 1, Goods: world.Goods{Item: "pelt", Count: 3}, From: from, To: to}
			if err := db.Characters.Save(t.Context(), 1, Batch{Ledger: []zoneio.Entry{entry}}); err != nil {
				t.Fatal(err)
			}
			want.Item, want.Made = "pelt", 3
			requireBalances(t, r, []Balance{{Item: "gold"}, want})
		}
		move(zoneio.Holder{}, from, Balance{Ground: 3})
		move(from, transit, Balance{Lost: 3})
		move(transit, to, Balance{Ground: 3})
	})
}

func TestAnAuditFindsWhatTheLedgerDoesNotExplain(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		ada := create(t, db, "Ada")
		ada.Bag.Gold = 5
		gift := zoneio.Entry{Goods: world.Goods{Item: "ring", Count: 1}, To: bagOf(ada.ID)}
		batch := Batch{Characters: []world.Character{ada}, Ledger: []zoneio.Entry{gift}}
		if err := db.Characters.Save(t.Context(), 1, batch); err != nil {
			t.Fatal(err)
		}
		requireBalances(t, r, []Balance{{Item: "gold", Held: 5}, {Item: "ring", Made: 1}},
			"gold: 5 more exist than the ledger accounts for", "ring: 1 are missing")
	})
}

func TestARejectedBatchLeavesNoEntries(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		gift := zoneio.Entry{Goods: world.Goods{Item: "ring", Count: 1}, To: zoneio.Holder{Kind: zoneio.InBag, ID: 7}}
		batch := Batch{Characters: []world.Character{{ID: 7}}, Ledger: []zoneio.Entry{gift}}
		if err := r.open(t).Characters.Save(t.Context(), 1, batch); !errors.Is(err, ErrStaleEpoch) {
			t.Errorf("saving nobody: %v", err)
		}
		requireBalances(t, r, []Balance{{Item: "gold"}})
	})
}
