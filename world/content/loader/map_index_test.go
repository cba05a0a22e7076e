package loader_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

// exits lists where each map's warps lead.
func exits(w *content.World) map[string][]string {
	all := map[string][]string{}
	for _, m := range w.Maps {
		all[m.Name] = nil
		for _, warp := range m.Grid.Warps() {
			all[m.Name] = append(all[m.Name], fmt.Sprintf("%s %d,%d", w.Maps[warp.To.Map].Name, warp.To.X, warp.To.Y))
		}
	}
	return all
}

func wantProblems(t *testing.T, report *loader.Report, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, problems(report)); diff != "" {
		t.Fatalf("problems (-want +got):\n%s", diff)
	}
}

func TestMapsOfOneNameAreNamedByTheirPaths(t *testing.T) {
	t.Parallel()
	for _, pattern := range []string{"maps/**/*.tmx", "**/*.TMX", "maps/**", `Maps\**\*.tmx`} {
		w, report := loader.Load(worldtest.Files(`
-- world.toml --
maps = ['` + pattern + `']
start = { map = "north/inn", x = 0, y = 0 }
-- maps/notes.txt --
-- maps/.old/inn.tmx --
-- north/inn --
..
-- south/deep/inn --
..
-- north/yard --
......
warp 1,0 inn 0,0
warp 2,0 inn.tmx 1,0
warp 3,0 ../south/deep/inn.tmx 0,0
warp 4,0 maps/south/deep/Inn 1,0
warp 5,0 maps/town 0,0
-- town --
....
warp 1,0 inn 0,0
warp 2,0 deep/inn 0,0
warp 3,0 yard 0,0
`))
		wantProblems(t, report, `warning maps/town.tmx:3: warp (object 1) is switched off: it leads to "inn", `+
			`which is not a map; did you mean "maps/north/inn" or "maps/south/deep/inn"?`)
		want := map[string][]string{
			"maps/north/inn": nil, "maps/south/deep/inn": nil,
			"yard": {
				"maps/north/inn 0,0", "maps/north/inn 1,0", "maps/south/deep/inn 0,0", "maps/south/deep/inn 1,0",
				"town 0,0",
			},
			"town": {"maps/south/deep/inn 0,0", "yard 0,0"},
		}
		if diff := cmp.Diff(want, exits(w)); diff != "" {
			t.Errorf("with %s (-want +got):\n%s", pattern, diff)
		}
	}
}

func TestAWarpToAMapInAFolderSaysHowToLoadIt(t *testing.T) {
	t.Parallel()
	_, report := loader.Load(worldtest.Files("-- town --\n..\nwarp 1,0 inn 0,0\n-- north/inn --\n.\n"))
	wantProblems(t, report, `warning maps/town.tmx:3: warp (object 1) is switched off: it leads to "inn", `+
		`which is not a map; to load maps/north/inn.tmx, add "maps/**/*.tmx" to maps in world.toml`)
}
