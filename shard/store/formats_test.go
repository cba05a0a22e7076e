package store

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/shard/store/pgtest"
	"github.com/tickhold/tickhold/shard/store/postgres"
	"github.com/tickhold/tickhold/shard/store/sqlite"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Each released format has a small database in testdata, and beside it what it held.
// They never change. A format that has none gets them at the first run of this test.
func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	steps, _ := filepath.Glob("migrations/sqlite/*.sql")
	if latest := fmt.Sprintf("testdata/format-%d", len(steps)); !exists(latest + ".db") {
		writeFixture(t, latest)
		t.Errorf("wrote %s.db and .json; commit them", latest)
	}
	files, _ := filepath.Glob("testdata/format-*.db")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			inEachStore(t, func(t *testing.T, r realm) { openFixture(t, file, r) })
		})
	}
}

// The realms in testdata/played were written by a released server, under real clients.
func TestARealmThatAReleaseWroteOpensWhole(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) {
		r := realm{dir: t.TempDir()}
		data, err := os.ReadFile("testdata/played/sqlite-6.db")
		must(t, err, os.WriteFile(filepath.Join(r.dir, sqlite.DatabaseFile), data, 0o600))
		comparePlayed(t, r, "testdata/played/sqlite-6.json")
	})
	t.Run("postgres", func(t *testing.T) {
		r := realm{url: pgtest.Restore(t, "testdata/played/postgres-1.sql")}
		comparePlayed(t, r, "testdata/played/postgres-1.json")
	})
}

