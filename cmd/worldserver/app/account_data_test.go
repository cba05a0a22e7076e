package app_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/worldtest"
)

// In smithy, anyone can have a sword that another has made, and more data than one frame holds.
const smithy = `
-- world.toml --
economy.kit = [{ item = "gold", count = 9 }]
-- items.toml --
[sword]
-- a.lua --
game.on("command", "sword", function(e) game.make(e.id, "sword", {maker = e.text}) end)
game.on("command", "hoard", function(e)
  for i = 1, 16 do game.make(e.id, "sword", {data = string.rep("<", 80), description = string.rep("<", 200)}) end
end)
` + twoMaps

func querySQL(t *testing.T, data, query string) string {
	t.Helper()
	got := servertest.Run(t, "", "sql", "--data", data, query)
	if got.Status != 0 {
		t.Fatalf("%s gave %+v", query, got)
	}
	return got.Out
}

// tablesWith searches every table of a realm for names in lower case.
func tablesWith(t *testing.T, data, schema string, names ...string) (found []string) {
	t.Helper()
	tables := "SELECT name FROM pragma_table_list WHERE schema = 'character_db' ORDER BY 1"
	if schema != "" {
		tables = "SELECT schemaname || '.' || tablename FROM pg_tables WHERE schemaname = 'character_db' ORDER BY 1"
	}
	tables = querySQL(t, data, tables)
	contains(t, tables, "accounts")
	for table := range strings.FieldsSeq(tables) {
		rows := strings.ToLower(querySQL(t, data, "SELECT * FROM "+table))
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(rows, name) }) {
			found = append(found, strings.TrimPrefix(table, schema))
		}
	}
	return found
}

// befriend brings a new character into the world, with a friend and a sword that is the friend's work.
func befriend(t *testing.T, s *servertest.Server, name, friend string) *client.Conn {
	conn := ask(t, s, client.Register(name, password), client.CreateCharacter(name))
	must(t, conn.Request(t.Context(), client.Enter(conn.Account.Characters[0].Id)))
	must(t, conn.Do(t.Context(), client.Petition(proto.Roll_FRIENDS, proto.Petition_ADD, strings.ToUpper(friend))))
	must(t, conn.Do(t.Context(), client.Say("/sword "+friend)))
	return conn
}

