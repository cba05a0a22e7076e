package app_test

import (
	"syscall"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/world/worldtest"
)

const dragonsLair = `-- world.toml --
[schedule.beat]
every = "1s"
-- items.toml --
[crown]
-- a.lua --
game.on("command", "slay", function(e)
  game.realm_compare_and_set("slayer", nil, true, { event = "crown", name = e.text })
  game.signal_map("cave", "roar")
end)
game.on("realm_result", "crown", function(e) return (game.give(e.id, e.ok and "crown" or "gold")) end)
game.on("signal", "roar", function() game.realm_add("roars", 1) end)
game.on("schedule", "beat", function(e)
  game.realm_compare_and_set("beat " .. e.due, nil, true, { event = "beat" })
end)
game.on("realm_result", "beat", function(e) game.realm_set(e.ok and "beats" or "a beat came twice", true) end)
-- town --
..
-- cave --
..`

// slayForOneWhoIsAway has Ada win the crown for Bob, who has yet to log in, and lose it for herself.
func slayForOneWhoIsAway(t *testing.T, s *servertest.Server, data, schema string) {
	ask(t, s, client.Register("bob", password), client.CreateCharacter("Bob"))
	ada := ask(t, s, client.Register("ada", password), client.CreateCharacter("Ada"), client.Enter(2))
	must(t, ada.Do(t.Context(), client.Say("/slay Bob")))
	must(t, ada.Do(t.Context(), client.Say("/slay Ada")))
	until(t, ada, "she has her consolation", func() bool { return ada.View.Bag.GetGold() == 1 })
	awaitSQL(t, data, "SELECT name, value FROM "+schema+"shared_values WHERE name NOT LIKE 'beat %' ORDER BY name",
		"beats\ttrue\nroars\t2\nslayer\ttrue\n")
}

func requireOneCrown(t *testing.T, s *servertest.Server, data, schema string) {
	bob := ask(t, s, client.Login("bob", password), client.Enter(1))
	until(t, bob, "he has the crown", func() bool { return len(bob.View.Bag.GetStacks()) == 1 })
	awaitSQL(t, data, "SELECT item, to_id FROM "+schema+"ledger ORDER BY item", "crown\t1\ngold\t2\n")
	awaitSQL(t, data, "SELECT COUNT(*) FROM "+schema+"deliveries WHERE character_id <> 0", "0\n")
	awaitSQL(t, data, "SELECT COUNT(*) FROM "+schema+"shared_values WHERE name LIKE '%twice'", "0\n")
	if audit := servertest.Run(t, "", "audit", "--data", data); audit.Status != 0 {
		t.Errorf("the audit gave %+v", audit)
	}
}

func TestTheCrownOutlastsACrash(t *testing.T) {
	t.Parallel()
	data, folder := t.TempDir(), servertest.Folder(t, worldtest.Files(dragonsLair))
	s := servertest.Start(t, data, "--world", folder)
	slayForOneWhoIsAway(t, s, data, "")
	s.Signal(syscall.SIGKILL)
	requireOneCrown(t, servertest.Start(t, data, "--world", folder), data, "")
}

func TestNodesShareKeysSignalsAndSchedules(t *testing.T) {
	t.Parallel()
	r := newRealm(t, "cluster.pins = { town = 'a', cave = 'b' }")
	r.world = servertest.Folder(t, worldtest.Files(dragonsLair))
	a, b := r.start("a"), r.start("b")
	awaitShards(t, "cave@b town@a", a, b)
	slayForOneWhoIsAway(t, a.Server, a.data, "character_db.")
	a.Signal(syscall.SIGTERM)
	awaitShards(t, "cave@b town@b", b)
	requireOneCrown(t, b.Server, b.data, "character_db.")
}
