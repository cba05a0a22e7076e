// Package fold compares the names in a world's files as their authors mean them.
package fold

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Key returns a name in lower case, without the space around it, and with its accents
// in one form. macOS spells those of a file's name in another.
func Key(name string) string { return norm.NFC.String(strings.ToLower(strings.TrimSpace(name))) }

// Equal reports whether two names have the same [Key].
func Equal(a, b string) bool { return a == b || Key(a) == Key(b) }
