package loader_test

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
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
	w, report := loader.Load(loader.Folder(worldtest.Shared(t, "mana")))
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
		lines := []string{fmt.Sprint(r.Width, r.Height, r.Blocked, " "+gridHash(m.Grid)+" ",
			r.Warps, r.Skipped, r.Spawns, r.Mobs, reachable[i], r.BrokenWarps)}
		for _, warp := range m.Grid.Warps() {
			a := warp.Area
			lines = append(lines, fmt.Sprint("warp ", a.X, a.Y, a.Width, a.Height,
				" "+w.Maps[warp.To.Map].Name+" ", warp.To.X, warp.To.Y))
		}
		for _, s := range m.Spawns {
			lines = append(lines, fmt.Sprint("spawn ", s.Cells.Len(), s.Count))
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
	const brokenWarps, emptySpawns, undefinedMobs = 15, 8, 1
	if len(report.Problems) != brokenWarps+emptySpawns+undefinedMobs {
		t.Errorf("got %d problems: %v", len(report.Problems), report.Problems)
	}
}

func TestManaAsPublishedIsTheSameWorld(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	mana := loader.Folder(worldtest.Shared(t, "mana"))
	manifest, err := fs.ReadFile(mana, "world.toml")
	must(err)
	packed, err := mana.Open("original.tar.gz")
	must(err)
	defer func() { must(packed.Close()) }()
	unzipped, err := gzip.NewReader(packed)
	must(err)
	published := fstest.MapFS{"world.toml": {Data: manifest}}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		must(err)
		if header.Typeflag == tar.TypeReg {
			data, err := io.ReadAll(archive)
			must(err)
			published[path.Clean(header.Name)] = &fstest.MapFile{Data: data}
		}
	}
	if diff := cmp.Diff(summary(worldtest.Load(t, mana)), summary(worldtest.Load(t, published))); diff != "" {
		t.Errorf("(-re-encoded +published):\n%s", diff)
	}
}

// BenchmarkLoadMana also loads ten copies as one world, in which the warps into one town lead to the next copy.
func BenchmarkLoadMana(b *testing.B) {
	mana := loader.Folder(worldtest.Shared(b, "mana"))
	for _, copies := range []int{1, 10} {
		files := fstest.MapFS{}
		err := fs.WalkDir(mana, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(mana, name)
			files[name] = &fstest.MapFile{Data: data}
			for i := 1; i < copies && path.Ext(name) == ".tmx"; i++ {
				const warp = `"dest_map" value="`
				text := strings.NewReplacer(
					warp+"009-1", fmt.Sprintf("%s%d.009-1", warp, i%(copies-1)+1),
					warp, fmt.Sprintf("%s%d.", warp, i),
				).Replace(string(data))
				files[fmt.Sprintf("maps/%d.%s", i, path.Base(name))] = &fstest.MapFile{Data: []byte(text)}
			}
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(copies, "x"), func(b *testing.B) {
			var w *content.World
			before := worldtest.LiveHeap()
			for b.ReportAllocs(); b.Loop(); {
				w = worldtest.Load(b, files)
			}
			b.ReportMetric(float64(worldtest.LiveHeap()-before)/(1<<20), "MiB-kept")
			b.ReportMetric(float64(len(w.Maps)), "maps")
		})
	}
}
