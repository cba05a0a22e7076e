package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/shard/store/pgtest"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// oddText has what PostgreSQL refuses, and the characters that stand for it there.
const oddText = "a\x00b\xff\xc3 \U0010FE00\U0010FEFF\uFFFDé"

func withOddText(c world.Character) world.Character {
	c.Map, c.Fields = oddText, []world.Field{{Name: "nul\x00", Value: "\"\xff\\u0000\U0010FE00\""}}
	return c
}

func saveOddText(t *testing.T, db *DB) world.Character {
	c := withOddText(create(t, db, oddText))
	_, err := db.Accounts.Ban(t.Context(), oddText, 1, oddText)
	must(t, err, db.StaffLog.Record(t.Context(), StaffAction{Body: oddText}))
	batch := Batch{Characters: []world.Character{c}, Incidents: []zoneio.Incident{{Detail: oddText}}}
	must(t, db.Characters.Save(t.Context(), 1, batch))
	return c
}

func expectOddText(t *testing.T, r realm, want world.Character) {
	db := r.open(t)
	got, err := db.Characters.Find(t.Context(), oddText)
	account, accountErr := db.Accounts.Account(t.Context(), oddText, false)
	actions, actionsErr := db.StaffLog.Latest(t.Context(), 1)
	details, detailsErr := r.query(t, `SELECT detail FROM bot_metrics`)
	must(t, err, accountErr, actionsErr, detailsErr)
	expect(t, "the character", got, want)
	others := []string{account.BanReason, actions[0].Body, details[1]}
	expect(t, "the other texts", others, []string{oddText, oddText, oddText})
	_, err = db.Characters.Find(t.Context(), "\x00\xff")
	expectError(t, "an odd name", err, ErrNotFound)
}

func TestAnyTextIsKept(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		saved := saveOddText(t, db)
		must(t, db.Close())
		expectOddText(t, r, saved)
	})
}

func TestTextThatAReleaseEscapedIsReadBack(t *testing.T) {
	r := realm{url: pgtest.Restore(t, "testdata/played/postgres-1-odd-text.sql")}
	expectOddText(t, r, withOddText(world.Character{ID: 1, Name: oddText, Bot: true}))
}

func TestAMigrationKeepsTextAndNeverReusesAnID(t *testing.T) {
	from, to := realm{dir: t.TempDir()}, realm{url: pgtest.URL(t)}
	db := from.open(t)
	kept, deleted := saveOddText(t, db), create(t, db, "Gone")
	must(t, db.Characters.Delete(t.Context(), deleted.ID), db.Close())
	_, err := Migrate(t.Context(), from.dir, to.url)
	must(t, err)
	expectOddText(t, to, kept)
	must(t, os.Remove(filepath.Join(from.dir, urlFile)))
	expectOddText(t, from, kept)

	db, start := to.start(t)
	expect(t, "the start", start, 2)
	expect(t, "the next id", create(t, db, "Next").ID, deleted.ID+1)
	must(t, db.StaffLog.Record(t.Context(), StaffAction{}))
	must(t, db.Characters.Save(t.Context(), 1, Batch{Incidents: []zoneio.Incident{{}}}))
}

func TestAMigrationThatDiffersCommitsNothing(t *testing.T) {
	from, to := realm{dir: t.TempDir()}, realm{url: pgtest.URL(t)}
	db := from.open(t)
	saveOddText(t, db)
	must(t, db.Close())
	db = to.open(t)
	execute(t, db, `CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.time = 9; RETURN NEW; END'`)
	execute(t, db, `CREATE TRIGGER spoil BEFORE INSERT ON staff_log FOR EACH ROW EXECUTE FUNCTION spoil()`)
	const want = "table staff_log: the 1 rows of the copy differ"
	if _, err := Migrate(t.Context(), from.dir, to.url); err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v", err)
	}
	execute(t, db, `DROP TRIGGER spoil ON staff_log`)
	_, err := Migrate(t.Context(), from.dir, to.url)
	must(t, err)
}
