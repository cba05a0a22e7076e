package store

import (
	"errors"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
)

// impersonalTables are left as they are by a deletion, and out of an export.
var impersonalTables = []string{
	"goose_db_version", "realm", "downtime", "ledger", "ledger_totals", "ground", "instances",
	"social_groups", "group_members", "account_skeletons", "character_skeletons", "schedules",
	"leaderboards", "leaderboard_scores", "leaderboard_ranges",
	// These are the state of a game's scripts, which a deletion cannot change without changing what that means.
	"shared_values", "operations", "deliveries", "http_requests",
	// A request is there only as a hash, and its answer only encrypted.
	"admin_tokens", "admin_requests",
}

func TestEveryTableSaysWhetherItHoldsNames(t *testing.T) {
	db, err := Open(t.Context(), t.TempDir(), RetentionPolicy{})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var tables []string
	query := stmt.New(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'`)
	if err := db.general.Read(t.Context(), query.Each(stmt.AppendTo(&tables))); err != nil {
		t.Fatal(err)
	}
	for _, table := range tables {
		personal := slices.ContainsFunc(personalTables, func(p personalTable) bool { return p.name == table })
		if personal == slices.Contains(impersonalTables, table) {
			t.Errorf("the table %s must be in one of personalTables and impersonalTables", table)
		}
	}
}

func TestADeletionReadsEveryPage(t *testing.T) {
	ctx := t.Context()
	db, err := Open(ctx, t.TempDir(), RetentionPolicy{})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	fill := stmt.New(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO staff_log (time, actor, via, request, body, outcome)
		SELECT i, IIF(i % ? < 2, 'ada', 'bob'), 'chat', '', '', 'ok' FROM n`, 3*rowsAtOnce, rowsAtOnce)
	var forgotten, kept int
	count := stmt.New(`SELECT SUM(actor = 'deleted#7'), SUM(actor = 'bob') FROM staff_log`).Into(&forgotten, &kept)
	err = errors.Join(db.general.Transact(ctx, fill.Run),
		db.Accounts.Forget(ctx, NamesOf([]Deletion{{Account: Account{ID: 7, Name: "Ada"}}})),
		db.general.Read(ctx, count))
	if err != nil || forgotten != 6 || kept != 3*rowsAtOnce-6 {
		t.Errorf("%d rows were changed and %d kept: %v", forgotten, kept, err)
	}
}

func TestOnlyNamesAreForgotten(t *testing.T) {
	n := NamesOf([]Deletion{{Account{ID: 7, Name: "ban"}, []Named{{1, "Émile"}, {2, "gold"}, {3, "ok"}}}})
	for _, c := range []struct {
		forget     func(string) string
		text, want string
	}{
		{n.words, "ÉMILE's axe, not Émiles or Émile-2 (émile)", "deleted#7's axe, not Émiles or Émile-2 (deleted#7)"},
		{n.request, "POST /api/characters/émile/ban", "POST /api/characters/deleted#7/ban"},
		{n.request, "POST /api/characters/ban/ban", "POST /api/characters/ban/ban"},
		{n.request, "POST /api/accounts/BAN/role", "POST /api/accounts/deleted#7/role"},
		{n.body, `{"item":"gold","count":9007199254740993}`, `{"item":"gold","count":9007199254740993}`},
		{
			n.body, `{"n":9007199254740993,"text":"\u003cÉmile\u003e"}`,
			`{"n":9007199254740993,"text":"\u003cdeleted#7\u003e"}`,
		},
		{n.feedEntry, `{"Value":{"Value":"\"Émile\""}}`, `{"Forgotten":true}`},
		{n.feedEntry, `{"Notified":1}`, `{"Notified":1}`},
		{n.outcome, "ok", "ok"},
		{n.outcome, `there is no character "ok"`, `there is no character "deleted#7"`},
		{n.contacts, `[{"name":"émile"},{"name":"ban"}]`, `[{"name":"ban"}]`},
		{
			n.containers, `[{"kind":"bank","items":[{"item":"axe","count":1,"instance":{"id":"1","maker":"Émile"}}]}]`,
			`[{"kind":"bank","items":[{"item":"axe","count":1,"instance":{"id":"1"}}]}]`,
		},
		{n.goods, `[{"maker"`, `[{"maker"`},
	} {
		if got := c.forget(c.text); got != c.want {
			t.Errorf("%s became %s, want %s", c.text, got, c.want)
		}
	}
}
