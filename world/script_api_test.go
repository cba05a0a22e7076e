package world

import (
	"regexp"
	"testing"

	"github.com/tickhold/tickhold/world/internal/script"
)

func TestEveryAnnotatedFunctionExists(t *testing.T) {
	var in invocation
	for _, found := range regexp.MustCompile(`(?m)^function game\.(\w+)`).FindAllStringSubmatch(script.Annotations, -1) {
		// The VM has "on" itself, and function panics at a name that it lacks.
		if name := found[1]; name != "on" && in.action(name) == nil && in.function(name) == nil {
			t.Errorf("game.%s does not exist", name)
		}
	}
}
