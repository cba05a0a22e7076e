package saved

import "slices"

// These functions take the names of deleted characters out of what another character has. None changes its argument.

// WithoutContacts returns the contacts whose names are not gone.
func WithoutContacts(all []Contact, gone func(name string) bool) (_ []Contact, changed bool) {
	kept := slices.DeleteFunc(slices.Clone(all), func(c Contact) bool { return gone(c.Name) })
	return kept, len(kept) < len(all)
}

// WithoutMakers returns the stacks, with no maker on the instances whose makers are gone.
func WithoutMakers(all []Stack, gone func(name string) bool) (_ []Stack, changed bool) {
	all = slices.Clone(all)
	for i, s := range all {
		if s.Instance != nil && gone(s.Instance.Maker) {
			unsigned := *s.Instance
			unsigned.Maker = ""
			all[i].Instance, changed = &unsigned, true
		}
	}
	return all, changed
}

// ContainersWithoutMakers is [WithoutMakers] for what is in containers.
func ContainersWithoutMakers(all []Container, gone func(name string) bool) (_ []Container, changed bool) {
	all = slices.Clone(all)
	for i, c := range all {
		if stacks, had := WithoutMakers(c.Stacks, gone); had {
			all[i].Stacks, changed = stacks, true
		}
	}
	return all, changed
}
