package realmio

import (
	"cmp"
	"slices"
)

// Entry is one shared value, as JSON. A space keeps the names of one feature apart from those of the others.
type Entry struct{ Space, Name, Value string }

func compareEntries(a, b Entry) int {
	return cmp.Or(cmp.Compare(a.Space, b.Space), cmp.Compare(a.Name, b.Name))
}

// Values is a sorted copy of the realm's shared values. It is never changed in place, so all zones of a node share it.
type Values []Entry

// Get returns a value, or "" if there is none.
func (v Values) Get(space, name string) string {
	if at, found := slices.BinarySearchFunc(v, Entry{Space: space, Name: name}, compareEntries); found {
		return v[at].Value
	}
	return ""
}

// With returns the values after some changes. An empty value removes its entry, and the last change of a name counts.
func (v Values) With(changes []Entry) Values {
	changes = slices.Clone(changes)
	slices.Reverse(changes)
	slices.SortStableFunc(changes, compareEntries)
	changes = slices.CompactFunc(changes, func(a, b Entry) bool { return compareEntries(a, b) == 0 })
	merged := make(Values, 0, len(v)+len(changes))
	for _, change := range changes {
		at, found := slices.BinarySearchFunc(v, change, compareEntries)
		merged, v = append(merged, v[:at]...), v[at:]
		if found {
			v = v[1:]
		}
		if change.Value != "" {
			merged = append(merged, change)
		}
	}
	return append(merged, v...)
}
