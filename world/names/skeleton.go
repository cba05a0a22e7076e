// Package names decides which names people may give their accounts, characters and guilds, and which of those a
// reader cannot tell apart. It follows Unicode's UTS #39, "Unicode Security Mechanisms". Its tables are Unicode's
// data, under the licence in the file LICENSE.
package names

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/tickhold/tickhold/world/saved"
)

// Skeleton returns a form that names share if they look alike. It is not for display.
//
// It is the skeleton of UTS #39, taken before and after case is folded. The first finds "BiII" for "Bill", which
// folding would hide, and the second "b0b" for "Bob". Names that differ only in case may have different skeletons,
// so compare their [saved.NameKey] too.
//
// Databases store skeletons. A change in them needs a migration that deletes those, so that the next start makes them again.
func Skeleton(name string) string { return toPrototypes(saved.NameKey(toPrototypes(name))) }

func toPrototypes(name string) string {
	var out strings.Builder
	for _, r := range norm.NFD.String(name) {
		switch prototype := prototypes()[r]; {
		case saved.Invisible(r) || unicode.Is(unicode.Cf, r):
		case prototype != "":
			out.WriteString(prototype)
		default:
			out.WriteRune(r)
		}
	}
	return norm.NFD.String(out.String())
}
