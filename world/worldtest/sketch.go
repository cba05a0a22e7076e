// Package worldtest makes worlds for tests: small ones from a sketch, and real
// ones from the outside test data.
package worldtest

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/sketch"
)

// Sketch returns the world that text draws, in the format of package [sketch].
func Sketch(t testing.TB, text string) *content.World {
	t.Helper()
	return Load(t, Files(text))
}

// Load returns the world in files, and fails the test if it does not load.
func Load(t testing.TB, files fs.FS) *content.World {
	t.Helper()
	w, report := loader.Load(files)
	if w == nil {
		t.Fatalf("the world does not load: %v", report.Problems)
	}
	return w
}

// Files returns the folder of the world that text draws, as for [Sketch].
func Files(text string) fstest.MapFS {
	drawn, err := sketch.Parse(text)
	if err != nil {
		panic(err)
	}
	return drawn.World()
}

// Field returns the rows of a map with no walls, for a sketch.
func Field(width, height int) string { return strings.Repeat(strings.Repeat(".", width)+"\n", height) }
