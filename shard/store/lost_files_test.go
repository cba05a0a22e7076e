package store

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/sqlite"
	"github.com/tickhold/tickhold/world"
)

const walSuffix, shmSuffix, lockFile = "-wal", "-shm", "realm.lock"

// copyFile writes over a file that exists, as cp does.
func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	return errors.Join(err, os.WriteFile(to, data, 0o600))
}

// closedRealm returns the file of a realm that has one character.
func closedRealm(t *testing.T, name string) string {
	r := realm{dir: t.TempDir()}
	db := r.open(t)
	create(t, db, name)
	must(t, db.Close())
	return filepath.Join(r.dir, sqlite.DatabaseFile)
}

func expectText(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want %q", err, want)
	}
}

func TestALostDatabaseIsRescued(t *testing.T) {
	t.Parallel()
	other := closedRealm(t, "Other")
	for name, mistake := range map[string]func(path, earlier, backup string) error{
		"deleted":              func(path, _, _ string) error { return os.Remove(path) },
		"moved":                func(path, _, _ string) error { return os.Rename(path, path+".old") },
		"folder deleted":       func(path, _, _ string) error { return os.RemoveAll(filepath.Dir(path)) },
		"replaced":             func(path, _, backup string) error { return os.Rename(backup, path) },
		"emptied":              func(path, _, _ string) error { return os.Truncate(path, 0) },
		"cut short":            func(path, _, _ string) error { return os.Truncate(path, 8192) },
		"backup copied over":   func(path, _, backup string) error { return copyFile(backup, path) },
		"old self copied over": func(path, earlier, _ string) error { return copyFile(earlier, path) },
		"other copied over":    func(path, _, _ string) error { return copyFile(other, path) },
		"WAL deleted":          func(path, _, _ string) error { return os.Remove(path + walSuffix) },
		"WAL emptied":          func(path, _, _ string) error { return os.Truncate(path+walSuffix, 0) },
		"index deleted":        func(path, _, _ string) error { return os.Remove(path + shmSuffix) },
		"index emptied":        func(path, _, _ string) error { return os.Truncate(path+shmSuffix, 0) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, earlier, backup := t.Context(), closedRealm(t, "Offline"), filepath.Join(t.TempDir(), "backup")
			r := realm{dir: t.TempDir()}
			path := filepath.Join(r.dir, sqlite.DatabaseFile)
			must(t, copyFile(earlier, path), sqlite.Backup(ctx, filepath.Dir(earlier), backup))
			db := r.open(t)
			ada, gone := create(t, db, "Ada"), create(t, db, "Gone")
			must(t, db.Characters.Delete(ctx, gone.ID), mistake(path, earlier, backup))
			left, _ := os.ReadFile(path)

			ada.Bag.Gold = 9
			batch := Batch{Characters: []world.Character{ada}, Ledger: StartingEntries(1, &ada)}
			saved := db.Characters.Save(ctx, 1, batch)
			expectError(t, "the save", saved, sqlite.ErrRescued)
			_, err := db.Accounts.CreateAccount(ctx, Account{Name: "Late"})
			expectText(t, err, "while the server ran")
			loss, ok := errors.AsType[*sqlite.LossError](db.Close())
			if !ok {
				t.Fatal("closing reported no loss")
			}
			overwritten := name != "moved" && !strings.HasSuffix(name, "deleted")
			if now, _ := os.ReadFile(path); overwritten && !bytes.Equal(left, now) {
				t.Error("the file that was put in the database's place was changed")
			}

			_, err = r.try(ctx)
			expectText(t, err, loss.Rescue)
			must(t, os.Rename(loss.Rescue, path))
			got, err := r.open(t).Characters.Find(ctx, "Ada")
			names, namesErr := r.query(t, `SELECT name FROM characters ORDER BY id`)
			_, faults, auditErr := r.audit(ctx)
			must(t, err, namesErr, auditErr)
			expect(t, "the character", got, ada)
			expect(t, "the characters", names[1:], []string{"Offline", "Ada"})
			expect(t, "the audit's faults", len(faults), 0)
		})
	}
}

func TestADeletedRescueFileIsWrittenAgain(t *testing.T) {
	t.Parallel()
	r, ctx := realm{dir: t.TempDir()}, t.Context()
	db := r.open(t)
	ada := create(t, db, "Ada")
	must(t, os.RemoveAll(r.dir))
	ada.Level = 7
	expectError(t, "the save", db.Characters.Save(ctx, 1, Batch{Characters: []world.Character{ada}}), sqlite.ErrRescued)
	must(t, os.RemoveAll(r.dir))
	loss, _ := errors.AsType[*sqlite.LossError](db.Close())
	must(t, os.Rename(loss.Rescue, filepath.Join(r.dir, sqlite.DatabaseFile)))
	got, err := r.open(t).Characters.Find(ctx, "Ada")
	must(t, err)
	expect(t, "the character", got, ada)
}

