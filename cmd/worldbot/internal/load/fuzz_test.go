package load

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzAPlan(f *testing.F) {
	f.Add("at = 'town,1,2'\nthresholds = ['command p99 under 50 ms', 'late_ticks under 1%']\n" +
		"mix.play = 9\n[[stages]]\nbots = 10\nduration = '3s'")
	file := filepath.Join(f.TempDir(), "plan.toml")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var plan Plan
		if err := plan.Read(file); err != nil && !strings.HasPrefix(err.Error(), file+":") {
			t.Errorf("%v names no place", err)
		}
		for _, threshold := range plan.Thresholds {
			threshold.check(new(Report))
		}
	})
}
