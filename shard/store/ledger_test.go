package store

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world"
)

func requireBooks(t *testing.T, dir string, want []Balance, wantFaults ...string) {
	t.Helper()
	books, faults, err := Audit(t.Context(), dir)
	if diff := cmp.Diff(want, books) + cmp.Diff(wantFaults, faults); diff != "" || err != nil {
		t.Fatalf("%v (-want +got):\n%s", err, diff)
	}
}

func TestTheBooksBalanceThroughRetentionRestartAndDeletion(t *testing.T) {
	dir := t.TempDir()
	db := open(t, dir)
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
	var rows int
	if err := db.reader.QueryRowContext(t.Context(), `SELECT COUNT(*) FROM ledger`).Scan(&rows); err != nil || rows != keep.Ledger.Rows {
		t.Errorf("%d rows are kept: %v", rows, err)
	}
	gold := Balance{Item: "gold"}
	requireBooks(t, dir, []Balance{gold, {Item: "pelt", Made: 20, Destroyed: 1, Lost: 4, Held: 9, Ground: 6}})

	_ = db.Close()
	db = open(t, dir)
	requireBooks(t, dir, []Balance{gold, {Item: "pelt", Made: 20, Destroyed: 1, Lost: 10, Held: 9}})
	if err := db.Delete(t.Context(), ada.ID); err != nil {
		t.Fatal(err)
	}
	requireBooks(t, dir, []Balance{gold, {Item: "pelt", Made: 20, Destroyed: 10, Lost: 10}})
}

func TestAnAuditFindsWhatTheLedgerDoesNotExplain(t *testing.T) {
	dir := t.TempDir()
	db := open(t, dir)
	ada := create(t, db, "Ada")
	ada.Bag.Gold = 5
	gift := world.Entry{Goods: world.Goods{Item: "ring", Count: 1}, To: world.Holder{Kind: world.InBag, ID: int64(ada.ID)}}
	if err := db.Save(t.Context(), 1, Batch{Characters: []world.Character{ada}, Ledger: []world.Entry{gift}}); err != nil {
		t.Fatal(err)
	}
	requireBooks(t, dir, []Balance{{Item: "gold", Held: 5}, {Item: "ring", Made: 1}}, "gold: 5 more exist than the ledger accounts for", "ring: 1 are missing")
}

func TestARejectedBatchLeavesNoEntries(t *testing.T) {
	dir := t.TempDir()
	gift := world.Entry{Goods: world.Goods{Item: "ring", Count: 1}, To: world.Holder{Kind: world.InBag, ID: 7}}
	if err := open(t, dir).Save(t.Context(), 1, Batch{Characters: []world.Character{{ID: 7}}, Ledger: []world.Entry{gift}}); !errors.Is(err, ErrStaleEpoch) {
		t.Errorf("saving nobody: %v", err)
	}
	requireBooks(t, dir, []Balance{{Item: "gold"}})
}
