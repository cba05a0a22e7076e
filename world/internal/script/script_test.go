package script_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/internal/script"
)

// start returns a function that calls a handler with this body, again and again. Its
// game.set returns a copy of its argument, and its game.hurt panics.
func start(t testing.TB, body string) func() string {
	t.Helper()
	text := "game.on('start', function(event)\n" + body + "\nend)"
	program, faults := script.Compile([]script.Source{{File: "a.lua", Text: []byte(text)}}, nil)
	if program == nil {
		t.Fatal(body, faults)
	}
	vm := program.New(script.Host{Random: rand.New(rand.NewPCG(1, 1)), Call: func(name string, a script.Args) []any {
		if name == "hurt" {
			panic("a bug of the host's")
		}
		return []any{a.Data(1, 100)}
	}})
	return func() string {
		answer, fault := vm.Call(program.Handlers[0], script.Table{"z", 1, "a", 2})
		if fault != nil {
			return fmt.Sprintf("%s:%d: %s", fault.File, fault.Line, fault.Message)
		}
		return fmt.Sprint(answer)
	}
}

func TestLuaWorks(t *testing.T) {
	for body, want := range map[string]string{
		`return 1 .. "a" .. 2.5 .. (function() return "x", "y" end)()`:             "1a2.5x",
		`return setmetatable({}, {__concat = function(a, b) return b end}) .. "b"`: "b",

		`return ("%3d|%s|%.1f|%%|%q"):format("7", {}, 2, "a")`: `  7|table|2.0|%|"a"`,

		`return {tostring({}), tostring(print), ` +
			`tostring(setmetatable({}, {__tostring = type}))}`: `["table","function","table"]`,

		`local t = {3, 1} table.insert(t, 1, 2) table.sort(t) return table.concat(t, "-"):rep(2)`: "1-2-31-2-3",
		`return {("a.b.c"):find(".", -3, true)}`:                                                  "[4,4]",
		`local s = "" for k in pairs(event) do s = s .. k end return s`:                           "za",

		`return game.set({b = {1, "é", true}, a = {}})`: `{"a":{},"b":[1,"é",true]}`,

		`return {pcall(error, {code = 1})}`: `[false,{"code":1}]`,
		`local n = 0 local function up() n = n + 1 end pcall(function() error("x") end) up() return n`: "1",
		`return {unpack({1, 2}), select("#", pcall(math.max, 1, 2))}`:                                  "[1,2]",
		`local t = {} t[1e7] = 1 return #t`:                                                            "0",
	} {
		if got := start(t, body)(); got != want {
			t.Errorf("%s\n got %s\nwant %s", body, got, want)
		}
	}
}

