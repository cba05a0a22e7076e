package names

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/secure/bidirule"
	"golang.org/x/text/secure/precis"
	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"

	"github.com/tickhold/tickhold/world/saved"
)

const (
	// minLength and maxLength count characters. A guild's name may be shorter.
	minLength, maxLength = 2, 32
	// maxMarks is how many accents may be on one letter.
	maxMarks = 4

	// spellingSigns are parts of words in Catalan, Hebrew, Tibetan and Japanese.
	spellingSigns = "\u00b7\u05be\u05f3\u05f4\u0f0b\u30fb"
	separators    = "-_ "
)

// Spell returns a name as it is to be stored, if it has the length and the characters that any name must have.
func Spell(name string) (string, error) {
	name = norm.NFC.String(name)
	if n := utf8.RuneCountInString(name); n < minLength || n > maxLength {
		return "", fmt.Errorf("a name has %d to %d characters", minLength, maxLength)
	}
	if r, found := stranger(name, "-_"); found {
		return "", fmt.Errorf(`a name cannot contain %s; use letters and digits, and "-" or "_" between them`, quote(r))
	}
	return name, nil
}

// quote shows a character, or its code if it would not be seen alone.
func quote(r rune) string {
	if saved.Invisible(r) || unicode.IsMark(r) {
		return fmt.Sprintf("%+q", string(r))
	}
	return fmt.Sprintf("%q", string(r))
}

// Check is [Spell] for a person's new account or character, whose name must not be made to mislead either.
func Check(name string) (string, error) {
	name, err := Spell(name)
	if err != nil {
		return "", err
	}
	return name, checkLegible(name)
}

// CheckGuild is [Check] for a guild, whose name may have several words.
func CheckGuild(name string) (string, error) {
	name = norm.NFC.String(name)
	for word := range strings.SplitSeq(name, " ") {
		if _, found := stranger(word, "-'"); found || word == "" {
			return "", errors.New("a guild's name has words of letters and digits, with one space between them")
		}
		if err := checkLegible(word); err != nil {
			return "", err
		}
	}
	return name, nil
}

// stranger returns the first character that a word may not have. It may have the punctuation after its start.
func stranger(word, punctuation string) (_ rune, found bool) {
	for i, r := range word {
		inside := strings.ContainsRune(punctuation+spellingSigns, r) || unicode.In(r, unicode.Mn, unicode.Mc) ||
			unicode.Is(unicode.Join_Control, r) && joinersShow(word)
		if saved.Invisible(r) || !unicode.In(r, unicode.Letter, unicode.Digit) && (i == 0 || !inside) {
			return r, true
		}
	}
	return 0, false
}

// joinersShow reports whether each zero-width joiner or non-joiner is where it changes the shape of the letters, as
// in Persian and Sinhala.
func joinersShow(word string) bool {
	_, err := precis.NewFreeform().String(word)
	return err == nil
}

func checkLegible(word string) error {
	for part := range strings.FieldsFuncSeq(word, isSeparator) {
		if !isHighlyRestrictive(part) {
			return fmt.Errorf("%q mixes the letters of different scripts", part)
		}
	}
	switch {
	case mixesDigits(word):
		return fmt.Errorf("%q mixes the digits of different scripts", word)
	case hidesMarks(word):
		return fmt.Errorf("%+q has an accent that a reader could not see", word)
	case bidirule.DirectionString(word) == bidi.RightToLeft && !bidirule.ValidString(word):
		return errors.New("a name that is written from right to left must start with a letter, " +
			"end with a letter or a digit, and have no letters that run the other way")
	}
	return nil
}

func isSeparator(r rune) bool { return strings.ContainsRune(separators, r) }

// isHighlyRestrictive reports whether text has that restriction level: it is in one script, or in Latin with
// Japanese, Korean or Chinese.
func isHighlyRestrictive(text string) bool {
	var sets [][]string
	for _, r := range text {
		if scripts := scriptsOf(r); scripts != nil {
			sets = append(sets, scripts)
		}
	}
	coveredBy := func(cover ...string) bool {
		inCover := func(script string) bool { return slices.Contains(cover, script) }
		return !slices.ContainsFunc(sets, func(set []string) bool { return !slices.ContainsFunc(set, inCover) })
	}
	return len(sets) == 0 || slices.ContainsFunc(sets[0], func(script string) bool { return coveredBy(script) }) ||
		coveredBy("Latn", "Jpan") || coveredBy("Latn", "Kore") || coveredBy("Latn", "Hanb")
}

// mixesDigits reports whether text has decimal digits of more than one set.
func mixesDigits(text string) bool {
	zeros := map[rune]bool{}
	for _, r := range text {
		if !unicode.IsDigit(r) {
			continue
		}
		first := r // Each set runs from 0 to 9, but some follow each other with no gap.
		for unicode.IsDigit(first - 1) {
			first--
		}
		zeros[r-(r-first)%10] = true
	}
	return len(zeros) > 1
}

// hidesMarks reports whether text has an accent twice on one letter, a pile of accents, or a dot on top of an i's own.
func hidesMarks(text string) bool {
	const dotAbove = '\u0307'
	var (
		base  rune
		marks []rune
	)
	for _, r := range norm.NFD.String(text) {
		switch {
		case !unicode.Is(unicode.Mn, r):
			base, marks = r, nil
		case slices.Contains(marks, r), len(marks) == maxMarks,
			r == dotAbove && (unicode.Is(unicode.Soft_Dotted, base) || strings.ContainsRune("ıȷl", base)):
			return true
		default:
			marks = append(marks, r)
		}
	}
	return false
}
