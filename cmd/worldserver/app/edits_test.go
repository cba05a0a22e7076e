package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/world/worldtest"
)

const editedWorld = `-- world.toml --
name = "Edits"
start = { map = "town", x = 0, y = 0 }
# rules
-- items.toml --
[silk]
stack = 9
-- town --
...
-- cave --
origin 0,0
....
`

// rewrite puts in dir what some replacements make of editedWorld.
func rewrite(t *testing.T, dir string, replacements ...string) {
	must(t, os.RemoveAll(filepath.Join(dir, "maps")))
	must(t, os.MkdirAll(filepath.Join(dir, "maps"), 0o750))
	for name, file := range worldtest.Files(strings.NewReplacer(replacements...).Replace(editedWorld)) {
		must(t, os.WriteFile(filepath.Join(dir, name), file.Data, 0o600))
	}
}

func TestARenameMustBeDeclaredAndThenCostsNothing(t *testing.T) {
	t.Parallel()
	data, dir := t.TempDir(), servertest.Folder(t, worldtest.Files(editedWorld))
	s := servertest.Start(t, data, "--world", dir)
	for i, name := range []string{"ada", "bob"} {
		ask(t, s, client.Register(name, password), client.CreateCharacter(name), client.Enter(uint64(i+1)))
		command(t, data, "teleport "+name+" cave 2 0", 0)
		command(t, data, "give "+name+" silk 4", 0)
	}
	command(t, data, "kick bob", 0)
	const saves = "SELECT map, x / 256, items ->> '$[0].item', items ->> '$[0].count' FROM characters ORDER BY id"
	awaitSQL(t, data, saves, "cave\t2\tsilk\t4\ncave\t2\tsilk\t4\n")

	rewrite(t, dir, "[silk]", "[web]", "-- cave", "-- mine")
	command(t, data, "reload", 2, "8 in the possession of 2 characters",
		`was = ["silk"]`, `maps = ["cave"]`, "nothing was changed")
	grown := "origin -4,0\n...."
	rewrite(t, dir, "[silk]", "[web]\nwas = ['silk']", "-- cave", "-- mine",
		"# rules", "map.mine.was = ['cave']", "origin 0,0\n", grown)
	command(t, data, "reload", 0, "map cave: now called mine")
	awaitSQL(t, data, saves, "mine\t2\tweb\t4\ncave\t2\tsilk\t4\n")
	command(t, data, "find bob", 0, "at mine 6 0, offline")
	s.Signal(os.Interrupt)

	rewrite(t, dir, "[silk]", "[thread]", "-- cave", "-- mine", "origin 0,0\n", grown)
	refusedStart(t, data, []string{"--world", dir},
		`the item "web" is gone, which orphans 8 in the possession of 2 characters`)
	rewrite(t, dir, "[silk]", "[thread]\nwas = ['web']", "-- cave", "-- mine", "origin 0,0\n", grown)
	s = servertest.Start(t, data, "--world", dir)
	ask(t, s, client.Login("bob", password), client.Enter(2))
	awaitSQL(t, data, saves, "mine\t2\tweb\t4\nmine\t2\tthread\t4\n")
	if got := servertest.Run(t, "", "audit", "--data", data); got.Status != 0 {
		t.Errorf("%+v", got)
	}

	rewrite(t, dir, "[silk]", "[gem]", "-- cave", "-- mine",
		"# rules", "removed.items = ['thread']", "origin 0,0\n", grown)
	command(t, data, "reload", 0, `the item "thread" is gone, which orphans 8 in the possession of 2 characters`)
}

func TestAllNodesFollowARename(t *testing.T) {
	t.Parallel()
	r := newRealm(t, `cluster.pins = { town = "one" }`)
	rewrite(t, r.world)
	one, two := r.start("one"), r.start("two")
	ask(t, one.Server, client.Register("ada", password), client.CreateCharacter("ada"), client.Enter(1))
	command(t, two.data, "give ada silk 4", 0)

	rewrite(t, r.world, "[silk]", "[web]\nwas = ['silk']")
	refusedStart(t, t.TempDir(), r.flags("three"), "give all nodes the same world")
	command(t, two.data, "reload", 0)
	awaitSQL(t, one.data, "SELECT edition, items::json -> 0 ->> 'item' FROM characters", "1\tweb\n")
	r.start("three")
	if got := servertest.Run(t, "", "audit", "--data", one.data); got.Status != 0 {
		t.Errorf("%+v", got)
	}
}
