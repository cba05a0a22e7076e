package tiled_test

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tickhold/tickhold/world/tiled"
	"github.com/tickhold/tickhold/world/worldtest"
)

type row = map[string]string

func listed(items []string) string {
	if len(items) == 0 {
		return "-"
	}
	return strings.Join(items, ",")
}

func layerRow(t *testing.T, m *tiled.Map, l tiled.Layer) row {
	tiles, err := l.FlippedTiles()
	if err != nil {
		t.Error(err)
	}
	sums := map[string]int{"nonempty": 0, "flipped": 0, "gid_sum": 0, "x_sum": 0, "y_sum": 0}
	bounds := [4]int{math.MaxInt, math.MaxInt, math.MinInt, math.MinInt}
	for i, gid := range tiles {
		if x, y := m.OriginX+i%m.Width, m.OriginY+i/m.Width; gid != 0 {
			for column, n := range map[string]int{
				"nonempty": 1, "flipped": int(min(gid>>28, 1)), "gid_sum": int(gid & (1<<28 - 1)),
				"x_sum": x, "y_sum": y,
			} {
				sums[column] += n
			}
			bounds = [4]int{min(bounds[0], x), min(bounds[1], y), max(bounds[2], x), max(bounds[3], y)}
		}
	}
	r := row{"layer": l.Path, "bounds": "-"}
	for column, n := range sums {
		r[column] = strconv.Itoa(n)
	}
	if sums["nonempty"] > 0 {
		r["bounds"] = fmt.Sprintf("%d,%d,%d,%d", bounds[0], bounds[1], bounds[2], bounds[3])
	}
	return r
}

func mapRow(m *tiled.Map, layers []row) row {
	var nonempty, classes, missing []string
	for _, l := range layers {
		nonempty = append(nonempty, l["nonempty"])
	}
	counts := map[string]int{}
	for _, o := range m.Objects {
		counts[o.Class]++
	}
	delete(counts, "")
	for _, class := range slices.Sorted(maps.Keys(counts)) {
		classes = append(classes, fmt.Sprint(class, "=", counts[class]))
	}
	for _, err := range m.TilesetFaults() {
		missing = append(missing, path.Base(strings.Split(err.Error(), ": ")[2]))
	}
	return row{
		"orientation": m.Orientation, "infinite": map[bool]string{false: "0", true: "1"}[m.Infinite],
		"width": fmt.Sprint(m.Width), "height": fmt.Sprint(m.Height),
		"tile_width": fmt.Sprint(m.TileWidth), "tile_height": fmt.Sprint(m.TileHeight),
		"tile_layers": fmt.Sprint(len(layers)),
		"nonempty":    listed(nonempty), "objects": fmt.Sprint(len(m.Objects)),
		"classes": listed(classes), "missing_tilesets": listed(missing),
	}
}

func TestOutsideMapsMatchTheirTables(t *testing.T) {
	reader, wantLayers := tiled.NewReader(os.DirFS(worldtest.Shared(t, "tiled"))), map[string][]row{}
	for _, r := range worldtest.Table(t, "tiled/layers.tsv") {
		wantLayers[r["file"]] = append(wantLayers[r["file"]], r)
	}
	read := map[string]*tiled.Map{}
	for _, want := range worldtest.Table(t, "tiled/expected.tsv") {
		file := want["file"]
		m, err := reader.Read(file)
		if err != nil || m.Faults != nil {
			t.Fatal(err, m)
		}
		var layers []row
		for _, l := range m.Layers {
			layers = append(layers, layerRow(t, m, l))
		}
		// The size that an infinite map declares does not bound it.
		apart := cmpopts.IgnoreMapEntries(func(column, _ string) bool {
			return column == "file" || column == "index" || m.Infinite && (column == "width" || column == "height")
		})
		if diff := cmp.Diff(want, mapRow(m, layers), apart) + cmp.Diff(wantLayers[file], layers, apart); diff != "" {
			t.Errorf("%s (-want +got):\n%s", file, diff)
		}
		read[file] = m
	}
	if len(read) != 86 {
		t.Errorf("read %d maps", len(read))
	}
	for file, m := range read {
		if jsonConverter := read[strings.TrimSuffix(file, ".tmj")+".tmx"]; jsonConverter != nil {
			apart := cmpopts.IgnoreFields(tiled.Object{}, "Line", "ID", "tile")
			if diff := cmp.Diff(jsonConverter.Objects, m.Objects, apart, cmpopts.EquateApprox(0, 0.01)); diff != "" {
				t.Errorf("the objects of %s (-TMX +JSON):\n%s", file, diff)
			}
		}
	}
}
