package app_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/world/worldtest"
)

// In errands, a timer pays a character once that is in another shard than the one that set it.
const errands = `
-- world.toml --
economy.kit = [{ item = "gem" }]
-- items.toml --
[gem]
-- a.lua --
game.on("command", "wait", function(e) here = true game.after(0.1, "pay", e.id) end)
game.on("timer", "pay", function(e)
  if here then game.after(0.1, "pay", e.data) else game.give(e.data, "gold", 7) end
end)
-- town --
....`

// dropAndDrain has a player drop a gem and set a timer, and finds both after a drain.
func dropAndDrain(t *testing.T, s *servertest.Server, drain func(*client.Conn)) {
	ada := ask(t, s, client.Register("ada", password), client.CreateCharacter("Ada"), client.Enter(1))
	must(t, ada.Do(t.Context(), client.Drop("gem", 1)))
	must(t, ada.Do(t.Context(), client.Say("/wait")))
	drain(ada)
	var heap uint64
	until(t, ada, "she is paid, and sees the gem", func() bool {
		for _, e := range ada.View.Entities {
			if e.Loot != nil && ada.View.Bag.GetGold() == 7 {
				heap = e.ID
			}
		}
		return heap != 0
	})
	must(t, ada.Do(t.Context(), client.PickUp(heap)))
}

func requireGemCameAlong(t *testing.T, data, schema string) {
	awaitSQL(t, data, "SELECT cause, to_kind FROM "+schema+"ledger WHERE item = 'gem' ORDER BY id",
		"kit\tcharacter\ndrop\tground\ndrain\ttransit\ndrain\tground\npick_up\tcharacter\n")
	awaitSQL(t, data, "SELECT sum(made), sum(lost) FROM "+schema+"ledger_totals", "8\t0\n")
	if audit := servertest.Run(t, "", "audit", "--data", data); audit.Status != 0 {
		t.Errorf("the audit gave %+v", audit)
	}
}

func TestLootAndTimersOutlastAReloadThatDrains(t *testing.T) {
	t.Parallel()
	data, folder := t.TempDir(), servertest.Folder(t, worldtest.Files(errands))
	dropAndDrain(t, servertest.Start(t, data, "--world", folder), func(*client.Conn) {
		for name, file := range worldtest.Files(errands + "..") {
			must(t, os.WriteFile(filepath.Join(folder, name), file.Data, 0o600))
		}
		command(t, data, "reload", 0)
	})
	requireGemCameAlong(t, data, "")
}

func TestLootAndTimersOutlastTheDrainOfANode(t *testing.T) {
	t.Parallel()
	r := newRealm(t, "cluster.pins = { town = 'a' }")
	r.world = servertest.Folder(t, worldtest.Files(errands))
	a, b := r.start("a"), r.start("b")
	awaitShards(t, "town@a", a, b)
	dropAndDrain(t, a.Server, func(ada *client.Conn) {
		command(t, a.data, "drain", 0, "is empty")
		arrives(t, ada, "town", b)
		a.Signal(syscall.SIGKILL)
	})
	requireGemCameAlong(t, b.data, "character_db.")
}