// deleteZenobia has an account leave its names wherever it can, and deletes it at one node while it plays at another.
func deleteZenobia(t *testing.T, a, b member, schema string) {
	ctx := t.Context()
	zenobia := newChatUser(t, ask(t, a.Server, client.Register("quillon", password),
		client.CreateCharacter("Zénobia"), client.CreateCharacter("Xerxa"), client.Enter(1)))
	online, offline := befriend(t, a.Server, "Bob", "Zénobia"), befriend(t, a.Server, "Cy", "Xerxa")
	must(t, offline.Request(ctx, client.Leave()))
	contains(t, zenobia.try("/hoard"), "<nil>")
	must(t, zenobia.Do(ctx, client.Petition(proto.Roll_GUILD, proto.Petition_FOUND, "Smiths")))
	until(t, zenobia.Conn, "it has a guild", func() bool { return len(zenobia.Circles.Guild) == 1 })
	must(t, zenobia.Do(ctx, client.Petition(proto.Roll_GUILD, proto.Petition_ADD, "Bob")))
	until(t, online, "it is invited", func() bool { return len(online.Circles.Invitations) == 1 })
	must(t, online.Do(ctx, client.Petition(proto.Roll_GUILD, proto.Petition_ACCEPT, "Zénobia")))
	until(t, online, "it is a member", func() bool { return len(online.Circles.Guild) == 2 })
	for _, line := range []string{
		"role quillon gm", "give zénobia gold 5", "kill Zénobia", "announce Hail, Zénobia!", "ban Cy 1h rude to Xerxa",
	} {
		command(t, a.data, line, 0)
	}
	zenobia.types("/find Bob", "Bob")
	must(t, zenobia.Do(ctx, client.Release()))
	command(t, a.data, "revive Xerxa", 1)
	awaitSQL(t, a.data, "SELECT COUNT(*) FROM "+schema+"group_members", "2\n")
	names := []string{"quillon", "nobia", "xerxa"}
	contains(t, fmt.Sprint(tablesWith(t, a.data, schema, names...)),
		"accounts", "bot_metrics", "characters", "staff_log")

	owner := ask(t, b.Server, client.Login("quillon", password))
	exported, err := owner.ExportAccount(ctx)
	must(t, err)
	contains(t, string(exported),
		`"name":"quillon"`, `"name":"Xerxa"`, `"gold":14`, `"item":"sword"`, `"name":"Smiths"`)
	if !json.Valid(exported) || len(exported) < proto.MaxServerFrame || strings.Contains(string(exported), "argon2") {
		t.Errorf("the export has %d bytes: %.1000s", len(exported), exported)
	}
	command(t, b.data, "export-account quillon", 0, `"name": "Xerxa"`)
	contains(t, fmt.Sprint(owner.DeleteAccount(ctx, newPassword)), "the password is wrong")
	must(t, owner.DeleteAccount(ctx, password))
	contains(t, lastWord(t, zenobia.Conn), "account_deleted")
	awaitSQL(t, a.data, "SELECT name FROM "+schema+"accounts ORDER BY id", "Bob\nCy\n")
	until(t, online, "it has no friend, and is alone in its guild", func() bool {
		return len(online.Circles.Friends) == 0 && len(online.Circles.Guild) == 1
	})
	isRefused(t, ask(t, a.Server), client.Resume(zenobia.Token), "session_over")
	command(t, a.data, "log", 0, "characters/deleted#1/give", "Hail, deleted#1!", "accounts/deleted#1/export")
	a.Signal(syscall.SIGTERM) // which saves the one who is online
	if found := tablesWith(t, a.data, schema, names...); found != nil {
		t.Errorf("these tables still have a name: %v", found)
	}
	awaitSQL(t, a.data, "SELECT COUNT(*) FROM "+schema+"instances", "2\n")
	expect(t, 0, []string{"audit", "--data", a.data})
}

func TestADeletedAccountLeavesItsNamesInNoTable(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	only := member{servertest.Start(t, data, "--world", servertest.Folder(t, worldtest.Files(smithy))), data}
	deleteZenobia(t, only, only, "")
}

func TestAnAccountIsDeletedFromAnotherNode(t *testing.T) {
	t.Parallel()
	r := newRealm(t, pinned)
	r.world = servertest.Folder(t, worldtest.Files(smithy))
	a, b := r.start("a"), r.start("b")
	awaitShards(t, "cave@b town@a", a, b)
	deleteZenobia(t, a, b, "character_db.")
}

func TestAnOperatorDeletesAnAccountAndARestartFinishesAnother(t *testing.T) {
	t.Parallel()
	data, world := t.TempDir(), servertest.Folder(t, worldtest.Files(smithy))
	s := servertest.Start(t, data, "--world", world)
	befriend(t, s, "Xerxa", "Quillon")
	dropped := befriend(t, s, "Quillon", "Xerxa")
	befriend(t, s, "Bob", "Xerxa")
	must(t, dropped.Close()) // Its character waits for it to resume.
	command(t, data, "delete-account quillon", 2, "add --yes")
	command(t, data, "delete-account QUILLON --yes", 0, "deleted#2")
	awaitSQL(t, data, "SELECT COUNT(*) FROM accounts", "2\n")
	command(t, data, "log", 0, "accounts/deleted#2/delete")
	s.Signal(syscall.SIGTERM)

	// This is as far as a server gets that crashes at once.
	db, err := store.Open(t.Context(), data, store.RetentionPolicy{})
	must(t, err)
	_, err = db.Accounts.BeginDeletion(t.Context(), 1)
	must(t, errors.Join(err, db.Close()))
	s = servertest.Start(t, data, "--world", world)
	awaitSQL(t, data, "SELECT name FROM accounts", "Bob\n")
	if found := tablesWith(t, data, "", "quillon", "xerxa"); found != nil {
		t.Errorf("these tables still have a name: %v", found)
	}
	expect(t, 0, []string{"audit", "--data", data})
	ask(t, s, client.Register("Xerxa", password), client.CreateCharacter("Xerxa"))
}
