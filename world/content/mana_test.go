package content_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
)

func columns(row map[string]string, names string) string {
	var values []string
	for name := range strings.FieldsSeq(names) {
		values = append(values, row[name])
	}
	return strings.Join(values, " ")
}

func gridHash(g *nav.Grid) string {
	var cells []byte
	for c := range g.Bounds().Cells {
		if g.Free(c) {
			cells = append(cells, 0)
		} else {
			cells = append(cells, 1)
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(cells))[:16]
}

func TestManaMatchesItsTables(t *testing.T) {
	w, report := content.Load(content.Folder(worldtest.Shared(t, "mana")))
	if w == nil {
		t.Fatal(report.Problems)
	}
	reachable := map[int]int{}
	for p := range w.Atlas.Catchment([]nav.Place{w.Start}).Places {
		reachable[p.Map]++
	}
	got, want := map[string][]string{}, map[string][]string{}
	for i, m := range w.Maps {
		r := report.Maps[i]
		lines := []string{fmt.Sprint(r.Width, r.Height, r.Blocked, " "+gridHash(m.Grid)+" ", r.Warps, r.Skipped, r.Spawns, r.Mobs, reachable[i], r.BrokenWarps)}
		for _, warp := range m.Grid.Warps() {
			a := warp.Area
			lines = append(lines, fmt.Sprint("warp ", a.X, a.Y, a.Width, a.Height, " "+w.Maps[warp.To.Map].Name+" ", warp.To.X, warp.To.Y))
		}
		for _, s := range m.Spawns {
			lines = append(lines, fmt.Sprint("spawn ", len(s.Cells), s.Count))
		}
		got[m.Name] = lines
	}
	for _, row := range worldtest.Table(t, "mana/expected.tsv") {
		counts := columns(row, "width height blocked grid_sha256 warps skipped spawns mobs reachable")
		want[row["map"]] = []string{fmt.Sprint(counts+" ", strings.Count(row["broken_warps"], ":"))}
	}
	for _, row := range worldtest.Table(t, "mana/warps.tsv") {
		if row["status"] == "ok" {
			want[row["map"]] = append(want[row["map"]], "warp "+columns(row, "x y w h dest_map dest_x dest_y"))
		}
	}
	for _, row := range worldtest.Table(t, "mana/spawns.tsv") {
		if row["free_cells"] != "0" {
			want[row["map"]] = append(want[row["map"]], "spawn "+columns(row, "free_cells count"))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("maps (-want +got):\n%s", diff)
	}
	const brokenWarps, emptySpawns, summary = 15, 8, 1
	if len(report.Problems) != brokenWarps+emptySpawns+summary {
		t.Errorf("got %d problems: %v", len(report.Problems), report.Problems)
	}
}

func BenchmarkLoadMana(b *testing.B) {
	files := content.Folder(worldtest.Shared(b, "mana"))
	for b.Loop() {
		worldtest.Load(b, files)
	}
}
