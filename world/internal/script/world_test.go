package script_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/internal/script"
)

// world is some files, of which those outside the folder lib are its scripts.
type world struct {
	program *script.Program
	vm      *script.VM
	faults  []string
	asked   []string // the paths that were looked for
	printed []string
}

func compileWorld(files map[string]string) *world {
	var sources []script.Source
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if !strings.Contains(file, "lib/") {
			sources = append(sources, script.Source{File: file, Text: []byte(files[file])})
		}
	}
	w := new(world)
	program, faults := script.Compile(sources, func(path string) (script.Source, bool) {
		text, found := files[path]
		w.asked = append(w.asked, path)
		return script.Source{File: path, Text: []byte(text)}, found
	})
	for _, f := range faults {
		w.faults = append(w.faults, fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message))
	}
	w.program = program
	if program != nil {
		w.vm = program.New(script.Host{Print: func(file string, line int, text string) {
			w.printed = append(w.printed, fmt.Sprintf("%s:%d: %s", file, line, text))
		}})
	}
	return w
}

func newWorld(t testing.TB, files map[string]string) *world {
	t.Helper()
	w := compileWorld(files)
	if w.faults != nil {
		t.Fatal(w.faults)
	}
	return w
}

func (w *world) call(handler int) string {
	answer, fault := w.vm.Call(w.program.Handlers[handler], nil)
	if fault != nil {
		return fmt.Sprintf("%s:%d: %s\n%s", fault.File, fault.Line, fault.Message, fault.Traceback)
	}
	return fmt.Sprint(answer)
}

func TestRequireRunsEachFileOnce(t *testing.T) {
	w := newWorld(t, map[string]string{
		"a.lua": `local dice, z = require "lib.dice", require("z")
			local boss = require("lib." .. "boss")
			game.on("start", function()
				return {dice == require("lib/dice"), dice.name, z, boss, require("lib.late"), runs}
			end)`,
		"lib/dice.lua":              `return {name = ...}`,
		"scripts/lib/boss/init.lua": `game.on("enter", print)`,
		"lib/late.lua":              `runs = runs + 10 return false`,
		"lib/unused.lua":            `this is no Lua`,
		"scripts/z.lua":             `runs = (runs or 0) + 1 game.on("leave", print) return "z"`,
	})
	for range 2 {
		if got := w.call(2); got != `[true,"lib.dice","z",true,false,11]` || len(w.program.Handlers) != 3 {
			t.Errorf("got %s from %v", got, w.program.Handlers)
		}
	}
}

func TestEachRequiredFileHasItsOwnBudget(t *testing.T) {
	const work = "for i = 1, 150000 do end "
	newWorld(t, map[string]string{"a.lua": work + `require "b"`, "b.lua": work})
}

func TestRequireNamesEachMistake(t *testing.T) {
	const cycle = "these files require each other: "
	const outside = `; it takes a path within the world, such as "lib.dice"`
	for text, want := range map[string]string{
		`require "lib.b"`:                `lib/c.lua:2: ` + cycle + `lib/b.lua → lib/c.lua → lib/b.lua`,
		`require "a"`:                    `a.lua:1: ` + cycle + `a.lua → a.lua`,
		`require "dise"`:                 `a.lua:1: require finds no "dise.lua" or "scripts/dise.lua" in the world`,
		`function f() require "x.y" end`: `a.lua:1: require finds no "x/y.lua" or "scripts/x/y.lua" in the world`,
		`require "lib/b.lua"`:            `a.lua:1: require takes a name without .lua, as in require("lib/b")`,
		`require "../b"`:                 `a.lua:1: require cannot take "../b"` + outside,
		`require "/b"`:                   `a.lua:1: require cannot take "/b"` + outside,
		`require "C:\\b"`:                `a.lua:1: require cannot take "C:\\b"` + outside,
		`require ""`:                     `a.lua:1: require cannot take ""` + outside,
		`require "lib.torn"`:             `lib/torn.lua:1: syntax error near "="`,
		`require "lib.typo"`:             `lib/typo.lua:1: there is no game.giev; did you mean "give"?`,
	} {
		w := compileWorld(map[string]string{
			"a.lua": text, "lib/b.lua": `require "lib.c"`, "lib/c.lua": "\nrequire 'lib.b'", "lib/torn.lua": "x = = 1",
			"lib/typo.lua": "function f() game.giev() end",
		})
		if diff := cmp.Diff([]string{want}, w.faults); diff != "" {
			t.Errorf("%s (-want +got):\n%s", text, diff)
		}
		if strings.HasSuffix(want, outside) && w.asked != nil {
			t.Errorf("%s looked for %q", text, w.asked)
		}
	}
}

func TestAnErrorHasATraceback(t *testing.T) {
	w := newWorld(t, map[string]string{
		"lib/dice.lua": "local dice = {}\nfunction dice.roll(n)\nreturn n[1]\nend\nreturn dice",
		"a.lua": `local dice = require "lib.dice"
			local function attack() dice.roll() end
			game.on("start", function()
				attack() end)
			game.on("start", function()
				error({code = 7}) end)
			local function fall() fall() end
			game.on("start", fall)
			game.on("start", function() table.sort({1, 2}, function()
				error("no place", 0) end) end)`,
	})
	for handler, want := range []string{
		"lib/dice.lua:3: attempt to index a nil value with key '1'\nlib/dice.lua:3 in roll\na.lua:2 in attack\na.lua:4",
		"a.lua:6: {code = 7}\na.lua:6",
		"a.lua:7: stack overflow; does a function call itself with no end?\n" +
			strings.Repeat("a.lua:7 in fall\n", 12) + "...",
		"a.lua:10: no place\na.lua:10\na.lua:9",
	} {
		if got := w.call(handler); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestPrintShowsTables(t *testing.T) {
	printed := func(code string) string {
		w := newWorld(t, map[string]string{"a.lua": `game.on("start", function() ` + code + ` end)`})
		if got := w.call(0); got != "<nil>" {
			t.Errorf("%s gave %s", code, got)
		}
		return strings.TrimPrefix(strings.Join(w.printed, "\n"), "a.lua:1: ")
	}
	for code, want := range map[string]string{
		`print("a", 0.1 + 0.2, nil, print)`:                             `a 0.3 nil function`,
		`print({1, "b\n", {}, x = {y = true}})`:                         `{1, "b\n", {}, x = {y = true}}`,
		`print({["a b"] = 2, [9] = 3})`:                                 `{["a b"] = 2, [9] = 3}`,
		`local t, u = {}, {1} t.t, t.a, t.b = t, u, u print(t)`:         `{b = {1}, a = {1}, t = <cycle>}`,
		`print({setmetatable({}, {__tostring = type})})`:                `{table}`,
		`local t = {} for i = 1, 1000 do t = {t} end pcall(print, t)`:   `{{{{{{{...}}}}}}}`,
		`local t = {} for i = 1, 30000 do t[i] = 1 end print(t, "end")`: "{" + strings.Repeat("1, ", 300) + "...} end",
	} {
		if got := printed(code); got != want {
			t.Errorf("%s\n got %s\nwant %s", code, got, want)
		}
	}
	if got := printed(`local t = {} for i = 1, 20 do t = {t, t, t, t, t, t, t, t} end print(t)`); len(got) > 1000 {
		t.Errorf("a table that branches took %d bytes", len(got))
	}
}
