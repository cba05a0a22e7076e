package luagame

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/internal/script"
)

func TestEveryAnnotatedFunctionExists(t *testing.T) {
	bound := append(slices.Collect(maps.Keys(functions)), "on") // the VM has that one itself
	slices.Sort(bound)
	if diff := cmp.Diff(slices.Sorted(slices.Values(script.Functions())), bound); diff != "" {
		t.Errorf("(-annotated +bound):\n%s", diff)
	}
}
