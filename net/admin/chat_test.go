package admin

import (
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/world/content"
)

func TestANameInAStaffLineMayHaveSpaces(t *testing.T) {
	w := &content.World{
		Maps:  []*content.Map{{Name: "town"}, {Name: "Dark  Forest"}, {Name: "level"}, {Name: "level 2"}},
		Items: []*content.Item{{Kind: "red potion"}},
		Mobs:  map[string]*content.Mob{"cave bat": nil},
	}
	var wrong call
	some := func(n int64) *int64 { return &n }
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
		"spawn cave bat 3":             on("gil", "spawn", Spawning{"cave bat", some(3)}),
		"give red potion":              on("gil", "give", Gift{"red potion", some(1)}),
		"give Red Potion 2 bo":         on("bo", "give", Gift{"red potion", some(2)}),
		"give gold bo":                 on("bo", "give", Gift{"gold", some(1)}),
		"give red potion bo 3":         on("bo", "give", Gift{"red potion", some(3)}),
		"give gold 3 42":               on("42", "give", Gift{"gold", some(3)}),
		"give red potoin bo":           on("bo", "give", Gift{"red potoin", some(1)}),
		"give no such thing":           on("gil", "give", Gift{"no such thing", some(1)}),
		"give gold 0":                  wrong,
		"give gold bo 0":               wrong,
		"give gold -1 bo":              wrong,
		"give gold 1,000":              wrong,
		"give gold 9999999999":         wrong,
		"give gold bo cy":              wrong,
		"spawn cave bat 0":             wrong,
		"kick two names":               wrong,
	} {
		checkLine(t, w, line, want)
	}
}

// checkLine holds that a line from gil makes a request, or is refused if want is the zero value.
func checkLine(t *testing.T, w *content.World, line string, want call) {
	t.Helper()
	typed := strings.Fields(line)
	at := slices.IndexFunc(chatCommands, func(c chatCommand) bool { return c.word() == typed[0] })
	got, err := chatCommands[at].parse(w, "gil", typed[1:])
	if (err == nil) != (want != call{}) || err == nil && !reflect.DeepEqual(got, want) {
		t.Errorf("/%s is %+v, %v; want %+v", line, got, err, want)
	}
}

func TestASanctionsLengthIsNeverTakenForItsReason(t *testing.T) {
	for line, want := range map[string]*Ban{
		"":                       {},
		"spam":                   {Reason: "spam"},
		"5s spam":                {"5s", "spam"},
		"spam 5s":                {"5s", "spam"},
		"spam for 5 minutes":     {"5 minutes", "spam"},
		"for 2h":                 {"2h", ""},
		"1 day 12 hours of spam": {"1 day 12 hours", "of spam"},
		"7d afk for 2h":          {"7d", "afk for 2h"},
		"2h rule 3":              {"2h", "rule 3"},
		"Forever rule 3":         {"Forever", "rule 3"},
		"rule 3 2h":              {"2h", "rule 3"},
		"spam 5s again":          nil,
		"spam 5":                 nil,
		"spam 0d":                {"0d", "spam"}, // for the API to refuse
		"spam 0":                 nil,
		"5x spam":                nil,
		"spam 1M":                nil,
		"spam 3 months":          nil,
	} {
		for _, word := range []string{"mute", "ban"} {
			var request call
			if want != nil {
				request = on("bo", word, *want)
			}
			checkLine(t, nil, word+" bo "+line, request)
		}
	}
}

func TestLengthsOfTime(t *testing.T) {
	for text, want := range map[string]string{
		"5s": "5 seconds", "90m": "1 hour 30 minutes", "72h": "3 days", "7d": "7 days", "7D": "7 days",
		"1d12h": "1 day 12 hours", "1.5d": "1 day 12 hours", "2 weeks": "14 days", "1y": "365 days",
		"1 Hour 1 min": "1 hour 1 minute", "500ms": "1 second", "forever": "forever", "": "forever",
		"7": "", "0d": "", "-1h": "", "1M": "", "1mo": "", "d": "", " ": "", "1d5": "", "300y": "",
	} {
		got, err := Ban{For: text}.check("ban")
		if got.For != want || (err != nil) != (want == "") {
			t.Errorf("%q is %q, %v; want %q", text, got.For, err, want)
		}
	}
	week, _ := Ban{For: "1w"}.check("ban")
	if left := week.end() - time.Now().Unix(); left < 7*86400-60 || left > 7*86400+1 {
		t.Errorf("a week ends in %d s", left)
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
