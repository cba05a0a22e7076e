package loader

import (
	"cmp"
	"slices"
)

// resource is something that a character gathers.
type resource struct {
	thing string // "item", "quest" for having finished one, or "experience"
	kind  string
}

var experience = resource{thing: "experience"}

func itemResource(kind string) resource  { return resource{"item", kind} }
func questResource(kind string) resource { return resource{"quest", kind} }

// amount is so much of a resource.
type amount struct {
	resource
	count int64
}

// unlimited is the count of a resource that never runs out. Two of them add up without overflow.
const unlimited = 1 << 60

// recipe is a way to get some resources once a character has had others: a quest, a shop or a mob's loot.
type recipe struct{ needs, gives []amount }

// supply returns the most of each resource that one character can ever get by some recipes. It assumes
// that nothing is ever spent, so the result is an upper bound. It looks at each need once.
func supply(recipes []recipe) map[resource]int64 {
	type waiter struct {
		count  int64
		recipe int
	}
	var (
		have    = map[resource]int64{}
		waiting = map[resource][]waiter{} // in order of count
		unmet   = make([]int, len(recipes))
		gains   []amount
	)
	for i, r := range recipes {
		for _, need := range r.needs {
			if need.count > 0 {
				waiting[need.resource] = append(waiting[need.resource], waiter{need.count, i})
				unmet[i]++
			}
		}
		if unmet[i] == 0 {
			gains = append(gains, r.gives...)
		}
	}
	for _, list := range waiting {
		slices.SortFunc(list, func(a, b waiter) int { return cmp.Compare(a.count, b.count) })
	}
	for i := 0; i < len(gains); i++ {
		gained := gains[i].resource
		have[gained] = min(have[gained]+gains[i].count, unlimited)
		list := waiting[gained]
		for ; len(list) > 0 && list[0].count <= have[gained]; list = list[1:] {
			unmet[list[0].recipe]--
			if unmet[list[0].recipe] == 0 {
				gains = append(gains, recipes[list[0].recipe].gives...)
			}
		}
		waiting[gained] = list
	}
	return have
}
