package admin

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/suggest"
)

// errUsage is for a line with too many words or too few.
var errUsage = errors.New("the line does not fit the command's usage")

// parse returns the request for the words that self has typed after the command's own. The name of a map, a mob
// or an item may have spaces and numbers in it, so it is the longest of the world's that leaves the line right.
func (c chatCommand) parse(w *content.World, self string, typed []string) (call, error) {
	names, named := c.firstArguments(w)
	if !named || len(typed) == 0 {
		return c.build(self, typed)
	}
	var mistake error // in the line with the longest name
	for n := len(typed); n > 0; n-- {
		key := content.Key(strings.Join(typed[:n], " "))
		for _, name := range names {
			if content.Key(strings.Join(strings.Fields(name), " ")) != key {
				continue
			}
			request, err := c.build(self, slices.Concat([]string{name}, typed[n:]))
			if err == nil {
				return request, nil
			} else if mistake == nil {
				mistake = err
			}
		}
	}
	if mistake != nil {
		return call{}, mistake
	}
	n := unknownNameEnd(typed, names) // the API refuses that name, and suggests another
	return c.build(self, slices.Concat([]string{strings.Join(typed[:n], " ")}, typed[n:]))
}

// unknownNameEnd returns how many words are most like one of the names, up to the first number. If none are like
// one, it is all of those.
func unknownNameEnd(typed, names []string) int {
	most := 1
	for most < len(typed) && !startsAsNumber(typed[most]) {
		most++
	}
	end, least := most, math.MaxInt
	for n := most; n > 0; n-- {
		name := strings.Join(typed[:n], " ")
		nearest, near := suggest.Nearest(name, names)
		if distance := levenshtein.ComputeDistance(content.Key(name), content.Key(nearest)); near && distance < least {
			end, least = n, distance
		}
	}
	return end
}

// firstArguments lists what the first argument can be, if it names something of the world's.
func (c chatCommand) firstArguments(w *content.World) (names []string, named bool) {
	_, arguments, _ := strings.Cut(c.usage, " ")
	first, _, _ := strings.Cut(arguments, " ")
	switch strings.Trim(first, "[]") {
	case "MAP":
		for _, m := range w.Maps {
			names = append(names, m.Name)
		}
		return names, true
	case "MOB":
		return mobKinds(w), true
	case "ITEM":
		return itemKinds(w), true
	}
	return nil, false
}

func (c chatCommand) build(self string, args []string) (call, error) {
	if !Fits(c.usage, len(args)) {
		return call{}, errUsage
	}
	typed := &words{self: self, args: args}
	request := c.request(typed)
	return request, typed.err
}

// Fits reports whether a usage, such as "ban NAME [REASON...]", allows so many arguments.
func Fits(usage string, arguments int) bool {
	most := strings.Count(usage, " ")
	return arguments >= most-strings.Count(usage, "[") && (arguments <= most || strings.Contains(usage, "..."))
}

// words is the arguments of a line from the character self. It keeps the first mistake in them.
type words struct {
	self string
	args []string
	err  error
}

func (w *words) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *words) rest(from int) string { return strings.Join(w.args[from:], " ") }

// name returns the speaker's if the argument is left out.
func (w *words) name(at int) string {
	if at < len(w.args) {
		return w.args[at]
	}
	return w.self
}

func (w *words) coordinate(at int, axis string) int32 {
	n, err := strconv.ParseInt(w.args[at], 10, 32)
	if err != nil {
		w.fail(fmt.Errorf("%s must be a whole number, not %q", axis, w.args[at]))
	}
	return int32(n)
}

// count returns 1 if the argument is left out.
func (w *words) count(at int) *int64 {
	if at >= len(w.args) {
		return new(int64(1))
	}
	n, err := strconv.ParseInt(w.args[at], 10, 32)
	if err != nil || n < 1 {
		w.fail(fmt.Errorf("COUNT must be a whole number from 1 to %d, not %q", math.MaxInt32, w.args[at]))
	}
	return &n
}

// countAndName reads two optional arguments, in either order. A number alone is the count.
func (w *words) countAndName(at int) (*int64, string) {
	rest := w.args[at:]
	switch {
	case len(rest) == 1 && !isNumber(rest[0]):
		return w.count(at + 1), rest[0]
	case len(rest) == 2 && !isNumber(rest[0]) && isNumber(rest[1]):
		return w.count(at + 1), rest[0]
	}
	return w.count(at), w.name(at + 1)
}

// isNumber also takes what is meant for one, such as "1,000" or "2.5".
func isNumber(word string) bool { return strings.Trim(word, "+-.,0123456789") == "" }

func startsAsNumber(word string) bool {
	word = strings.TrimLeft(word, "+-.")
	return word != "" && '0' <= word[0] && word[0] <= '9'
}

// sanction refuses a line that has a number but no length, so that a mistake in a length does not
// make a ban with no end.
func (w *words) sanction() Ban {
	ban, err := ParseBan(w.args[1:])
	w.fail(err)
	if at := slices.IndexFunc(w.args[1:], startsAsNumber); at >= 0 && ban.For == "" {
		w.fail(fmt.Errorf("%q is not a length such as 30s, 10m, 2h or 7d; put one of those, or %s, before the reason",
			w.args[1+at], forever))
	}
	return ban
}