func comparePlayed(t *testing.T, r realm, file string) {
	var want, got any
	text, err := os.ReadFile(file)
	must(t, err, json.Unmarshal(text, &want), json.Unmarshal(playedContents(t, r), &got))
	if diff := cmp.Diff(want, within(want, got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// playedContents opens a realm as a server does. It returns as JSON all that the store reads of it, and every
// row of the released tables.
func playedContents(t *testing.T, r realm) []byte {
	ctx, open, query, where := t.Context(), Open, sqlite.Query, r.dir
	tables := strings.Fields(`accounts characters realm bot_metrics ledger ledger_totals ground
		social_groups group_members staff_log`)
	if r.url != "" {
		open, query, where = OpenPostgres, postgres.Query, r.url
		tables = append(tables, "cluster", "nodes", "commits")
	}
	all := Retention{Age: 100 * 365 * 24 * time.Hour, Rows: 1000}
	db, err := open(ctx, where, RetentionPolicy{Metrics: all, Ledger: all, StaffLog: all})
	must(t, err)
	defer db.Close()

	var accounts, characters []any
	for _, name := range []string{"Zoë", "Spare", "Bram", "Cleo", "Dirk", "bot-bo"} {
		account, accountErr := db.Accounts.AccountOf(ctx, name)
		character, characterErr := db.Characters.Find(ctx, name)
		must(t, accountErr, characterErr)
		accounts, characters = append(accounts, account), append(characters, character)
	}
	ghosts, ghostsErr := db.Characters.Ghosts(ctx, lastCommitTime(t, db))
	groups, groupsErr := db.Characters.Groups(ctx)
	actions, actionsErr := db.StaffLog.Latest(ctx, 100)
	balances, faults, auditErr := r.audit(ctx)
	must(t, ghostsErr, groupsErr, actionsErr, auditErr)
	found := map[string]any{"accounts": accounts, "characters": characters, "ghosts": ghosts, "groups": groups,
		"deeds": actions, "books": balances, "faults": faults, "last commit": lastCommitTime(t, db)}

	for _, table := range tables {
		var lines [][]sql.NullString // the first has the names of the columns
		must(t, query(ctx, where, `SELECT * FROM `+table+` ORDER BY 1, 2`, func(line []sql.NullString) error {
			lines = append(lines, slices.Clone(line))
			return nil
		}))
		found["table "+table] = byColumn(lines)
	}
	text, err := json.Marshal(found)
	must(t, err)
	return text
}

func byColumn(lines [][]sql.NullString) (rows []map[string]any) {
	for i := 1; i < len(lines); i++ {
		row := map[string]any{}
		for column, value := range lines[i] {
			row[lines[0][column].String], _ = value.Value() // a string or nil, and never an error
		}
		rows = append(rows, row)
	}
	return rows
}

// openFixture migrates it first, if the realm is in PostgreSQL.
func openFixture(t *testing.T, file string, r realm) {
	var want, got any
	r.dir = t.TempDir()
	data, err := os.ReadFile(file)
	text, textErr := os.ReadFile(strings.TrimSuffix(file, ".db") + ".json")
	must(t, err, textErr, json.Unmarshal(text, &want))
	must(t, os.WriteFile(filepath.Join(r.dir, sqlite.DatabaseFile), data, 0o600))
	if r.url != "" {
		_, err := Migrate(t.Context(), r.dir, r.url)
		after, readErr := os.ReadFile(filepath.Join(r.dir, sqlite.DatabaseFile))
		must(t, err, readErr)
		if !bytes.Equal(data, after) {
			t.Error("the migration changed the original")
		}
	}
	must(t, json.Unmarshal(contents(t, r), &got))
	if diff := cmp.Diff(want, within(want, got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// within returns got without the fields that a later version has added.
func within(want, got any) any {
	oldList, _ := want.([]any)
	if list, isList := got.([]any); isList && len(list) == len(oldList) {
		kept := make([]any, len(list))
		for i := range list {
			kept[i] = within(oldList[i], list[i])
		}
		return kept
	}
	old, wasObject := want.(map[string]any)
	now, isObject := got.(map[string]any)
	if !wasObject || !isObject {
		return got
	}
	kept := map[string]any{}
	for key := range old {
		kept[key] = within(old[key], now[key])
	}
	return kept
}

func contents(t *testing.T, r realm) []byte {
	db, ctx := r.open(t), t.Context()
	account, accountErr := db.Accounts.Account(ctx, "Zoë", false)
	character, characterErr := db.Characters.Find(ctx, "Zoë")
	balances, _, auditErr := r.audit(ctx)
	groups, groupsErr := db.Characters.Groups(ctx)
	actions, actionsErr := db.StaffLog.Latest(ctx, 10)
	rows := func(table, columns string) string {
		lines, err := r.query(t, `SELECT concat_ws(' ', `+columns+`) FROM `+table+` ORDER BY id`)
		must(t, err)
		return strings.Join(lines[1:], "; ")
	}
	ledger := rows("ledger", "time, item, count, from_kind, from_id, to_kind, to_id, cause")
	metrics := rows("bot_metrics", "time, metric, character_id, name, map, shard, detail, value")
	text, err := json.MarshalIndent(map[string]any{
		"account": account, "character": character, "books": balances, "ledger": ledger,
		"metrics": metrics, "groups": groups, "deeds": actions,
	}, "", " ")
	if err := errors.Join(accountErr, characterErr, auditErr, groupsErr, actionsErr, err); err != nil {
		t.Fatal(err)
	}
	return text
}

func writeFixture(t *testing.T, stem string) {
	dir, ctx := t.TempDir(), t.Context()
	db := realm{dir: dir}.open(t)
	made := create(t, db, "Zoë")
	var c world.Character
	fill(reflect.ValueOf(&c).Elem(), new(int64))
	c.ID, c.Name = made.ID, made.Name
	_, banErr := db.Accounts.Ban(ctx, c.Name, 2_000_000_000, "a test")
	death := zoneio.Incident{
		Metric: zoneio.Died, At: 1, Character: c.ID, Name: c.Name, Map: "cave", Shard: 2, Detail: "wolf", Value: 3,
	}
	leader := social.Member{ID: c.ID, Rank: proto.Member_LEADER}
	guild := Group{ID: 7, Circle: proto.Roll_GUILD, Name: "Zoë's Own", Members: []social.Member{leader}}
	_, muteErr := db.Accounts.Mute(ctx, c.Name, 2_100_000_000)
	_, roleErr := db.Accounts.SetRole(ctx, 1, "gm")
	actionErr := db.StaffLog.Record(ctx, StaffAction{
		At: 1, Actor: "Zoë", Via: "chat", Request: "POST /api/announce", Body: `{"text":"Hi"}`, Outcome: "ok",
	})
	saveErr := db.Characters.Save(ctx, 1, Batch{
		Characters: []world.Character{c}, Ledger: StartingEntries(1, &c),
		Incidents: []zoneio.Incident{death}, Groups: []Group{guild},
	})
	must(t, banErr, muteErr, roleErr, actionErr, saveErr, os.MkdirAll("testdata", 0o750))
	if err := errors.Join(sqlite.Backup(ctx, dir, stem+".db"), db.Close()); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(stem+".json", contents(t, realm{dir: dir}), 0o600); err != nil {
		t.Fatal(err)
	}
}
