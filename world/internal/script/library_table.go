package script

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/script/table"
)

var tableLibrary = []member{
	{"concat", join},
	{"getn", func(c call) int { return c.result(lua.LNumber(table.Len(c.CheckTable(1)))) }},
	{"insert", insert},
	{"maxn", highestKey},
	{"remove", remove},
	{"sort", sort},
}

func join(c call) int {
	list, separator := c.CheckTable(1), ""
	if c.Get(2) != lua.LNil {
		separator = c.text(2)
	}
	var text []byte
	for i, last := c.wholeOr(3, 1), c.wholeOr(4, table.Len(list)); i <= last && len(text) <= MaxString; i++ {
		item, ok := asText(table.At(list, i))
		c.charge(1)
		if !ok {
			c.RaiseError("table.concat cannot join item %d, which is %s", i, table.At(list, i).Type())
		}
		text = append(text, item...)
		if i < last {
			text = append(text, separator...)
		}
	}
	c.chargeString(len(text))
	return c.result(lua.LString(text))
}

func highestKey(c call) int {
	t, highest := c.CheckTable(1), lua.LNumber(0)
	c.charge(table.Slots(t) / 2)
	for key := range table.All(t) {
		if n, ok := key.(lua.LNumber); ok && n > highest {
			highest = n
		}
	}
	return c.result(highest)
}

func insert(c call) int {
	t, value := c.CheckTable(1), c.Get(-1)
	end := table.Len(t) + 1
	at := end
	if c.GetTop() == 3 {
		at = c.whole(2)
	} else if c.GetTop() != 2 {
		c.RaiseError("wrong number of arguments to 'insert'")
	}
	if at < end && end > 1 {
		c.rawSet(t, lua.LNumber(end), table.At(t, end-1)) // first, so that a full list stays as it is
		end--
	}
	if items := table.Items(t); 1 <= at && at < end && end <= len(items) {
		c.charge((end - at) / itemsPerMove)
		copy(items[at:end], items[at-1:])
	} else {
		for i := end; i > at; i-- {
			c.charge(1)
			c.rawSet(t, lua.LNumber(i), table.At(t, i-1))
		}
	}
	c.rawSet(t, lua.LNumber(at), value)
	return 0
}

func remove(c call) int {
	t := c.CheckTable(1)
	last := table.Len(t)
	at := c.wholeOr(2, last)
	if at < 1 || at > last {
		return 0
	}
	c.charge((last - at) / itemsPerMove)
	items := table.Items(t)
	removed := items[at-1]
	copy(items[at-1:], items[at:last])
	c.rawSet(t, lua.LNumber(last), lua.LNil)
	return c.result(removed)
}

// sorter is a quicksort around the median of three. It makes the comparisons that Lua 5.1 makes, so that items that
// compare as equal end in the same order.
type sorter struct {
	call
	list  *lua.LTable
	order lua.LValue
}

func sort(c call) int {
	s := sorter{c, c.CheckTable(1), c.Get(2)}
	if s.order != lua.LNil {
		c.CheckFunction(2)
	}
	s.sort(1, table.Len(s.list))
	return 0
}

func (s sorter) at(i int) lua.LValue { return table.At(s.list, i) }

func (s sorter) less(a, b lua.LValue) bool {
	s.charge(1)
	if s.order == lua.LNil {
		return s.LessThan(a, b)
	}
	return lua.LVAsBool(s.invoke(s.order, a, b))
}

func (s sorter) swap(i, j int) {
	a, b := s.at(i), s.at(j)
	s.check(table.SetAt(s.list, i, b))
	s.check(table.SetAt(s.list, j, a))
}

// arrange swaps two items if the second belongs before the first.
func (s sorter) arrange(i, j int) (swapped bool) {
	swapped = s.less(s.at(j), s.at(i))
	if swapped {
		s.swap(i, j)
	}
	return swapped
}

func (s sorter) sort(first, last int) {
	for first < last {
		middle := (first + last) / 2
		s.arrange(first, last)
		if middle > first && !s.arrange(first, middle) {
			s.arrange(middle, last)
		}
		if last-first <= 2 {
			return
		}
		// The shorter side is sorted by a call and the longer by the loop, which keeps the calls shallow.
		if pivot := s.partition(first, middle, last); pivot-first < last-pivot {
			s.sort(first, pivot-1)
			first = pivot + 1
		} else {
			s.sort(pivot+1, last)
			last = pivot - 1
		}
	}
}

// partition moves the middle item to its final place, with none greater before it and none less after it.
func (s sorter) partition(first, middle, last int) (place int) {
	pivot := s.at(middle)
	s.swap(middle, last-1)
	for up, down := first+1, last-2; ; up, down = up+1, down-1 {
		for ; s.less(s.at(up), pivot); up++ {
			s.expect(up <= last)
		}
		for ; s.less(pivot, s.at(down)); down-- {
			s.expect(down >= first)
		}
		if down < up {
			s.swap(last-1, up)
			return up
		}
		s.swap(up, down)
	}
}

func (s sorter) expect(withinBounds bool) {
	if !withinBounds {
		s.RaiseError("invalid order function for sorting; it must return false for items that are equal")
	}
}
