package world

import (
	"testing"

	"github.com/tickhold/tickhold/world/internal/script"
)

func TestEveryAnnotatedFunctionExists(t *testing.T) {
	var in invocation
	for _, name := range script.Functions() {
		// The VM has "on" itself, and function panics at a name that it lacks.
		if name != "on" && in.action(name) == nil && in.function(name) == nil {
			t.Errorf("game.%s does not exist", name)
		}
	}
}
