package store

import (
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world"
)

func requireBooks(t *testing.T, r realm, want []Balance, wantFaults ...string) {
	t.Helper()
	books, faults, err := r.audit(t.Context())
	if diff := cmp.Diff(want, books) + cmp.Diff(wantFaults, faults); diff != "" || err != nil {
		t.Fatalf("%v (-want +got):\n%s", err, diff)
	}
}

func TestTheBooksBalanceThroughRetentionRestartAndDeletion(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		ada := create(t, db, "Ada")
		bag, ground := world.Holder{Kind: world.InBag, ID: int64(ada.ID)}, func(id int64) world.Holder { return world.Holder{Kind: world.OnGround, ID: id} }
		pelts := func(n int64, from, to world.Holder) world.Entry {
			return world.Entry{At: 1, Goods: world.Goods{Item: "pelt", Count: n}, From: from, To: to}
		}
		ada.Bag.Stacks = []world.Stack{{Item: "pelt", Count: 9}}
		entries := []world.Entry{
			pelts(20, world.Holder{}, bag), pelts(1, bag, world.Holder{}), pelts(6, bag, ground(1)), pelts(4, bag, ground(2)), world.WriteOff(1, 2, "panic"),
		}
		if err := db.Save(t.Context(), 1, Batch{Characters: []world.Character{ada}, Ledger: entries}); err != nil {
			t.Fatal(err)
		}
		if rows, err := r.query(t, `SELECT COUNT(*) FROM ledger`); err != nil || rows[1] != fmt.Sprint(keep.Ledger.Rows) {
			t.Errorf("%v rows are kept: %v", rows, err)
		}
		gold := Balance{Item: "gold"}
		requireBooks(t, r, []Balance{gold, {Item: "pelt", Made: 20, Destroyed: 1, Lost: 4, Held: 9, Ground: 6}})

		_ = db.Close()
		db, _ = r.start(t)
		requireBooks(t, r, []Balance{gold, {Item: "pelt", Made: 20, Destroyed: 1, Lost: 10, Held: 9}})
		if err := db.Delete(t.Context(), ada.ID); err != nil {
			t.Fatal(err)
		}
		requireBooks(t, r, []Balance{gold, {Item: "pelt", Made: 20, Destroyed: 10, Lost: 10}})
	})
}

func TestLootInTransitCountsAsLostUntilItArrives(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db, transit := r.open(t), world.Holder{Kind: world.InTransit, ID: 1}
		from, to := world.Holder{Kind: world.OnGround, ID: 1}, world.Holder{Kind: world.OnGround, ID: 2}
		move := func(from, to world.Holder, want Balance) {
			entry := world.Entry{At: 1, Goods: world.Goods{Item: "pelt", Count: 3}, From: from, To: to}
			if err := db.Save(t.Context(), 1, Batch{Ledger: []world.Entry{entry}}); err != nil {
				t.Fatal(err)
			}
			want.Item, want.Made = "pelt", 3
			requireBooks(t, r, []Balance{{Item: "gold"}, want})
		}
		move(world.Holder{}, from, Balance{Ground: 3})
		move(from, transit, Balance{Lost: 3})
		move(transit, to, Balance{Ground: 3})
	})
}

func TestAnAuditFindsWhatTheLedgerDoesNotExplain(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		ada := create(t, db, "Ada")
		ada.Bag.Gold = 5
		gift := world.Entry{Goods: world.Goods{Item: "ring", Count: 1}, To: world.Holder{Kind: world.InBag, ID: int64(ada.ID)}}
		if err := db.Save(t.Context(), 1, Batch{Characters: []world.Character{ada}, Ledger: []world.Entry{gift}}); err != nil {
			t.Fatal(err)
		}
		requireBooks(t, r, []Balance{{Item: "gold", Held: 5}, {Item: "ring", Made: 1}}, "gold: 5 more exist than the ledger accounts for", "ring: 1 are missing")
	})
}

func TestARejectedBatchLeavesNoEntries(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		gift := world.Entry{Goods: world.Goods{Item: "ring", Count: 1}, To: world.Holder{Kind: world.InBag, ID: 7}}
		if err := r.open(t).Save(t.Context(), 1, Batch{Characters: []world.Character{{ID: 7}}, Ledger: []world.Entry{gift}}); !errors.Is(err, ErrStaleEpoch) {
			t.Errorf("saving nobody: %v", err)
		}
		requireBooks(t, r, []Balance{{Item: "gold"}})
	})
}
