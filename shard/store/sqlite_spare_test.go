package store

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheSpareTablesFollowEveryChange(t *testing.T) {
	t.Parallel()
	r, rescued := realm{dir: t.TempDir()}, realm{dir: t.TempDir()}
	must(t, copyFile("testdata/played/sqlite-6.db", filepath.Join(r.dir, databaseFile)))
	_, err := connectBeside(t, r).ExecContext(t.Context(), `ALTER TABLE accounts ADD note TEXT;
		CREATE TABLE notes (name TEXT PRIMARY KEY); INSERT INTO notes VALUES (NULL)`)
	must(t, err)
	db := r.open(t)
	saveOddText(t, db)
	for _, change := range []string{
		`UPDATE realm SET time = time + 1`,
		`UPDATE staff_log SET id = id + 100`,
		`REPLACE INTO ledger_totals SELECT item, made + 1, destroyed, lost FROM ledger_totals`,
		`DELETE FROM group_members WHERE character_id = (SELECT MIN(character_id) FROM group_members)`,
		`INSERT INTO downtime VALUES (1, 2), (3, 4)`,
		`DELETE FROM downtime WHERE began = 1`,
	} {
		execute(t, db, change)
	}
	file := filepath.Join(rescued.dir, databaseFile)
	must(t, os.WriteFile(file, nil, 0o600), db.Files.main.writeSpares(t.Context(), db.Files.spares, file))
	for _, table := range db.Files.spares {
		all := `SELECT json_array(` + quoted(table.columns...) + `) AS whole FROM ` + table.name + ` ORDER BY whole`
		want, wantErr := r.query(t, all)
		got, err := rescued.query(t, all)
		must(t, wantErr, err)
		expect(t, table.name, got, want)
	}
}
