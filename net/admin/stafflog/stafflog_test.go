package stafflog

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard/store"
)

// table is staff_log in memory.
type table struct {
	mu     sync.Mutex
	rows   []store.StaffAction
	locked bool
}

func (t *table) Record(_ context.Context, d store.StaffAction) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.locked {
		return errors.New("the database is locked")
	}
	if !slices.Contains(t.rows, d) {
		t.rows = append(t.rows, d)
	}
	return nil
}

func (t *table) Latest(_ context.Context, count int) ([]store.StaffAction, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.rows[max(0, len(t.rows)-count):]), nil
}

func (t *table) unlock() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.locked = false
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEntriesOutlastALockARestartAndATornLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder, db := t.TempDir(), &table{locked: true}
		kick := store.StaffAction{At: 5, Request: "kick"}
		first, err := Open(folder, db, zap.NewNop())
		must(t, err)
		first.Add(kick)
		text, err := os.ReadFile(first.file.path)
		must(t, err)
		must(t, os.WriteFile(first.file.path, append(text, "\n{\"time\":"...), 0o600))
		first.Add(kick)

		second, err := Open(folder, db, zap.NewNop())
		must(t, err)
		go second.Run(t.Context())
		second.Add(store.StaffAction{At: 9, Request: "ban \xff"})
		time.Sleep(time.Hour)
		want := []store.StaffAction{kick, {At: 6, Request: "kick"}, {At: 9, Request: "ban \uFFFD"}}
		waiting, err := second.Latest(t.Context(), 2)
		must(t, err)
		db.unlock()
		time.Sleep(time.Second)
		stored, err := db.Latest(t.Context(), 10)
		must(t, err)
		if diff := cmp.Diff(want[1:], waiting) + cmp.Diff(want, stored); diff != "" {
			t.Error(diff)
		}
		if _, err := os.Stat(second.file.path); err == nil {
			t.Error("the file is left")
		}
	})
}

func TestALogIsFullUntilTheDatabaseIsBack(t *testing.T) {
	folder := t.TempDir()
	must(t, os.WriteFile(fileIn(folder).path, slices.Repeat([]byte("\n{}"), MaxPending), 0o600))
	l, err := Open(folder, new(table), zap.NewNop())
	must(t, err)
	before := l.Full()
	l.Finish(t.Context())
	if !before || l.Full() {
		t.Errorf("it was full: %t, and is full: %t", before, l.Full())
	}
}