func connectBeside(t *testing.T, r realm) *sql.DB {
	other, err := sql.Open("sqlite", filepath.Join(r.dir, sqlite.DatabaseFile)+"?_pragma=busy_timeout(2000)")
	must(t, err)
	t.Cleanup(func() { _ = other.Close() })
	return other
}

func TestOtherProgramsMayUseTheDatabase(t *testing.T) {
	t.Parallel()
	r, ctx := realm{dir: t.TempDir()}, t.Context()
	db := r.open(t)
	ada, other := create(t, db, "Ada"), connectBeside(t, r)
	for _, text := range []string{
		`UPDATE characters SET level = 3`, `PRAGMA wal_checkpoint(PASSIVE)`, `PRAGMA wal_checkpoint(RESTART)`,
		`PRAGMA wal_checkpoint(TRUNCATE)`, `CREATE TABLE notes AS SELECT zeroblob(5000000)`, `DROP TABLE notes`,
		`VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`, `ANALYZE`,
	} {
		_, err := other.ExecContext(ctx, text)
		db.Files.CheckFiles(ctx)
		must(t, err, db.Files.Lost(), db.Characters.Save(ctx, 1, Batch{Characters: []world.Character{ada}}))
	}
	must(t, db.Close())
}

func TestTheWALShrinksAfterALongReader(t *testing.T) {
	const walLimit = 8 << 20
	t.Parallel()
	r, ctx := realm{dir: t.TempDir()}, t.Context()
	db := r.open(t)
	ada := create(t, db, "Ada")
	reader, err := connectBeside(t, r).BeginTx(ctx, nil)
	must(t, err)
	must(t, reader.QueryRowContext(ctx, `SELECT starts FROM realm`).Scan(new(int)))
	execute(t, db, `CREATE TABLE filler AS SELECT zeroblob(12000000)`)
	size := func() int64 {
		info, err := os.Stat(filepath.Join(r.dir, sqlite.DatabaseFile+walSuffix))
		must(t, err)
		return info.Size()
	}
	expect(t, "the WAL has grown", size() > walLimit, true)
	must(t, reader.Rollback())
	for range 2 { // one checkpoints, and the next starts the WAL over
		must(t, db.Characters.Save(ctx, 1, Batch{Characters: []world.Character{ada}}))
	}
	expect(t, "the WAL's size", size(), walLimit)

	var full bool
	must(t, db.general.Transact(ctx, func(tx *stmt.Tx) error {
		return tx.Run(stmt.New(`PRAGMA fullfsync`).Into(&full))
	}))
	expect(t, "fullfsync", full, true)
}

func TestAStartChecksWhatACrashLeft(t *testing.T) {
	t.Parallel()
	running, other, backup := realm{dir: t.TempDir()}, closedRealm(t, "Other"), filepath.Join(t.TempDir(), "backup")
	db := running.open(t)
	create(t, db, "Ada")
	must(t, sqlite.Backup(t.Context(), running.dir, backup))
	create(t, db, "Bob")
	for name, test := range map[string]struct {
		mistake        func(path string) error
		refusal, names string
	}{
		"nothing":     {mistake: func(string) error { return nil }, names: "Ada Bob"},
		"a backup":    {mistake: func(path string) error { return copyFile(backup, path) }, names: "Ada"},
		"no database": {mistake: os.Remove, refusal: "is missing, but its WAL is there"},
		"empty":       {mistake: func(path string) error { return os.Truncate(path, 0) }, refusal: "is empty"},
		"another":     {mistake: func(path string) error { return copyFile(other, path) }, refusal: "another database"},
	} {
		t.Run(name, func(t *testing.T) {
			r := realm{dir: t.TempDir()}
			from, path := filepath.Join(running.dir, sqlite.DatabaseFile), filepath.Join(r.dir, sqlite.DatabaseFile)
			must(t, copyFile(from, path), copyFile(from+walSuffix, path+walSuffix), test.mistake(path))
			if test.refusal != "" {
				_, err := r.try(t.Context())
				expectText(t, err, test.refusal)
				expect(t, "the WAL is kept", exists(path+walSuffix), true)
				return
			}
			r.open(t)
			names, err := r.query(t, `SELECT name FROM characters ORDER BY id`)
			must(t, err)
			expect(t, "the characters", strings.Join(names[1:], " "), test.names)
		})
	}
}

func TestADeletedLockFileLetsNoSecondServerIn(t *testing.T) {
	t.Parallel()
	r := realm{dir: t.TempDir()}
	r.open(t)
	must(t, os.Remove(filepath.Join(r.dir, lockFile)))
	_, err := r.try(t.Context())
	expectText(t, err, "in use by another server")
}
