package names

import (
	_ "embed" // for Unicode's data
	"slices"
	"strconv"
	"strings"
	"sync"
)

var (
	//go:embed confusables.txt
	confusablesText string
	//go:embed scripts.txt
	scriptsText string
)

// rows returns the fields of each line of a table.
func rows(text string) (all [][]string) {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "#") {
			all = append(all, strings.Fields(line))
		}
	}
	return all
}

func parseRune(hex string) rune {
	code, err := strconv.ParseInt(hex, 16, 32)
	if err != nil {
		panic(err)
	}
	return rune(code)
}

// prototypes has what each confusable character looks like.
var prototypes = sync.OnceValue(func() map[rune]string {
	all := map[rune]string{}
	for _, row := range rows(confusablesText) {
		for _, hex := range row[1:] {
			all[parseRune(row[0])] += string(parseRune(hex))
		}
	}
	return all
})

type scriptRange struct {
	first, last rune
	scripts     []string
}

// writingSystems has those that use a script together with others: Japanese, Korean, and Han with Bopomofo.
var writingSystems = map[string][]string{
	"Hani": {"Jpan", "Kore", "Hanb"}, "Hira": {"Jpan"}, "Kana": {"Jpan"}, "Hang": {"Kore"}, "Bopo": {"Hanb"},
}

var scriptRanges = sync.OnceValue(func() (all []scriptRange) {
	for _, row := range rows(scriptsText) {
		scripts := slices.Clone(row[2:])
		for _, script := range row[2:] {
			scripts = append(scripts, writingSystems[script]...)
		}
		all = append(all, scriptRange{parseRune(row[0]), parseRune(row[1]), scripts})
	}
	return all
})

// scriptsOf returns a character's augmented script set, or nil if every script uses it.
func scriptsOf(r rune) []string {
	ranges := scriptRanges()
	at, _ := slices.BinarySearchFunc(ranges, r, func(in scriptRange, r rune) int { return int(in.last - r) })
	if at == len(ranges) || r < ranges[at].first {
		return nil
	}
	return ranges[at].scripts
}
