package table

import (
	"errors"

	lua "github.com/yuin/gopher-lua"
)

// A table that is emptied from its front remembers where its first value is, in the list and in the order of its
// other keys. It keeps those two numbers among the places of its keys, under keys that no script has.
var listStart, orderStart lua.LValue = &lua.LUserData{}, &lua.LUserData{}

// gapsPerStep is how many gaps of a list take as long to skip as one deleted key.
const gapsPerStep = 16

// ErrNoKey is returned for a key that is not in the table, and was not just deleted from it.
var ErrNoKey = errors.New("invalid key to 'next'; a loop over a table may change and delete keys, but not add any")

// Next returns the key after another, with its value, or nil after the last. The list comes first, and then the other
// keys in the order that they were added. steps is the work that it took to skip deleted keys.
func Next(t *lua.LTable, after lua.LValue) (key, value lua.LValue, steps int, err error) {
	list, places, i := *listPart.of(t), *placesPart.of(t), index(after)
	if after == lua.LNil || i > 0 && i <= len(list) {
		if after == lua.LNil {
			i = places[listStart]
		}
		from := i
		for i < len(list) && list[i] == lua.LNil {
			i++
		}
		steps = (i - from) / gapsPerStep
		if steps > 0 && after == lua.LNil {
			remember(t, listStart, i)
		}
		if i < len(list) {
			return lua.LNumber(i + 1), list[i], steps, nil
		}
	} else if at, ok := places[after]; ok {
		key, value, end := nextInMaps(t, at+1)
		return key, value, end - at - 1, nil
	} else if i == 0 && places[orderStart] == 0 {
		return nil, nil, 0, ErrNoKey
	}
	// The list is done, or the key was deleted along with all that came before it in the maps.
	from := places[orderStart]
	key, value, end := nextInMaps(t, from)
	if end > from {
		for _, deleted := range (*orderPart.of(t))[from:end] {
			forget(t, deleted)
		}
		remember(t, orderStart, end)
	}
	return key, value, steps + end - from, nil
}

func nextInMaps(t *lua.LTable, from int) (key, value lua.LValue, at int) {
	order := *orderPart.of(t)
	for at = from; at < len(order); at++ {
		value = t.RawGetH(order[at])
		if value != lua.LNil {
			return order[at], value, at
		}
	}
	return lua.LNil, lua.LNil, at
}

func remember(t *lua.LTable, start lua.LValue, at int) {
	if *placesPart.of(t) == nil {
		*placesPart.of(t), *orderPart.of(t) = map[lua.LValue]int{}, []lua.LValue{}
	}
	(*placesPart.of(t))[start] = at
}

// lowerStart comes before the list gets a value at an offset where it had none.
func lowerStart(t *lua.LTable, offset int) {
	if places := *placesPart.of(t); places != nil && places[listStart] > offset {
		places[listStart] = offset
	}
}
