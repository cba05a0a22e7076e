package sqlite

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
)

func TestTheSpareTablesFollowEveryChange(t *testing.T) {
	ctx, dir, rescued := t.Context(), t.TempDir(), t.TempDir()
	path := filepath.Join(dir, DatabaseFile)
	played, err := os.ReadFile("../testdata/played/sqlite-6.db")
	must(t, err, os.WriteFile(path, played, 0o600))
	other, err := connect(path, "")
	must(t, err)
	defer other.Close()
	_, err = other.ExecContext(ctx, `ALTER TABLE accounts ADD note TEXT;
		CREATE TABLE notes (name TEXT PRIMARY KEY); INSERT INTO notes VALUES (NULL)`)
	must(t, err)
	db, err := Open(ctx, path)
	must(t, err)
	defer db.Close()
	execute := func(text string, args ...any) {
		must(t, db.Transact(ctx, func(tx *stmt.Tx) error { return tx.Run(stmt.New(text, args...)) }))
	}
	const oddText = "a\x00b\xff\xc3 \U0010FE00\U0010FEFF\uFFFDé"
	execute(`INSERT INTO accounts (name, name_key, bot, password_hash) VALUES (?1, ?1, FALSE, '')`, oddText)
	execute(`UPDATE characters SET map = ?1, fields = ?1`, oddText)
	for _, change := range []string{
		`UPDATE realm SET time = time + 1`,
		`UPDATE staff_log SET id = id + 100`,
		`REPLACE INTO ledger_totals SELECT item, made + 1, destroyed, lost FROM ledger_totals`,
		`DELETE FROM group_members WHERE character_id = (SELECT MIN(character_id) FROM group_members)`,
		`INSERT INTO downtime VALUES (1, 2), (3, 4)`,
		`DELETE FROM downtime WHERE began = 1`,
	} {
		execute(change)
	}
	file := filepath.Join(rescued, DatabaseFile)
	must(t, os.WriteFile(file, nil, 0o600), db.main.writeSpares(ctx, db.spares, file))
	for _, table := range db.spares {
		all := stmt.New(`SELECT json_array(` + stmt.Quote(table.columns...) + `) AS whole
			FROM ` + table.name + ` ORDER BY whole`)
		var want, got []string
		must(t, ReadFolder(ctx, dir, all.Each(stmt.AppendTo(&want))))
		must(t, ReadFolder(ctx, rescued, all.Each(stmt.AppendTo(&got))))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", table.name, diff)
		}
	}
}

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}
