package script_test

import (
	"strings"
	"testing"
)

// BenchmarkWork shows what ordinary code costs.
func BenchmarkWork(b *testing.B) {
	const list = "list = list or {} for i = 1, 1000 do list[i] = i * 7919 % 1000 end "
	for _, work := range []struct{ name, body string }{
		{"arithmetic", "local n = 0 for i = 1, 1000 do n = n + i * 2 end"},
		{"calls", "local function f(a, b) return a > b and a or b end local n = 0 for i = 1, 1000 do n = f(n, i) end"},
		{"fields", "local t = {x = 0, y = 1} for i = 1, 1000 do t.x = t.x + t.y end"},
		{"objects", "for i = 1, 1000 do local t = {} t.x = i end"},
		{"lists", list + "local t, n = list, 0 for i = 1, #t do n = n + t[i] end"},
		{"pairs", "t = t or {} for i = #t + 1, 1000 do t[i] = i end for _ in pairs(t) do end"},
		{"sort", list + "table.sort(list)"},
		{"strings", `for i = 1, 1000 do local s = "mob " .. i .. " of " .. event.a end`},
		{"format", `for i = 1, 1000 do local s = ("%s has %d"):format("ada", i) end`},
		{"queue", `q, n = q or {}, n or 0
			for i = 1, 1000 do n = n + 1 q["k" .. n], q["k" .. n - 10] = n, nil end
			for i = 1, 10 do for _ in pairs(q) do end end`},
	} {
		b.Run(work.name, func(b *testing.B) {
			call := start(b, work.body)
			for b.Loop() {
				if got := call(); strings.HasPrefix(got, "a.lua") {
					b.Fatal(got)
				}
			}
		})
	}
}
