package tomlfile

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns the end of a message about a wrong name, which offers the
// nearest of the valid ones: `; did you mean "town"?`.
func Suggest(name string, valid []string) string {
	name = strings.ToLower(name[:min(len(name), 100)])
	nearest, least := "", 0
	for _, v := range valid {
		if d := levenshtein.ComputeDistance(name, strings.ToLower(v)); nearest == "" || d < least {
			nearest, least = v, d
		}
	}
	switch {
	case nearest == "":
		return ""
	case least <= max(2, len(name)/3):
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return fmt.Sprintf("; the nearest valid name is %q", nearest)
}
