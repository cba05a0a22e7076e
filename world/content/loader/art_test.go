package loader_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

func pngOf(width, height int) *fstest.MapFile {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewAlpha(image.Rect(0, 0, width, height)))
	return &fstest.MapFile{Data: file.Bytes()}
}

// export returns Aseprite's JSON with a frame of 16 × 16 pixels for each tag. Frames start on line 2.
func export(imageName string, tags ...string) *fstest.MapFile {
	var frames, named []string
	for i, tag := range tags {
		frames = append(frames, fmt.Sprintf(`{"frame": {"x": %d, "y": 0, "w": 16, "h": 16}, "duration": 70}`, 16*i))
		named = append(named, fmt.Sprintf(`{"name": %q, "from": %d, "to": %[2]d, "direction": "forward"}`, tag, i))
	}
	return &fstest.MapFile{Data: fmt.Appendf(nil, "{\"frames\": [\n%s],\n\"meta\": {\"image\": %q, \"frameTags\": [\n%s]}}",
		strings.Join(frames, ",\n"), imageName, strings.Join(named, ",\n"))}
}

func worldWithArt(art string) fstest.MapFS {
	files := worldtest.Files(`
-- mobs.toml --
[wolf]
-- items.toml --
hat = { slot = "head" }
coat = { slot = "body" }
ore = {}
-- objects.toml --
chest = { start = "full", states = { full = {}, empty = {} } }
-- art.toml --
` + art + "\n-- town --\n.")
	whole := pngOf(64, 32).Data
	maps.Copy(files, fstest.MapFS{
		"art/grid.png": pngOf(64, 32), "art/wolf.png": pngOf(64, 16), "art/huge.png": pngOf(9000, 1),
		"art/cut.png":   {Data: whole[:len(whole)-20]},
		"art/lfs.png":   {Data: []byte("version https://git-lfs.github.com/spec/v1\n")},
		"art/wolf.json": export(`C:\Users\me\wolf.png`, "Idle", "RunLeft", "attack-north-east", "sleep"),
		"art/many.json": export("grid.png", "wolf_walk_down", "wolfhound_walk_up", "full", "wlak"),
		"art/wide.json": export("wolf.png", "a", "b", "c", "d", "e"),
		"art/lost.json": export("gone.png", "a"),
		"art/bad.json":  {Data: []byte("{\n\"frames\": [,]}")},
		"art/none.json": {Data: []byte(`{"name": "a package"}`)},
		"art/tags.json": {Data: bytes.Replace(export("wolf.png", "a").Data, []byte(`"to": 0`), []byte(`"to": 4`), 1)},
		"art/bell.wav":  {Data: []byte("RIFF\x00\x00\x00\x00WAVEfmt ")},
		"wolf.json":     export("art/wolf.png", "idle"),
	})
	return files
}

