// Package suggest finds the valid name that a mistyped one was meant to be.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the valid name that is most like a wrong one, and whether the
// difference could be a typo.
func Nearest(name string, valid []string) (nearest string, near bool) {
	name = strings.ToLower(name[:min(len(name), 100)])
	least := 0
	for _, v := range valid {
		lower := strings.ToLower(v)
		d := levenshtein.ComputeDistance(name, lower)
		if nearest == "" || d < least || d == least && sameLetters(name, lower) {
			nearest, least = v, d
		}
	}
	return nearest, nearest != "" && least <= max(2, len(name)/3)
}

// sameLetters settles a tie in favour of the commonest typo, which is two letters swapped.
func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}

// Hint returns the end of a message about a wrong name, which offers the
// nearest of the valid ones: `; did you mean "town"?`.
func Hint(name string, valid []string) string {
	nearest, near := Nearest(name, valid)
	switch {
	case nearest == "":
		return ""
	case near:
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return fmt.Sprintf("; the nearest valid name is %q", nearest)
}
