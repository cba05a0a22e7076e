package app

import (
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/worldtest"
)

func FuzzRouteLines(f *testing.F) {
	w := worldtest.Sketch(f, "-- town --\n..#.\nwarp 1,0 cave 0,0\n-- cave --\n..")
	f.Add("town 0 0 CAVE 1 0")
	f.Add("town -999999999 0 town 3 999999999")
	f.Fuzz(func(t *testing.T, line string) {
		var out strings.Builder
		line, _, _ = strings.Cut(line, "\n")
		_ = answerRoutes(w, strings.NewReader(line[:min(len(line), 1000)]+"\ntown 0 0 cave 1 0"), &out)
		if !strings.HasSuffix(out.String(), "2.000000\n") {
			t.Errorf("the next line was answered %q", out.String())
		}
	})
}
