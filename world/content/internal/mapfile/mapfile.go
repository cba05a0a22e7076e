// Package mapfile takes apart the paths by which a world refers to its maps.
package mapfile

import (
	"path"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/internal/fold"
)

// Slashed returns a path with '/' in place of each backslash.
func Slashed(file string) string { return strings.ReplaceAll(file, `\`, "/") }

// WithoutExtension returns "maps/town" for "maps/town.tmx".
func WithoutExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// Stem returns "town" for "maps/town.tmx".
func Stem(file string) string { return WithoutExtension(path.Base(Slashed(file))) }

// IsMap reports whether a file has an extension under which Tiled saves maps.
func IsMap(file string) bool {
	return slices.Contains([]string{".tmx", ".tmj", ".json"}, fold.Key(path.Ext(file)))
}
