package script

import (
	"strings"
	"testing"
)

func TestFindCallsKnowsWhatMayBeGiven(t *testing.T) {
	const all = "a b c"
	for text, want := range map[string]string{
		`game.take(id, "a") -- game.give(id, "b")`:                    "",
		`game.give(id, " A ", 2)`:                                     "a",
		`game["give"](id, "a")`:                                       "a",
		`game.tell(id, tostring(game.give(id, "b")))`:                 "b",
		`game.give(id, won and "a" or "b")`:                           "a b",
		`local prize = "a" game.give(id, prize)`:                      "a",
		`x = "a" y = x x = y or "c" game.give(id, y)`:                 "a c",
		`local x = "a" function f(x) game.give(id, x) end`:            all,
		`local x = "a" for _, x in f() do game.give(id, x) end`:       all,
		`local x = "a" y, x = f() game.give(id, x)`:                   all,
		`function t:f() game.give(id, self) end`:                      all,
		`game.give(id, event.text)`:                                   all,
		`game.give(id, "gem" .. n)`:                                   all,
		`game.give(unpack(list))`:                                     all,
		`pcall(game.give, id, "a")`:                                   all,
		`local g = game`:                                              all,
		`game[verb](id, "a")`:                                         all,
		`local spawn = game.spawn game.spawn(kind) game.give(1, "c")`: "c",
	} {
		calls := FindCalls([]Source{{File: "a.lua", Text: []byte(text)}})
		var got []string
		for item := range strings.FieldsSeq(all) {
			if calls.MayName("give", item) {
				got = append(got, item)
			}
		}
		if strings.Join(got, " ") != want || calls.May("give") != (want != "") {
			t.Errorf("%s: may give %q, want %q", text, got, want)
		}
	}
}
