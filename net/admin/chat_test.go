package admin

import (
	"net/http"
	"strings"
	"testing"
)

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