func TestAMistakeInArtHasItsLine(t *testing.T) {
	const grid = "[sheets.g]\nfile = 'art/grid.png'\nwidth = 16\nheight = 16\n"
	for art, want := range map[string]string{
		"\n[mobs.wofl]":                          `art.toml:2: there is no mob "wofl"; did you mean "wolf"?`,
		"[items.hta]":                            `art.toml:1: there is no item "hta"; did you mean "hat"?`,
		"[objects.chset]":                        `art.toml:1: there is no object "chset"`,
		"[maps.twon]\nmusic = ''":                `art.toml:1: maps.twon: there is no map "twon"; did you mean "town"?`,
		"[sounds]\nhti = 'art/bell.wav'":         `art.toml:2: sounds.hti: there is no event "hti"; did you mean "hit"?`,
		"objects.chest.states.ful = 'wolf.json'": `there is no state "ful"; did you mean "full"?`,
		"[items.ore]\nicon = 'art/gird.png'":     `art.toml:2: items.ore.icon: there is no file "art/gird.png"; did you`,
		"loot = 'grid.png'":                      `there is no file "grid.png"; did you mean "art/grid.png"?`,
		"loot = 'C:/art/sack.png'":               `must be a path from the world's folder, such as "art/sack.png"`,
		"loot = 'art/wolf.aseprite'":             `is Aseprite's own file`,
		"loot = 'mobs.toml'":                     `art.toml:1: loot: "mobs.toml" is not a PNG`,
		"music = 'mobs.toml'":                    `art.toml:1: music: "mobs.toml" is not a WAV`,
		"music = 'art'":                          `"art" is a folder`,
		"loot = 'art/lfs.png'":                   `run "git lfs pull"`,
		"loot = 'art/cut.png'":                   `"art/cut.png" is damaged`,
		"loot = 'art/huge.png'":                  `has 9000 × 1 pixels, and may have 8192 each way`,
		"loot = 'art/lost.json'":                 `art.toml:1: loot: there is no file "art/gone.png"`,
		"loot = 'art/bad.json'":                  `art/bad.json:2: it is not JSON`,
		"loot = 'art/none.json'":                 `art/none.json:1: it has no frames`,
		"loot = 'art/tags.json'":                 `art/tags.json:4: the tag "a" has the frames 1 to 5, and the sheet has 1`,
		"loot = 'art/wide.json:a'":               `art/wide.json:6: frame 5, of 16 × 16 pixels at (64, 0), is outside`,
		"loot = 'art/wolf.json:slep'":            `has no animation "slep"; did you mean "sleep"?`,
		"loot = 'art/many.json'":                 `has 4 animations; name one, such as "art/many.json:full"`,
		"objects.chest.sprite = 'art/many.json'": `has no animation for the state "empty"`,
		"mobs.wolf.sprite = 'art/many.json'":     `has no animation to stand or walk`,
		"loot = 'h'\n" + grid:                    `art.toml:1: loot: there is no sheet "h"`,
		"loot = 'g:9'\n" + grid:                  `art.toml:1: loot: "g" has no frame 9; it has 1 to 8`,
		grid + "animations.a.row = 3":            `art.toml:5: sheets.g.animations.a.row: there is no row 3; the image has 2`,
		grid + "animations.a.frames = [1, 9]":    `art.toml:5: sheets.g.animations.a.frames: there is no frame 9`,
		grid + "animations.a.frames = [0]":       `art.toml:5: sheets.g.animations.a.frames.1 must be a whole number from 1`,
		grid + "margin = 10":                     `art.toml:1: sheets.g: a frame of 16 × 16 pixels is outside`,
		grid + "anchor = [1]":                    `art.toml:5: sheets.g.anchor: it must be [x, y]`,
		"[sheets.g]":                             `art.toml:1: sheets.g.file is missing`,

		grid + "animations.a = { row = 1, frames = [5] }": `there is no frame 5; a row has 4`,
	} {
		errors := loader.Check(worldWithArt(art)).Filter(loader.Error)
		if len(errors) != 1 || !strings.Contains(errors[0].String(), want) {
			t.Errorf("%q gave %q", art, errors)
		}
	}
}

func TestArtThatIsNeverSeenIsAWarning(t *testing.T) {
	for art, want := range map[string]string{
		"items.ore.worn = 'art/wolf.json'": `it is never seen, because the item has no slot`,
		"layers = ['haed']":                `no item has the slot "haed"; did you mean "head"?`,

		"mobs.wolf.sprite = 'g'\n[sheets.g]\nfile = 'art/grid.png'\nanimations = { idle = {}, wlak_up = {} }": `` +
			`the animation "wlak_up" of "g" is never played; did you mean "walk" for "wlak"?`,
	} {
		w, report := loader.Load(worldWithArt(art))
		if got := problems(report); w == nil || len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%q gave %q", art, got)
		}
	}
}

func describeSprite(art *content.Art, id content.SpriteID) string {
	var all []string
	animations := art.Sprites[id-1].Animations
	for _, name := range slices.Sorted(maps.Keys(animations)) {
		all = append(all, fmt.Sprint(name, animations[name].Frames, animations[name].Milliseconds))
	}
	return strings.Join(all, " ")
}

