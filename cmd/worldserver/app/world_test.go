package app_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestInitOverwritesNothing(t *testing.T) {
	dir := t.TempDir()
	mine := filepath.Join(dir, "mobs.toml")
	must(t, os.WriteFile(mine, []byte("[dragon]"), 0o600))
	got := servertest.Run(t, "", "init", dir)
	contains(t, got.Err, "mobs.toml")
	files, err := os.ReadDir(dir)
	must(t, err)
	if text, _ := os.ReadFile(mine); got.Status != 1 || string(text) != "[dragon]" || len(files) != 1 {
		t.Errorf("got %+v, with %q among %v", got, text, files)
	}
}

func TestABadWorldIsNotReloaded(t *testing.T) {
	data, dir := t.TempDir(), servertest.Folder(t, worldtest.Files(twoMaps))
	s := servertest.Start(t, data, "--world", dir)
	ask(t, s, botLogin(s), client.CreateCharacter("bot-bo"), client.Enter(1))
	command(t, data, "teleport bot-bo cave 1 0", 0)

	script := filepath.Join(dir, "rules.lua")
	must(t, os.Remove(filepath.Join(dir, "maps", "cave.tmx")))
	must(t, os.WriteFile(script, []byte("\nif then"), 0o600))
	command(t, data, "reload", 2, "rules.lua:2", "nothing was changed")
	command(t, data, "who cave", 0, "bot-bo")

	must(t, os.Remove(script))
	command(t, data, "reload", 0, "map cave: gone")
	awaitSQL(t, data, "SELECT map FROM characters", "town\n")
}
