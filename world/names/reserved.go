package names

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/saved"
)

var (
	// titles are the staff's wherever they stand in a name.
	titles = outlines("gm gamemaster admin administrator moderator sysop")
	// offices also have innocent meanings, as in "IronStaff" or "Staff of Ages".
	offices = outlines("staff server system mod support operator official announcement notice tickhold")
	fillers = outlines("the team game")
)

// outlines returns the outlines of some words, and of their plurals.
func outlines(list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		all := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			all[outline(word)], all[outline(word+"s")] = true, true
		}
		return all
	})
}

// outline is coarser than a skeleton, because a reader takes a title for one in any case and with any accents.
func outline(word string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == 'i':
			return 'l' // A capital I has become one already.
		case unicode.IsMark(r) || isSeparator(r):
			return -1
		}
		return r
	}, Skeleton(word))
}

// isIn reports whether a word, with or without a number after it, looks like one of a set.
func isIn(set map[string]bool, word string) bool {
	return set[outline(word)] || set[outline(strings.TrimRightFunc(word, unicode.IsDigit))]
}

// PassesForStaff reports whether a reader could take a name for that of the staff or the server: "GM-Ada", "AdaGM",
// "Аdmin7" or "Server", but not "Sigmund", "Badminton" or "Observer".
func PassesForStaff(name string) bool {
	isOffice := func(word string) bool { return isIn(offices(), word) }
	isOrdinary := func(word string) bool { return !isOffice(word) && !isIn(fillers(), word) }
	all := words(name)
	for from := range all {
		for to := from + 1; to <= len(all); to++ {
			if isIn(titles(), strings.Join(all[from:to], "")) {
				return true
			}
		}
	}
	if !strings.Contains(name, " ") && slices.ContainsFunc(strings.FieldsFunc(name, isSeparator), isOffice) {
		return true
	}
	return isOffice(name) || slices.ContainsFunc(all, isOffice) && !slices.ContainsFunc(all, isOrdinary)
}

// words splits a name wherever a reader sees a new word begin: at punctuation, at a capital, and between letters
// that have case and those that have none.
func words(name string) (all []string) {
	isBreak := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }
	for word := range strings.FieldsFuncSeq(name, isBreak) {
		letters, start := []rune(word), 0
		for i := 1; i < len(letters); i++ {
			before, r := letters[i-1], letters[i]
			beginsWord := !unicode.IsUpper(before) || i+1 < len(letters) && unicode.IsLower(letters[i+1])
			if unicode.IsUpper(r) && beginsWord || unicode.Is(unicode.Lo, r) != unicode.Is(unicode.Lo, before) {
				all, start = append(all, string(letters[start:i])), i
			}
		}
		all = append(all, string(letters[start:]))
	}
	return all
}

// PassesForBot reports whether a name starts with what looks like the prefix of bots.
func PassesForBot(name string) bool {
	return strings.HasPrefix(Skeleton(name), Skeleton(proto.BotPrefix)) ||
		strings.HasPrefix(saved.NameKey(name), proto.BotPrefix)
}
