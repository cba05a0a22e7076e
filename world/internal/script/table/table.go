// Package table keeps gopher-lua's tables in a shape whose cost follows their live keys.
//
// A table has a list, for the keys from 1 up, and maps for the other keys, whose order it records. Left to itself,
// gopher-lua pads the list up to any whole key, and never forgets a deleted key. Here the list grows only by its next
// key, a list that is mostly gaps moves to the maps, and deleted keys are dropped. So gopher-lua's own methods are
// right only for keys that are strings, and all else must go through this package.
package table

import (
	"fmt"
	"iter"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// MaxList is how many items a list may have.
const MaxList = 1<<16 - 1

// slack is how many gaps or deleted keys are not worth tidying.
const slack = 16

// errFull is returned for the item after the last that a list may have.
var errFull = fmt.Errorf("a list holds at most %d items", MaxList)

// New returns a table with room for a list of so many items.
func New(items int) *lua.LTable {
	t := &lua.LTable{Metatable: lua.LNil}
	*stringsPart.of(t) = map[string]lua.LValue{} // or its first field makes room for 32
	if items > 0 {
		*listPart.of(t) = make([]lua.LValue, 0, items)
	}
	return t
}

// index returns a key as a position from 1, or 0 if it is none.
func index(key lua.LValue) int {
	if n, ok := key.(lua.LNumber); ok && n >= 1 && n <= MaxList+1 && lua.LNumber(int(n)) == n {
		return int(n)
	}
	return 0
}

// Get returns the value of a key.
func Get(t *lua.LTable, key lua.LValue) lua.LValue {
	if list, i := *listPart.of(t), index(key); i > 0 && i <= len(list) {
		return list[i-1]
	}
	return t.RawGetH(key)
}

// At returns the value of a whole key.
func At(t *lua.LTable, i int) lua.LValue {
	if list := *listPart.of(t); i > 0 && i <= len(list) {
		return list[i-1]
	}
	if value, ok := (*othersPart.of(t))[lua.LNumber(i)]; ok {
		return value
	}
	return lua.LNil
}

// Set sets or deletes a key, which is neither nil nor NaN.
func Set(t *lua.LTable, key, value lua.LValue) error {
	list, i := listPart.of(t), index(key)
	switch {
	case i > 0 && i <= len(*list):
		if (*list)[i-1] == lua.LNil {
			lowerStart(t, i-1)
		}
		(*list)[i-1] = value
		if i == len(*list) && value == lua.LNil {
			trim(list)
		}
	case i == len(*list)+1 && value != lua.LNil && !moveSparseList(t):
		return extend(t, value)
	default:
		setInMaps(t, key, value)
	}
	return nil
}

// SetAt is [Set] for a whole key.
func SetAt(t *lua.LTable, i int, value lua.LValue) error {
	if list := *listPart.of(t); i > 0 && i <= len(list) && list[i-1] != lua.LNil && value != lua.LNil {
		list[i-1] = value
		return nil
	}
	return Set(t, lua.LNumber(i), value)
}

// Items returns the list itself, gaps and all. Its items may be moved about until the table is next changed.
func Items(t *lua.LTable) []lua.LValue {
	lowerStart(t, 0)
	return *listPart.of(t)
}

// Len is the operator #. It returns a key that has a value while the next has none, or 0.
func Len(t *lua.LTable) int {
	list := *listPart.of(t)
	full, empty := 0, len(list)
	if empty == 0 || list[empty-1] != lua.LNil {
		return empty
	}
	for empty-full > 1 {
		if middle := (full + empty) / 2; list[middle-1] == lua.LNil {
			empty = middle
		} else {
			full = middle
		}
	}
	return full
}

// All yields the keys and values of a table, in the order of [Next].
func All(t *lua.LTable) iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(key, value lua.LValue) bool) {
		for i, value := range *listPart.of(t) {
			if value != lua.LNil && !yield(lua.LNumber(i+1), value) {
				return
			}
		}
		for key, value := range Keyed(t) {
			if !yield(key, value) {
				return
			}
		}
	}
}

