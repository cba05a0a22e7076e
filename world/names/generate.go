//go:build ignore

// This program writes confusables.txt and scripts.txt from the Unicode data in ICU, whose library and headers must
// be installed. It is no part of the server. Run it in this folder: go run generate.go
package main

/*
#cgo pkg-config: icu-i18n icu-uc
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/uspoof.h>

// ICU's functions are macros for names with a version, which cgo cannot call.

static const char *version(void) { return U_UNICODE_VERSION; }

static int skeleton(const char *text, char *out, int size) {
	static USpoofChecker *checker;
	UErrorCode status = U_ZERO_ERROR;
	if (!checker) checker = uspoof_open(&status);
	int length = uspoof_getSkeletonUTF8(checker, 0, text, -1, out, size, &status);
	return U_SUCCESS(status) ? length : -1;
}

// script returns the short name of one of a character's Script_Extensions, or NULL after the last.
static const char *script(UChar32 c, int i) {
	UScriptCode codes[64];
	UErrorCode status = U_ZERO_ERROR;
	return i < uscript_getScriptExtensions(c, codes, 64, &status) ? uscript_getShortName(codes[i]) : NULL;
}
*/
import "C"

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

func main() {
	write("confusables.txt", "A character, and the prototype that it looks like (UTS #39)", confusables())
	write("scripts.txt", "A first and a last character, and their Script_Extensions (UAX #24)", scripts())
}

func write(file, about, lines string) {
	header := fmt.Sprintf("# %s.\n# From the data of Unicode %s, by generate.go. © Unicode, Inc.; see LICENSE.\n",
		about, C.GoString(C.version()))
	if err := os.WriteFile(file, []byte(header+lines), 0o644); err != nil {
		log.Fatal(err)
	}
}

func confusables() string {
	var lines strings.Builder
	for r := range rune(unicode.MaxRune + 1) {
		if !unicode.IsGraphic(r) || !norm.NFD.IsNormalString(string(r)) {
			continue
		}
		var out [256]C.char
		length := C.skeleton(C.CString(string(r)), &out[0], C.int(len(out)))
		if length < 0 {
			log.Fatalf("ICU has no skeleton for %U", r)
		}
		if prototype := C.GoStringN(&out[0], length); prototype != string(r) && prototype != "" {
			fmt.Fprintln(&lines, strings.Trim(fmt.Sprintf("%X", []rune(string(r)+prototype)), "[]"))
		}
	}
	return lines.String()
}

func scriptsOf(r rune) string {
	var all []string
	for i := C.int(0); C.script(C.UChar32(r), i) != nil; i++ {
		all = append(all, C.GoString(C.script(C.UChar32(r), i)))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

// scripts leaves out the characters that are common to all scripts, or unassigned.
func scripts() string {
	var lines strings.Builder
	first, current := rune(0), scriptsOf(0)
	for r := range rune(unicode.MaxRune + 1) {
		next := scriptsOf(r)
		if next == current {
			continue
		}
		if !slices.Contains([]string{"Zyyy", "Zinh", "Zzzz"}, current) {
			fmt.Fprintf(&lines, "%X %X %s\n", first, r-1, current)
		}
		first, current = r, next
	}
	return lines.String()
}