func TestAMistakeEndsOnlyItsCall(t *testing.T) {
	const runaway, tooLong = "it ran for more than 200000 instructions", "the string would have"
	for body, want := range map[string]string{
		`while true do end`: runaway,
		`while true do pcall(function() while true do end end) end`:    runaway,
		`local function f() return f() end f()`:                        runaway,
		`local s = ("x"):rep(8000) while true do local _ = s .. s end`: runaway,
		`local t = {} while true do table.insert(t, 1, 0) end`:         runaway,
		`table.sort({1, 2}, function() while true do end end)`:         runaway,
		`unpack({}, 1, 1e9)`:                                    runaway,
		`local function f() f() end f()`:                        "stack overflow",
		`local s = "x" while true do s = s .. s end`:            tooLong,
		`local _ = ("x"):rep(1e12)`:                             tooLong,
		`local s = ("x"):rep(9000) table.concat({s, s})`:        tooLong,
		`local s = ("x"):rep(9000) string.format("%s%s", s, s)`: tooLong,
		`string.format("%999999d", 1)`:                          "is not a valid format",
		`string.format("%p", {})`:                               "is not a valid format",
		`("a"):rep(99):find("a*a*a*a*a*b")`:                     runaway,
		`("a"):rep(200):gsub("a", ("b"):rep(200))`:              tooLong,
		`local _ = "a" .. nil`:                                  `".." cannot join string and nil`,
		`local _ = event.none.x`:                                "attempt to index",
		`error("mine")`:                                         "mine",
		`math.random(0)`:                                        "cannot choose from 1 to 0",
		`game.on("enter", print)`:                               "belongs at the top of a file",
		`local t = {} t.t = t game.set(t)`:                      "does a table hold itself?",
		`game.set({[5] = true})`:                                "this one has the key 5",
		`game.set({1, a = 2})`:                                  "this one has the key a",
		`game.set(0/0)`:                                         "cannot hold the number NaN",
		`game.set(print)`:                                       "cannot hold a function",
		`game.set("\255")`:                                      "not UTF-8",
		`game.set(("x"):rep(200))`:                              "takes 202 bytes as JSON, and may take 100",
		`local t = {} for i = 1, 14 do t = {t, t, t, t, t, t} end game.set(t)`: "takes more than 16384 bytes",
	} {
		call := start(t, "calls = (calls or 0) + 1 if calls == 2 then return 'well' end "+body)
		if got := call(); !strings.HasPrefix(got, "a.lua:2: ") || !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant a.lua:2: %s", body, got, want)
		}
		if got := call(); got != "well" {
			t.Errorf("after %s, the next call gave %s", body, got)
		}
	}
}

// The budget leans on how gopher-lua uses its context, which an upgrade could change.
func TestTheBudgetCountsInstructions(t *testing.T) {
	call := start(t, "if n then return n end n = 0 while true do n = n + 1 end")
	if _, got := call(), call(); got != "49998" {
		t.Errorf("a loop of four instructions ran %s times", got)
	}
}

func TestRandomFollowsTheHostsSeed(t *testing.T) {
	const body = "return {math.random(), math.random(1e9), math.random(5, 5)}"
	call := start(t, body)
	if first := call(); first != start(t, body)() || first == call() || !strings.HasSuffix(first, ",5]") {
		t.Errorf("got %s", first)
	}
}

func TestNoScriptCanHideAPanicOfTheHost(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.HasPrefix(cause, "a bug of the host's") {
			t.Errorf("got %s", cause)
		}
	}()
	start(t, "pcall(game.hurt)")()
}

func TestCompileNamesEachMistake(t *testing.T) {
	for text, want := range map[string][]string{
		"x = = 1": {`1: syntax error near "="`},
		"if x then\n": {`2: syntax error at the end of the file; ` +
			`is an "end", a bracket or a quote missing?`},
		"\n-- caf\xe9":              {`2: the text is not UTF-8; save the file in that encoding`},
		"\ngame.on('entre', print)": {`2: there is no event "entre"; did you mean "enter"?`},
		"game.on('enter', 'x', print)": {`1: the event "enter" has no subject; ` +
			`write game.on("enter", function(event) ... end)`},
		"\r\n\r\nwhile true do end": {`3: it ran for more than 200000 instructions; is there a loop with no end?`},
		"game.now()": {`1: game.now needs a shard; ` +
			`call it in a handler, such as game.on("start", function() ... end)`},
		"function f()\ngame.giev() end": {`2: there is no game.giev; did you mean "give"?`},
		"function f() pritn(os.x) f() end": {
			`1: no script sets "pritn"; did you mean "print"?`,
			`1: os is not available to scripts, which must be repeatable and bounded`,
		},
	} {
		_, faults := script.Compile([]script.Source{{File: "a.lua", Text: []byte(text)}}, nil)
		var got []string
		for _, f := range faults {
			got = append(got, fmt.Sprintf("%d: %s", f.Line, f.Message))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func BenchmarkCall(b *testing.B) {
	for name, body := range map[string]string{"small": "return event.a + 1", "runaway": "while true do end"} {
		b.Run(name, func(b *testing.B) {
			call := start(b, body)
			for b.Loop() {
				call()
			}
		})
	}
}
