package store

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/pressly/goose/v3"

	"github.com/tickhold/tickhold/shard/store/sqlite"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

func TestMetricsKeepToTheirRetention(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		save := func(now world.Time, count int, want ...string) {
			t.Helper()
			var batch Batch
			for i := range count {
				detail := fmt.Sprint(now/1000, "s'", i)
				batch.Incidents = append(batch.Incidents, zoneio.Incident{Metric: zoneio.Died, At: now, Detail: detail})
			}
			err := db.Characters.Save(t.Context(), now, batch)
			got, queryErr := r.query(t, `SELECT detail FROM character_db.bot_metrics
				WHERE metric = 'death' ORDER BY id;`)
			diff := cmp.Diff(append([]string{"detail"}, want...), got)
			if diff != "" || errors.Join(err, queryErr) != nil {
				t.Errorf("%v (-want +got):\n%s", errors.Join(err, queryErr), diff)
			}
		}
		save(0, 4, "0s'0", "0s'1", "0s'2", "0s'3")
		save(30_000, 2, "0s'1", "0s'2", "0s'3", "30s'0", "30s'1")
		save(world.Time(0).Add(testRetention.Metrics.Age+time.Second), 1, "30s'0", "30s'1", "61s'0")
	})
}

func TestAQueryChangesNothing(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		create(t, db, "Ada")
		for _, text := range []string{
			`DELETE FROM characters`, `DROP TABLE character_db.bot_metrics`,
			`PRAGMA query_only = 0; DELETE FROM characters`, `COMMIT; DELETE FROM characters`,
		} {
			if _, err := r.query(t, text); err == nil {
				t.Errorf("%s was allowed", text)
			}
		}
		if err := db.Close(); err != nil {
			t.Fatal(err)
		}
		if got, err := r.query(t, `SELECT name FROM characters`); err != nil || len(got) != 2 {
			t.Errorf("with no server the characters are %v, %v", got, err)
		}
	})
}

func TestIncidentsThatWaitAreBounded(t *testing.T) {
	var q Queue
	q.Add(1, Batch{Incidents: make([]zoneio.Incident, maxIncidents)})
	q.Add(1, Batch{Incidents: []zoneio.Incident{{Name: "the latest"}}})
	if got := q.Take().Incidents; len(got) != maxIncidents || got[maxIncidents-1].Name != "the latest" {
		t.Errorf("%d wait", len(got))
	}
}

func TestTheDeadOfFormatOneGetTheirRecords(t *testing.T) {
	dir := t.TempDir()
	old, err := sql.Open("sqlite", filepath.Join(dir, sqlite.DatabaseFile))
	provider, providerErr := goose.NewProvider(goose.DialectSQLite3, old, os.DirFS("migrations/sqlite"))
	if err := errors.Join(err, providerErr); err != nil {
		t.Fatal(err)
	}
	_, upErr := provider.UpTo(t.Context(), 1)
	_, err = old.ExecContext(t.Context(), `UPDATE realm SET time = 77; INSERT INTO characters VALUES
		(1, 1, 'Ada', 'ada', 0, 1, 1, 'cave', 2, 300, 400, 0, 0, 1, 0, 0, 0, 0),
		(2, 1, 'Bo', 'bo', 0, 1, 1, 'cave', 2, 300, 400, 0, 9, 1, 0, 0, 0, 0)`)
	if err := errors.Join(upErr, err, old.Close()); err != nil {
		t.Fatal(err)
	}
	got, err := loadCharacters(t.Context(), realm{dir: dir}.open(t).general, `ORDER BY id`)
	want := world.Death{Number: 1, At: 77, Map: "cave", Shard: 2, Position: world.Point{X: 300, Y: 400}}
	if err != nil || got[0].Life != world.Dead || got[0].Death != want ||
		got[1].Life != world.Alive || got[1].Death != (world.Death{}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
