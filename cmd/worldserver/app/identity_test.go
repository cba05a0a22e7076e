package app_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/world/demo"
	"github.com/tickhold/tickhold/world/worldtest"
)

func refusedStart(t *testing.T, data string, args []string, wants ...string) {
	t.Helper()
	got := servertest.Run(t, "", append(append(args, "--data", data), servertest.AnyPorts...)...)
	if got.Status != 1 {
		t.Errorf("%v gave %+v", args, got)
	}
	contains(t, got.Err, wants...)
}

func TestARealmRefusesAnotherWorld(t *testing.T) {
	t.Parallel()
	data, dir := t.TempDir(), servertest.Folder(t, worldtest.Files(twoMaps))
	servertest.Start(t, data).Signal(os.Interrupt) // a realm with no characters takes any world
	s := servertest.Start(t, data, "--world", dir)
	ask(t, s, botLogin(s), client.CreateCharacter("bot-bo"))
	s.Signal(os.Interrupt)

	other := servertest.Folder(t, worldtest.Files("-- moon --\n..\n.."))
	refusedStart(t, data, nil, "the demo world", "start the server with --world "+dir, `--adopt-world "Tickhold Vale"`)
	refusedStart(t, data, []string{"--world", other}, "is another world")
	refusedStart(t, data, []string{"--world", other, "--adopt-world", "Tickhold Vale"}, "is another world")

	_, err := openDatabase(t, data).ExecContext(t.Context(), "UPDATE realm SET world = NULL") // as after an upgrade
	must(t, err)
	refusedStart(t, data, []string{"--world", other}, "a world with the maps cave")

	servertest.Start(t, data, "--adopt-world", "Tickhold Vale").Signal(os.Interrupt)
	servertest.Start(t, data)
}

func TestARenamedMovedOrEditedWorldJustRuns(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := servertest.Start(t, data, "--world", servertest.Folder(t, worldtest.Files(twoMaps)))
	ask(t, s, botLogin(s), client.CreateCharacter("bot-bo"))
	s.Signal(os.Interrupt)
	renamed := strings.NewReplacer("town", "city", "cave", "mine").Replace(twoMaps) +
		"\n-- world.toml --\nmap.city.was = ['town']\nmap.mine.was = ['cave']"
	for _, sketch := range []string{
		renamed, renamed + "\n-- a --\n..\n-- b --\n..\n-- c --\n..", "-- city --\n....\n....",
	} {
		s := servertest.Start(t, data, "--world", servertest.Folder(t, worldtest.Files(sketch)))
		if ended := s.Signal(os.Interrupt); ended.Status != 0 {
			t.Fatalf("%+v", ended)
		}
	}
}

func TestAGameThatGrewFromTheDemoIsNotTheDemo(t *testing.T) {
	t.Parallel()
	data, dir := t.TempDir(), servertest.Folder(t, demo.Files())
	s := servertest.Start(t, data, "--world", dir)
	ask(t, s, botLogin(s), client.CreateCharacter("bot-bo"))
	items := filepath.Join(dir, "items.toml")
	text, err := os.ReadFile(items)
	must(t, err)
	must(t, os.WriteFile(items, append(text, "\n[crown]\nname = \"Crown\"\n"...), 0o600))
	command(t, data, "reload", 0)
	s.Signal(os.Interrupt)
	refusedStart(t, data, nil, "--world "+dir)
}

func TestACharacterGetsItsPlaceBackWithItsMap(t *testing.T) {
	t.Parallel()
	data, dir := t.TempDir(), servertest.Folder(t, worldtest.Files(twoMaps))
	s := servertest.Start(t, data, "--world", dir)
	enter := func(name string, id int) *client.Conn {
		return ask(t, s, client.Login(name, password), client.Enter(uint64(id)))
	}
	const places = "SELECT name || ' ' || map FROM characters ORDER BY id"
	names := []string{"stays", "leaves", "plays", "later"}
	conns := map[string]*client.Conn{}
	for i, name := range names {
		conns[name] = ask(t, s,
			client.Register(name, password), client.CreateCharacter(name), client.Enter(uint64(i+1)))
		command(t, data, fmt.Sprintf("teleport %s cave 2 0", name), 0)
	}
	command(t, data, "kick later", 0)

	cave := filepath.Join(dir, "maps", "cave.tmx")
	must(t, os.Rename(cave, cave+".away"))
	command(t, data, "reload", 0, "map cave: gone")
	enter("later", 4)
	awaitSQL(t, data, places, "stays town\nleaves town\nplays town\nlater town\n")
	command(t, data, "kick leaves", 0)
	command(t, data, "kick later", 0)
	command(t, data, "teleport plays town 2 0", 0)

	must(t, os.Rename(cave+".away", cave))
	command(t, data, "reload", 0, "map cave: new")
	awaitSQL(t, data, places, "stays cave\nleaves town\nplays town\nlater town\n")
	s.Signal(os.Interrupt)

	s = servertest.Start(t, data, "--world", dir)
	for i, name := range names {
		enter(name, i+1)
	}
	awaitSQL(t, data, places, "stays cave\nleaves cave\nplays town\nlater cave\n")
	awaitSQL(t, data, "SELECT COUNT(DISTINCT x), COUNT(displaced) FROM characters WHERE map = 'cave'", "1\t0\n")
}