// Keyed yields the keys and values that are not among the [Items].
func Keyed(t *lua.LTable) iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(key, value lua.LValue) bool) {
		for _, key := range *orderPart.of(t) {
			if value := t.RawGetH(key); value != lua.LNil && !yield(key, value) {
				return
			}
		}
	}
}

// Listed returns the length of the list, gaps and all.
func Listed(t *lua.LTable) int { return len(*listPart.of(t)) }

// Slots returns how many places [All] looks at.
func Slots(t *lua.LTable) int { return len(*listPart.of(t)) + len(*orderPart.of(t)) }

// trim drops the gaps at the end of a list, and gives back room that is mostly unused.
func trim(list *[]lua.LValue) {
	n := len(*list)
	for n > 0 && (*list)[n-1] == lua.LNil {
		n--
	}
	*list = (*list)[:n]
	if cap(*list) > 4*n+slack {
		*list = append(make([]lua.LValue, 0, 2*n), *list...)
	}
}

// extend adds an item to the list, and then those that follow it in the maps.
func extend(t *lua.LTable, value lua.LValue) error {
	list, others := listPart.of(t), *othersPart.of(t)
	lowerStart(t, len(*list))
	for value != nil {
		if len(*list) >= MaxList {
			return errFull
		}
		*list = append(*list, value)
		if others == nil {
			break
		}
		forget(t, lua.LNumber(len(*list)))
		value = others[lua.LNumber(len(*list)+1)]
	}
	return nil
}

// moveSparseList moves all after a list's first gap to the maps, if the list is mostly gaps or is at its limit, and
// reports whether it did. That is what becomes of a queue. It looks only at lengths that are a power of two, less one.
func moveSparseList(t *lua.LTable) bool {
	list := *listPart.of(t)
	if n := len(list); n < slack || n&(n+1) != 0 {
		return false
	}
	const samples = slack - 1 // which keeps a stack that grows and shrinks at this length cheap
	gaps := 0
	for i := range samples {
		if list[i*len(list)/samples] == lua.LNil {
			gaps++
		}
	}
	if gaps <= samples/2 && len(list) < MaxList {
		return false
	}
	first := slices.Index(list, lua.LNil)
	if first < 0 {
		return false
	}
	*listPart.of(t) = append([]lua.LValue(nil), list[:first]...)
	for i := first; i < len(list); i++ {
		setInMaps(t, lua.LNumber(i+1), list[i])
	}
	return true
}

func setInMaps(t *lua.LTable, key, value lua.LValue) {
	strings, others := stringsPart.of(t), othersPart.of(t)
	name, isString := key.(lua.LString)
	switch {
	case value == lua.LNil && isString:
		delete(*strings, string(name))
		return
	case value == lua.LNil:
		delete(*others, key)
		return
	case len(*orderPart.of(t)) > 2*(len(*strings)+len(*others))+slack && t.RawGetH(key) == lua.LNil:
		dropDeleted(t) // only for a new key, as Lua lets a loop over a table delete and change keys, but not add any
	}
	if isString && *strings == nil {
		*strings = map[string]lua.LValue{} // gopher-lua would make room for 32
	}
	t.RawSetH(key, value)
}

// dropDeleted makes the maps anew, as Go's never shrink.
func dropDeleted(t *lua.LTable) {
	old := *t
	*stringsPart.of(t), *othersPart.of(t), *orderPart.of(t), *placesPart.of(t) = map[string]lua.LValue{}, nil, nil, nil
	for key, value := range Keyed(&old) {
		t.RawSetH(key, value)
	}
}

// forget removes a key from the maps and from their order.
func forget(t *lua.LTable, key lua.LValue) {
	if at, ok := (*placesPart.of(t))[key]; ok {
		(*orderPart.of(t))[at] = lua.LNil
		delete(*placesPart.of(t), key)
		delete(*othersPart.of(t), key)
	}
}
