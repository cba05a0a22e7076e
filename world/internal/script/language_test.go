package script_test

import (
	"fmt"
	"strings"
	"testing"
)

const show = `local function show(...)
	local t = {...} for i = 1, select("#", ...) do t[i] = tostring(t[i]) end return table.concat(t, " ") end `

// Each of these gives something else in gopher-lua as it comes.
func TestWhatGopherLuaGetsWrong(t *testing.T) {
	fifty := strings.Repeat("1, ", 50)
	for _, test := range []struct{ code, want string }{
		{`local a, b = 1, 2  a, b = b, a  return a, b`, "2 1"},
		{`local v, t = 5, {}  v = t.y and t.y.z  return v`, "nil"},
		{`return (function(a) a = math.max(1, a) return a end)(5)`, "5"},
		{`local t = {} local u = t  t.x, t = 1, 2  return u.x, t`, "1 2"},
		{`local f = 1  local f = function() return f end  return f()`, "1"},
		{`local t = {1, x = math.abs(2)}  return #t`, "1"},
		{`local t = {` + fifty + `math.abs(2)}  return #t, t[1]`, "51 1"},
		{`local t = {` + fifty + `x = math.abs(2), 3}  return #t, t[1], t[50]`, "51 1 1"},
		{`local f for i = 1, 2 do do local v = i f = function() return v end break end end
			local a, b, c, d, e = 7, 7, 7, 7, 7  return f()`, "1"},
		{`local n = 0 for i = 1, 3 do n = n + 1 end for _ in pairs({1}) do break end return n`, "3"},
		{`local n, i = 0, 0 while i < 3 do local x = (true or n) i = i + 1 if x then n = n + 1 end end return n`, "3"},
		{`local n = 0 for i = "1", "3" do n = n + i end return n`, "6"},
		{`local n = 0 local function up() n = n + 1 end
			for i = 1, 2 do if i == 1 then goto on end up() ::on:: end return n`, "1"},

		{`local t = {3, 1, 2} t[#t] = nil table.sort(t) return unpack(t)`, "1 3"},
		{`local t = {3, 1, 2} t[#t] = nil return table.remove(t), #t`, "1 1"},
		{`local t = {3, 1, 2} t[#t] = nil table.insert(t, 1, 9) return table.concat(t, ","), #t`, "9,3,1 3"},
		{`local t = {} t[5] = 1 return #t, #{[3] = 1}, #setmetatable({1}, {__len = os})`, "0 0 1"},
		{`local t = {} t[70000] = 1 return unpack(t, 70000, 70000)`, "1"},

		{`return 0.1 + 0.2, 1 / 3 .. "", 1e15, 2^53, 1e100`,
			"0.3 0.33333333333333 1e+15 9.007199254741e+15 1e+100"},
		{`return tonumber("1e3"), "010" + 0, 0010, -"010", tonumber("0b1"), tonumber("1_0")`,
			"1000 10 10 -10 nil nil"},
		{`return math.huge, 1e999, math.huge == 1 / 0`, "inf inf true"},
		{`local z, n = 0, -1 return z * n, z / n, z * n + z * n, z * n - 0, z * n + 0, 1 / (z * n)`,
			"-0 -0 -0 -0 0 -inf"},
		{`return -4 % 2, 1 % 0.1, 5.5 % -2`, "0 0 -0.5"},
		{`return math.floor(math.log10(1000)), 10^-5 == 1e-5, 10^30 == 1e30, math.floor(8^(1/3))`, "3 true true 2"},
		{`return ("abc"):byte()`, "97"},
		{`return ("%5s|%g|%x|%d"):format("é", 0.1 + 0.2, -1, "010"), ("é"):upper()`,
			"   é|0.3|ffffffffffffffff|10 é"},
		{"local function f() error('x', 2) end\nreturn select(2, pcall(function()\nf() end))", "a.lua:5: x"},

		{`local function sum(n) return n == 0 and 0 or n + sum(n - 1) end return sum(150), sum(9900)`,
			"11325 49009950"},
		{`local function f(n) return n == 0 and 0 or 1 + select(2, pcall(f, n - 1)) end return f(150)`, "150"},
	} {
		if got := start(t, show+"return show((function() "+test.code+" end)())")(); got != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.code, got, test.want)
		}
	}
}