func TestANamePicksItsAnimations(t *testing.T) {
	const grid = `
		[sheets.Grid]
		file = 'art\GRID.png'
		width = 14
		height = 14
		margin = 1
		spacing = 2
		animations = { Down = { row = 2, frames = [2, 1], each = "40ms" }, side = { row = 1 } }`
	for name, want := range map[string]string{
		"art/wolf.json":       "stand[0] [70] strike_up_right[2] [70] walk_left[1] [70]",
		"art/wolf.json:Sleep": "stand[3] [70]",
		"art/many.json:wolf":  "walk_down[0] [70]",
		"art/wolf.png":        "stand[0] [150]",
		"wolf.json":           "stand[0] [70]",
		"grid: 8":             "stand[7] [150]",
		"grid":                "walk_down[5 4] [40 40] walk_right[0 1 2 3] [150 150 150 150]",
	} {
		w, report := loader.Load(worldWithArt("mobs.Wolf.sprite = '" + name + "'" + grid))
		if len(report.Problems) > 0 {
			t.Fatalf("%q gave %q", name, problems(report))
		}
		if got := describeSprite(w.Art, w.Art.Mobs["wolf"].Sprite); got != want {
			t.Errorf("%q is %s", name, got)
		}
		if f := w.Art.Sheets[0].Frames[5]; f.X != 17 || f.Y != 17 || f.Width != 14 {
			t.Fatalf("the sixth frame of the grid is %+v", f)
		}
	}
}

func TestTheVersionOfArtFollowsItsFiles(t *testing.T) {
	files := worldWithArt("loot = 'art/grid.png'")
	first := worldtest.Load(t, files)
	files["mobs.toml"] = &fstest.MapFile{Data: []byte("[wolf]\nhealth = 3")}
	second := worldtest.Load(t, files)
	files["art/grid.png"] = &fstest.MapFile{Data: append(files["art/grid.png"].Data, 0)}
	third := worldtest.Load(t, files)
	if first.Art.Version != second.Art.Version || second.Art.Version == third.Art.Version || second.Digest == third.Digest {
		t.Errorf("the versions are %s, %s and %s", first.Art.Version, second.Art.Version, third.Art.Version)
	}
}

func TestAnObjectIsIdleUnlessTheWorldHasAUseForIt(t *testing.T) {
	w := worldtest.Sketch(t, `
-- world.toml --
mail = { objects = ["Postbox"] }
-- items.toml --
[nail]
-- objects.toml --
fence = {}
postbox = {}
anvil = {}
vault = {}
bush = { uses = [{}] }
-- recipes.toml --
nail = { makes = [{ item = "nail" }], station = "anvil" }
-- containers.toml --
bank = { slots = 1, objects = ["vault"] }
-- town --
.`)
	for kind, object := range w.Objects {
		if object.Idle != (kind == "fence") {
			t.Errorf("%s is idle: %v", kind, object.Idle)
		}
	}
}

func TestCheckFindsAFrameSizeThatCutsOffPartOfAnImage(t *testing.T) {
	padded := image.NewAlpha(image.Rect(0, 0, 64, 32)) // only its first 60 × 30 pixels show anything
	padded.Pix[padded.PixOffset(59, 0)], padded.Pix[padded.PixOffset(0, 29)] = 255, 255
	var file bytes.Buffer
	if err := png.Encode(&file, padded); err != nil {
		t.Fatal(err)
	}
	for size, want := range map[string]string{
		"width = 16\nheight = 16": "",
		"width = 20\nheight = 30": "",
		"width = 20\nspacing = 2": "",
		"width = 24\nheight = 16": `art.toml:3: sheets.g.width: "art/grid.png" is 64 pixels wide, so frames of 24 leave out 16 at its right edge`,
		"width = 16\nheight = 24": `art.toml:4: sheets.g.height: "art/grid.png" is 32 pixels high, so frames of 24 leave out 8 at its bottom edge`,
	} {
		files := worldWithArt("[sheets.g]\nfile = 'art/grid.png'\n" + size)
		files["art/grid.png"] = &fstest.MapFile{Data: file.Bytes()}
		delete(files, "objects.toml")
		if got := strings.Join(problems(loader.Check(files)), "\n"); strings.TrimPrefix(got, "warning ") != want {
			t.Errorf("%q gave %q", size, got)
		}
	}
}

func TestABlankStripIsPaddingOnlyUpToAPowerOfTwo(t *testing.T) {
	files := worldWithArt("[sheets.g]\nfile = 'art/grid.png'\nwidth = 44")
	files["art/grid.png"] = pngOf(144, 48)
	delete(files, "objects.toml")
	wantProblems(t, loader.Check(files),
		`warning art.toml:3: sheets.g.width: "art/grid.png" is 144 pixels wide, so frames of 44 leave out 12 at its right edge`)
}
