package replay_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/tickhold/tickhold/shard/replay"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	meadow = "-- mobs.toml --\n[rat]\nnotice = 5\n-- town --\n......\n......\nspawn 0,0,6,2 rat 3"
	edited = "-- world.toml --\n[player]\nspeed = 3\n" + meadow
)

func loader(t *testing.T, sketch string) replay.Loader {
	return func() (*content.World, error) { return worldtest.Sketch(t, sketch), nil }
}

func configOf(w *content.World) world.Config {
	return world.Config{World: w, Map: w.Maps[0], ID: 7, Shard: 1, ViewRate: 20, SearchBudget: 100, Seed: 3}
}

// fated is a game whose hook gives every death one fate, or panics.
type fated struct {
	world.NoHooks
	fate   world.Fate
	panics bool
}

func (f fated) BeforeDeath(world.DeathEvent) world.Fate {
	if f.panics {
		panic("a bug in the game")
	}
	return f.fate
}

func (f fated) extensions() world.Extensions { return world.Extensions{Hooks: []world.Hooks{f}} }

// record plays 100 steps, with a reload in the 50th and a death in the 80th.
func record(t *testing.T, game fated) []byte {
	w, next := worldtest.Sketch(t, meadow), worldtest.Sketch(t, edited)
	config := configOf(w)
	config.Extensions = game.extensions()
	zone, recording, file := world.NewZone(config), replay.NewRecording("test", config), new(bytes.Buffer)
	ada := saved.NewCharacter(w, "Ada", w.Start)
	ada.ID = 1
	orders := map[int]zoneio.Order{
		1: zoneio.Admit{Handoff: zoneio.Handoff{Character: ada}}, 50: zoneio.Reload{World: next, Map: next.Maps[0]},
		80: zoneio.Operation{Verb: zoneio.Kill},
	}
	actions := []string{"steer {x: 1 y: -1}", "walk {x: 4 y: 1}", "attack: 1", "say: 'hi'", "conjure {count: 2}"}
	for step := 1; step <= 100; step++ {
		now, in := world.Time(1e6+50*step), zoneio.Input{Character: 1, Order: orders[step]}
		if in.Order == nil {
			in.Command = worldtest.Command("%s", actions[step%len(actions)])
			in.Command.Seq = uint32(step)
		}
		if game.panics && step == 80 {
			recording.Panic(now, []zoneio.Input{in}, "a bug in the game")
			break
		}
		recording.Step(now, []zoneio.Input{in}, zone.Step(now, []zoneio.Input{in}))
		if step%30 == 0 {
			_, _ = recording.Flush(file)
		}
	}
	if _, err := recording.Flush(file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func play(t *testing.T, file []byte, game fated, sketches ...string) (steps int, err error) {
	var worlds []replay.Loader
	for _, sketch := range sketches {
		worlds = append(worlds, loader(t, sketch))
	}
	player, err := replay.NewPlayer(bytes.NewReader(file), worlds, game.extensions())
	if err != nil {
		return 0, err
	}
	for err == nil {
		err = player.Next()
	}
	return player.Steps, err
}

func TestAReplayNamesTheFirstStepThatGoesAnotherWay(t *testing.T) {
	sound, crashed := record(t, fated{}), record(t, fated{panics: true})
	both := []string{meadow, edited}
	for _, c := range []struct {
		name     string
		file     []byte
		game     fated
		sketches []string
		steps    int
		want     string
	}{
		{"the same", sound, fated{}, both, 100, "EOF"},
		{"cut short by a kill", sound[:len(sound)-9], fated{}, both, 90, "EOF"},
		{"another rule", sound, fated{fate: world.Spare}, both, 80, "step 80 differs"},
		{"a new panic", sound, fated{panics: true}, both, 80, "step 80 panics, which it did not"},
		{"a recorded panic", crashed, fated{panics: true}, both, 80, "step 80 panics, as it did"},
		{"a mended panic", crashed, fated{}, both, 80, "no longer ends in panic: a bug in the game"},
		{"another world", sound, fated{}, both[1:], 0, "step 1 needs the files"},
		{"no world for the reload", sound, fated{}, both[:1], 49, "step 50 needs the files"},
		{"another file", []byte("hello"), fated{}, both, 0, "not a recording"},
	} {
		steps, err := play(t, c.file, c.game, c.sketches...)
		if steps != c.steps || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %d steps, and %v", c.name, steps, err)
		}
		if crash, ok := errors.AsType[*replay.Panic](err); ok && !strings.Contains(crash.Stack, "fated.BeforeDeath") {
			t.Errorf("%s: the stack is\n%s", c.name, crash.Stack)
		}
	}
}

func TestAPlayerSaysIfItLeftBytesOut(t *testing.T) {
	file, worlds := record(t, fated{}), []replay.Loader{loader(t, meadow), loader(t, edited)}
	for _, lost := range []int{0, 9} {
		player, err := replay.NewPlayer(bytes.NewReader(file[:len(file)-lost]), worlds, fated{}.extensions())
		if err != nil {
			t.Fatal(err)
		}
		for err == nil {
			err = player.Next()
		}
		if !errors.Is(err, io.EOF) || player.CutShort != (lost > 0) {
			t.Errorf("without %d bytes it ends in %v, and CutShort is %v", lost, err, player.CutShort)
		}
	}
}

func TestDamageIsNeverTakenForADifference(t *testing.T) {
	sound, first, second := record(t, fated{}), worldtest.Sketch(t, meadow), worldtest.Sketch(t, edited)
	worlds := []replay.Loader{
		func() (*content.World, error) { return first, nil }, func() (*content.World, error) { return second, nil },
	}
	for at := 0; at < len(sound); at += 5 {
		file := bytes.Clone(sound)
		file[at] ^= 1 << (at % 8)
		player, err := replay.NewPlayer(bytes.NewReader(file), worlds, fated{}.extensions())
		for err == nil {
			err = player.Next()
		}
		cutShort := errors.Is(err, io.EOF) && player.CutShort // as a damaged length may lead past the end
		if !cutShort && !strings.Contains(err.Error(), "damaged") {
			t.Fatalf("with a bit of byte %d changed it ends in %v", at, err)
		}
	}
}

func TestEveryOrderCanBeRecorded(t *testing.T) {
	w := worldtest.Sketch(t, meadow)
	recording := replay.NewRecording("test", configOf(w))
	var inputs []zoneio.Input
	for _, order := range zoneio.Orders() {
		if _, ok := order.(zoneio.Reload); ok {
			order = zoneio.Reload{World: w, Map: w.Maps[0]}
		}
		inputs = append(inputs, zoneio.Input{Order: order})
	}
	recording.Step(1, inputs, new(zoneio.Output))
	if _, err := recording.Flush(io.Discard); err != nil {
		t.Error(err)
	}
	declared := 0
	files, _ := filepath.Glob("../../world/zoneio/*.go")
	for _, file := range files {
		source, _ := os.ReadFile(file)
		declared += bytes.Count(source, []byte(") order()"))
	}
	if declared != len(inputs) {
		t.Errorf("zoneio.Orders lists %d of %d", len(inputs), declared)
	}
}

func TestARecordingEndsRatherThanWaitForTheDisk(t *testing.T) {
	recording := replay.NewRecording("test", configOf(worldtest.Sketch(t, meadow)))
	for now := range world.Time(300) {
		recording.Step(now, make([]zoneio.Input, 1000), new(zoneio.Output))
	}
	if more, err := recording.Flush(io.Discard); more || err == nil {
		t.Errorf("it goes on: %v, %v", more, err)
	}
}

func TestAFolderKeepsToItsSize(t *testing.T) {
	config, dir := configOf(worldtest.Sketch(t, meadow)), t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	const limit = 40_000
	core, logs := observer.New(zap.WarnLevel)
	var paths []string
	synctest.Test(t, func(t *testing.T) {
		for range 12 { // each is a run of the server
			folder, err := replay.OpenFolder(dir, limit, "test", zap.New(core))
			if err != nil {
				t.Fatal(err)
			}
			recording, path := folder.Record(config)
			for now := range world.Time(3000) {
				recording.Step(now, nil, new(zoneio.Output))
				time.Sleep(10 * time.Millisecond)
			}
			folder.Close()
			paths = append(paths, path)
		}
	})
	size := func(path string) int64 {
		info, err := os.Stat(path)
		if err != nil {
			return -1
		}
		return info.Size()
	}
	total := int64(0)
	for _, path := range paths {
		total += max(size(path), 0)
	}
	if total > limit || size(paths[0]) >= 0 || size(paths[9]) < limit/5 || size(filepath.Join(dir, "notes.txt")) != 0 {
		t.Errorf("%d bytes are kept, with %d of the first and %d of the tenth", total, size(paths[0]), size(paths[9]))
	}
	if logs.Len() != len(paths) {
		t.Errorf("%d of %d said that they ended early", logs.Len(), len(paths))
	}
	file, _ := os.ReadFile(paths[11])
	if steps, err := play(t, file, fated{}, meadow); steps == 0 || !errors.Is(err, io.EOF) {
		t.Errorf("the last replays %d steps, and then %v", steps, err)
	}
}