func TestAFullListRefusesTheNextItem(t *testing.T) {
	for _, add := range []string{
		"t[#t + 1] = 0", "table.insert(t, 0)", "table.insert(t, 1, 0)", "rawset(t, 65536, 0)",
	} {
		call := start(t, `t = t or {}
			if #t < 65535 then for i = #t + 1, math.min(#t + 20000, 65535) do t[i] = i end return end
			if tried then return {#t, t[1], t[2], t[65535], t[65536]} end
			tried = true `+add)
		for range 4 {
			if got := call(); got != "<nil>" {
				t.Fatal(got)
			}
		}
		if got := call(); got != "a.lua:5: a list holds at most 65535 items" {
			t.Errorf("%s gave %s", add, got)
		}
		if got := call(); got != "[65535,1,2,65535]" {
			t.Errorf("after %s the list has %s", add, got)
		}
	}
}

func TestALongConstructorIsWholeOrRefused(t *testing.T) {
	if got := start(t, "local t = {"+strings.Repeat("1,", 24_999)+"2} return {#t, t[#t]}")(); got != "[25000,2]" {
		t.Errorf("got %s", got)
	}
	w := compileWorld(map[string]string{"a.lua": "t = {" + strings.Repeat("1,", 26_000) + "}"})
	if got := fmt.Sprint(w.faults); !strings.Contains(got, "a table is written with more than 25000 items") {
		t.Errorf("got %s", got)
	}
}

func TestWorkOutsideTheInterpreterIsMetered(t *testing.T) {
	const runaway, overflow = "it ran for more than 200000 instructions", "stack overflow"
	for _, test := range []struct{ code, want string }{
		{`("a"):rep(16000):match(".-.-b")`, runaway},
		{`for _ in ("a"):rep(16000):gmatch("a*b") do end`, runaway},
		{`("("):rep(16000):gsub("%b()", "")`, runaway},
		{`("a"):rep(30):find(("a?"):rep(30) .. ("a"):rep(30))`, runaway},
		{`("a"):rep(16000):find("[" .. ("b"):rep(16000) .. "]")`, runaway},
		{`(function(...) for i = 1, 1000 do local t = {...} end end)(unpack({}, 1, 10000))`, runaway},
		{`local t = {x = 1} for i = 1, 9000 do t[-i] = 1 end for i = 1, 9000 do t[-i] = nil end
			for i = 1, 100 do for _ in pairs(t) do end end`, runaway},
		{`local function f(...) return 1 + f(1, 2, 3, 4, 5, 6, 7, 8, 9, ...) end f()`, overflow},
		{`local t = setmetatable({}, {__index = function(t, k) return t[k] end}) local _ = t[1]`, overflow},
		{`local function f() local ` + strings.Repeat("a, ", 99) + `a f() end f()`, overflow},
		{`table.sort({1, 1, 1, 1, 1}, function() return true end)`, "invalid order function"},
	} {
		call := start(t, "if called then return 'well' end called = true; "+test.code)
		if got := call(); !strings.HasPrefix(got, "a.lua:") || !strings.Contains(got, test.want) {
			t.Errorf("%s\n got %s\nwant %s", test.code, got, test.want)
		}
		if got := call(); got != "well" {
			t.Errorf("after %s, the next call gave %s", test.code, got)
		}
	}
}

func TestAnOperatorCostsOneInstruction(t *testing.T) {
	cost := func(statement string) int {
		w := newWorld(t, map[string]string{"a.lua": `game.on("start", function()
			local t, k, n = {1}, 1, 2 for i = 1, 1000 do ` + statement + ` end end)`})
		w.call(0)
		return w.vm.Spent() / 1000
	}
	for statement, operators := range map[string]int{
		"local v = t[k]": 1, "local v = t[1]": 1, "local v = #t": 1, "local v = k % n": 1, "local v = 2 ^ n": 1,
		"local v = k + n * 2": 2, "t[k] = n": 1, "t[k] = 1": 1, "local v = t[k] % t[k]": 3,
		"local v = t[#t]": 2, "t[#t] = t[k] ^ t[1]": 5,
	} {
		if got := cost(statement) - cost(""); got != operators {
			t.Errorf("%s takes %d instructions, not %d", statement, got, operators)
		}
	}
}
