package proto

import "slices"

// AppliedTo returns, in order, the cells that are blocked after this change. It leaves those from before as they are.
func (b *Barriers) AppliedTo(before []uint32) []uint32 {
	freed := slices.Sorted(slices.Values(b.GetFreed()))
	after := slices.DeleteFunc(slices.Concat(before, b.GetBlocked()), func(cell uint32) bool {
		_, found := slices.BinarySearch(freed, cell)
		return found
	})
	slices.Sort(after)
	return slices.Compact(after)
}

// StateFor returns the state in which a character finds the object with an id, given that object's appearance and
// the character's own states. Any of the three messages may be nil, and without an object there is no state.
func (o *Object) StateFor(id uint64, appearance *Appearance, own *ObjectStates) *ObjectState {
	states := o.GetStates()
	for _, s := range own.GetStates() {
		if s.Object == id && int(s.State) < len(states) {
			return states[s.State]
		}
	}
	if at := slices.IndexFunc(states, func(s *ObjectState) bool { return s.Name == appearance.GetState() }); at >= 0 {
		return states[at]
	}
	return nil
}
