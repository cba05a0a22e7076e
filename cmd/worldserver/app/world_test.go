package app_test

import (
	"net/http"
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

func TestAReloadFindsAMapsImageThatWasMissing(t *testing.T) {
	data, dir := t.TempDir(), t.TempDir()
	writeFile(t, `start = { map = "town", x = 0, y = 0 }`, dir, "world.toml")
	writeFile(t, `<map width="1" height="1" tilewidth="1" tileheight="1">
		<imagelayer><image source="sky.bmp"/></imagelayer></map>`, dir, "town.tmx")
	s := servertest.Start(t, data, "--world", dir)
	status := func() int {
		response, err := http.Get("http://" + s.HTTP + "/art?map=town&image=0")
		must(t, err)
		must(t, response.Body.Close())
		return response.StatusCode
	}
	before := status()
	writeFile(t, "BM", dir, "sky.bmp")
	command(t, data, "reload", 0)
	if after := status(); before != http.StatusNotFound || after != http.StatusOK {
		t.Errorf("the image had the status %d, and after the reload %d", before, after)
	}
}
