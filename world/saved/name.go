package saved

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Invisible reports whether r shows as nothing, though it counts as a letter or a mark. No name may hold one.
func Invisible(r rune) bool {
	return unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// NameKey returns the form in which names are compared. Names that differ only
// in case, in Unicode form or in zero-width joiners have the same key.
func NameKey(name string) string {
	name = strings.ReplaceAll(strings.ReplaceAll(name, "\u200c", ""), "\u200d", "")
	return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(name)))
}
