package table_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/script/table"
)

// model is a table, and a map that must hold the same.
type model struct {
	*testing.T
	table *lua.LTable
	want  map[lua.LValue]lua.LValue
}

func newModel(t *testing.T) model { return model{t, table.New(0), map[lua.LValue]lua.LValue{}} }

func (m model) set(key, value lua.LValue) {
	if name, ok := key.(lua.LString); ok && len(name)%2 == 0 { // as the interpreter does for t.name
		m.table.RawSetString(string(name), value)
	} else if err := table.Set(m.table, key, value); err != nil {
		m.Fatal(err)
	}
	m.want[key] = value
	if value == lua.LNil {
		delete(m.want, key)
	}
}

// traverse checks that a loop meets each key once, whatever visit deletes or changes. It returns the steps.
func (m model) traverse(visit func(key lua.LValue)) (total int) {
	left := maps.Clone(m.want)
	for key := lua.LNil; ; {
		following, value, steps, err := table.Next(m.table, key)
		key, total = following, total+steps
		if err != nil {
			m.Fatal(err)
		} else if key == lua.LNil {
			break
		}
		if left[key] == nil || value != m.want[key] || value != table.Get(m.table, key) {
			m.Fatalf("met %v = %v twice, or wrongly", key, value)
		}
		delete(left, key)
		visit(key)
	}
	for key := range left {
		if m.want[key] != nil {
			m.Fatalf("never met %v", key)
		}
	}
	return total
}

func TestATableIsAMap(t *testing.T) {
	for seed := range uint64(150) {
		m, random := newModel(t), rand.New(rand.NewPCG(seed, 0))
		for range 30 {
			first, step, form, value := random.IntN(3)*random.IntN(60), 1-random.IntN(4)/3*2, random.IntN(6), lua.LNil
			if random.IntN(2) == 0 {
				value = lua.LNumber(random.Int())
			}
			for i := range random.IntN(80) {
				if n := first + i*step; form == 0 {
					m.set(lua.LString(fmt.Sprint(n)), value)
				} else {
					m.set(lua.LNumber(n), value)
				}
			}
			if n := table.Len(m.table); n > 0 && m.want[lua.LNumber(n)] == nil || m.want[lua.LNumber(n+1)] != nil {
				t.Fatalf("seed %d: the length %d is no border", seed, n)
			}
			odds := random.IntN(3) * random.IntN(6)
			m.traverse(func(key lua.LValue) {
				if random.IntN(10) < odds {
					m.set(key, lua.LNil)
					m.set(lua.LNumber(table.Len(m.table)), lua.LNil)
					_, _, _, _ = table.Next(m.table, lua.LNil) // as in "if next(t) == nil"
				} else {
					m.set(key, lua.LTrue)
				}
			})
		}
	}
}

var keyForms = map[string]func(int) lua.LValue{
	"numbers": func(n int) lua.LValue { return lua.LNumber(n) },
	"strings": func(n int) lua.LValue { return lua.LString(fmt.Sprintf("%07d", n)) },
}

func TestAQueueCostsItsLiveKeys(t *testing.T) {
	const live = 10
	for name, key := range keyForms {
		m := newModel(t)
		for n := 1; n < 2*table.MaxList; n++ {
			m.set(key(n), lua.LTrue)
			m.set(key(n-live), lua.LNil)
			if n%97 != 0 {
				continue
			}
			if steps, slots := m.traverse(func(lua.LValue) {}), table.Slots(m.table); steps > 4*live || slots > 5*live {
				t.Fatalf("%s: after %d items, a loop takes %d steps through %d slots", name, n, steps, slots)
			}
		}
	}
}

func TestEmptyingFromTheFrontTakesLinearWork(t *testing.T) {
	const size = 20_000
	for name, key := range keyForms {
		m, total := newModel(t), 0
		for n := range size {
			m.set(key(n+1), lua.LTrue)
		}
		for range size {
			first, _, steps, _ := table.Next(m.table, lua.LNil)
			m.set(first, lua.LNil)
			total += steps
		}
		if len(m.want) > 0 || total > 2*size {
			t.Errorf("%s: %d keys are left after %d steps", name, len(m.want), total)
		}
	}
}

func TestNextRefusesAKeyThatWasNeverThere(t *testing.T) {
	if _, _, _, err := table.Next(table.New(0), lua.LString("x")); !errors.Is(err, table.ErrNoKey) {
		t.Errorf("got %v", err)
	}
}
