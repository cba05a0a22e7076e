package admin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/content"
)

// chatCommand is a line of the staff's, and the request that it stands for.
type chatCommand struct {
	role, usage, purpose string
	request              func(*words) call
	report               func(answer json.RawMessage) []string
}

func (c chatCommand) word() string { return strings.Fields(c.usage)[0] }

// parse returns the request for the words that self has typed after the command's own. The name of a map, a mob
// or an item may have spaces and numbers in it, so it is the longest of the world's that leaves the line right.
func (c chatCommand) parse(w *content.World, self string, typed []string) (_ call, ok bool) {
	names, named := c.firstArguments(w)
	if !named || len(typed) == 0 {
		return c.build(self, typed)
	}
	known := false
	for n := len(typed); n > 0; n-- {
		key := content.Key(strings.Join(typed[:n], " "))
		for _, name := range names {
			if content.Key(strings.Join(strings.Fields(name), " ")) != key {
				continue
			}
			known = true
			if request, ok := c.build(self, slices.Concat([]string{name}, typed[n:])); ok {
				return request, true
			}
		}
	}
	if known {
		return call{}, false
	}
	// An unknown name ends at a number. The API refuses it, and suggests another.
	n := 1
	for n < len(typed) && strings.Trim(typed[n], "-0123456789") != "" {
		n++
	}
	return c.build(self, slices.Concat([]string{strings.Join(typed[:n], " ")}, typed[n:]))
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

func (c chatCommand) build(self string, args []string) (_ call, ok bool) {
	if !Fits(c.usage, len(args)) {
		return call{}, false
	}
	typed := &words{self: self, args: args}
	request := c.request(typed)
	return request, !typed.wrong
}

var chatCommands = []chatCommand{
	{moderator, "who [MAP]", "list who is online", func(w *words) call {
		return call{method: http.MethodGet, path: "who?map=" + url.QueryEscape(w.rest(0))}
	}, reporting(reportWho)},
	{moderator, "find NAME", "show where and how a character is", func(w *words) call {
		return call{method: http.MethodGet, path: "characters/" + url.PathEscape(w.args[0])}
	}, reportCharacter},
	{moderator, "goto NAME", "go to a character, in any shard or dungeon", func(w *words) call {
		return on(w.self, "summon", Summons{To: w.args[0]})
	}, reportCharacter},
	{moderator, "kick NAME", "log a character out", func(w *words) call {
		return on(w.args[0], "kick", nil)
	}, saying("Kicked.")},
	{moderator, "mute NAME [DURATION] [REASON...]", "keep its account from chat", func(w *words) call {
		return on(w.args[0], "mute", w.sanction())
	}, saying("Muted.")},
	{moderator, "unmute NAME", "let it speak", func(w *words) call {
		return on(w.args[0], "unmute", nil)
	}, saying("Not muted.")},
	{moderator, "announce TEXT...", "tell everyone", func(w *words) call {
		return call{method: http.MethodPost, path: "announce", body: Announcement{w.rest(0)}}
	}, saying()},
	{gameMaster, "summon NAME", "bring a character to you", func(w *words) call {
		return on(w.args[0], "summon", Summons{To: w.self})
	}, reportCharacter},
	{gameMaster, "teleport MAP X Y [NAME]", "move yourself, or another", func(w *words) call {
		return on(w.name(3), "teleport", Place{w.args[0], int32(w.number(1)), int32(w.number(2))})
	}, reportCharacter},
	{gameMaster, "spawn MOB [COUNT]", "make mobs where you stand", func(w *words) call {
		return on(w.self, "spawn", Spawning{w.args[0], w.number(1)})
	}, saying("Spawned.")},
	{gameMaster, "give ITEM [COUNT] [NAME]", "make items or gold", func(w *words) call {
		return on(w.name(2), "give", Gift{w.args[0], w.number(1)})
	}, saying("Given.")},
	{gameMaster, "kill [NAME]", "kill a character, or the mob that you have selected", func(w *words) call {
		if len(w.args) == 0 {
			return on(w.self, "kill-target", nil)
		}
		return on(w.args[0], "kill", nil)
	}, saying("Killed.")},
	{gameMaster, "revive [NAME]", "bring yourself, or another, back to life", func(w *words) call {
		return on(w.name(0), "revive", nil)
	}, reportCharacter},
	{gameMaster, "ban NAME [DURATION] [REASON...]", "ban its account", func(w *words) call {
		return on(w.args[0], "ban", w.sanction())
	}, saying("Banned.")},
	{gameMaster, "unban NAME", "lift the ban", func(w *words) call {
		return on(w.args[0], "unban", nil)
	}, saying("Not banned.")},
}

// call is a request under /api. Its target is the character that it acts on, if any.
type call struct {
	method, path, target string
	body                 any
}

func on(character, action string, body any) call {
	return call{http.MethodPost, "characters/" + url.PathEscape(character) + "/" + action, character, body}
}

// words is the arguments of a line from the character self.
type words struct {
	self  string
	args  []string
	wrong bool
}

// Fits reports whether a usage, such as "ban NAME [REASON...]", allows so many arguments.
func Fits(usage string, arguments int) bool {
	most := strings.Count(usage, " ")
	return arguments >= most-strings.Count(usage, "[") && (arguments <= most || strings.Contains(usage, "..."))
}

func (w *words) rest(from int) string { return strings.Join(w.args[from:], " ") }

// name returns the speaker's if the argument is left out.
func (w *words) name(at int) string {
	if at < len(w.args) {
		return w.args[at]
	}
	return w.self
}

// number returns 1 if the argument is left out.
func (w *words) number(at int) int64 {
	if at >= len(w.args) {
		return 1
	}
	n, err := strconv.ParseInt(w.args[at], 10, 32)
	w.wrong = w.wrong || err != nil
	return n
}

// sanction takes any word that starts with a digit for the duration, so that a mistake in
// one is refused, and does not make a ban with no end.
func (w *words) sanction() Ban {
	if len(w.args) > 1 && unicode.IsDigit(rune(w.args[1][0])) {
		return Ban{For: w.args[1], Reason: w.rest(2)}
	}
	return Ban{Reason: w.rest(1)}
}

func reporting[Answer any](report func(Answer) []string) func(json.RawMessage) []string {
	return func(text json.RawMessage) []string {
		var answer Answer
		_ = json.Unmarshal(text, &answer) // this process has just encoded it
		return report(answer)
	}
}

func saying(lines ...string) func(json.RawMessage) []string {
	return func(json.RawMessage) []string { return lines }
}

var reportCharacter = reporting(func(c Character) []string { return []string{c.String()} })

// reportWho lists people before bots, as many as can be read.
func reportWho(all []roster.Whereabouts) []string {
	const shown, inALine = 50, 5
	botsLast := func(w roster.Whereabouts) int { return map[bool]int{true: 1}[w.Bot] }
	slices.SortStableFunc(all, func(a, b roster.Whereabouts) int { return cmp.Compare(botsLast(a), botsLast(b)) })
	lines := []string{fmt.Sprint(len(all), " online.")}
	for some := range slices.Chunk(all[:min(len(all), shown)], inALine) {
		var names []string
		for _, w := range some {
			names = append(names, fmt.Sprintf("%s (%s/%d)", w.Name, w.Map, w.Shard))
		}
		lines = append(lines, strings.Join(names, ", "))
	}
	if len(all) > shown {
		lines = append(lines, fmt.Sprint("And ", len(all)-shown, " more."))
	}
	return lines
}
