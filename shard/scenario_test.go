package shard_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/shard/scenario"
)

var update = flag.Bool("update", false, "rewrite what the scenarios in testdata expect")

// Each file is a sketch of a whole world, and a script. docs/testing.md has the format.
func TestScenarios(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no scenarios")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			result, err := scenario.Run(file, data, scenario.Options{AllowScriptErrors: true})
			if err != nil {
				t.Fatal(err)
			}
			if *update {
				if err := os.WriteFile(file, result.Updated, 0o600); err != nil {
					t.Fatal(err)
				}
				return
			}
			for _, m := range result.Mismatches {
				t.Errorf("%s:%d: (-want +got):\n%s", file, m.Line, cmp.Diff(m.Want, m.Got))
			}
		})
	}
}
