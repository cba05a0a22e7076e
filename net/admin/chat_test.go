package admin

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content"
)

func TestANameInAStaffLineMayHaveSpaces(t *testing.T) {
	w := &content.World{
		Maps:  []*content.Map{{Name: "town"}, {Name: "Dark  Forest"}, {Name: "level"}, {Name: "level 2"}},
		Items: []*content.Item{{Kind: "red potion"}},
		Mobs:  map[string]*content.Mob{"cave bat": nil},
	}
	var wrong call
	for line, want := range map[string]call{
		"teleport town 5 15":           on("gil", "teleport", Place{"town", 5, 15}),
		"teleport town 5 15 42":        on("42", "teleport", Place{"town", 5, 15}),
		"teleport dark forest -5 15":   on("gil", "teleport", Place{"Dark  Forest", -5, 15}),
		"teleport dark forest 5 15 bo": on("bo", "teleport", Place{"Dark  Forest", 5, 15}),
		"teleport level 2 5":           on("gil", "teleport", Place{"level", 2, 5}),
		"teleport level 2 5 bo":        on("bo", "teleport", Place{"level", 2, 5}),
		"teleport level 2 5 15":        on("gil", "teleport", Place{"level 2", 5, 15}),
		"teleport dark forrest 5 15":   on("gil", "teleport", Place{"dark forrest", 5, 15}),
		"teleport dark forest 5":       wrong,
		"teleport town x 5 15":         wrong,
		"teleport":                     wrong,
		"who":                          {method: http.MethodGet, path: "who?map="},
		"who level 2":                  {method: http.MethodGet, path: "who?map=level+2"},
		"spawn cave bat 3":             on("gil", "spawn", Spawning{"cave bat", 3}),
		"give red potion":              on("gil", "give", Gift{"red potion", 1}),
		"give Red Potion 2 bo":         on("bo", "give", Gift{"red potion", 2}),
		"give gold bo":                 wrong,
		"kick two names":               wrong,
	} {
		typed := strings.Fields(line)
		at := slices.IndexFunc(chatCommands, func(c chatCommand) bool { return c.word() == typed[0] })
		if got, ok := chatCommands[at].parse(w, "gil", typed[1:]); ok != (want != wrong) || ok && got != want {
			t.Errorf("/%s is %+v, %v; want %+v", line, got, ok, want)
		}
	}
}

// FuzzAStaffLine holds that no argument can turn a command into a request for another.
func FuzzAStaffLine(f *testing.F) {
	for i := range chatCommands {
		f.Add(uint8(i), "../accounts/a?b#c 2h 3 x")
		f.Add(uint8(i), "%2e%2e/")
	}
	f.Fuzz(func(t *testing.T, which uint8, line string) {
		command, typed := chatCommands[int(which)%len(chatCommands)], &words{self: "gil", args: strings.Fields(line)}
		if !Fits(command.usage, len(typed.args)) {
			return
		}
		r, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "/api/"+command.request(typed).path, nil)
		if err != nil {
			t.Fatal(err)
		}
		tame := &words{self: "gil", args: strings.Fields(strings.Repeat("a ", len(typed.args)))}
		got, want := r.URL.EscapedPath(), "/api/"+command.request(tame).path
		if strings.Count(got, "/") != strings.Count(want, "/") || r.URL.Fragment != "" {
			t.Errorf("it asks for %s, which is not like %s", r.URL, want)
		}
	})
}
