package content

import (
	"slices"
	"strings"
)

// QuestStatus is what decides whether a character is offered a quest, and those that come after it.
type QuestStatus struct{ Active, Finished bool }

// offerKey names the quests of one giver, or with "" of all, that are listed under one of the quests
// that they come after. Those that come after none are under "".
type offerKey struct{ giver, after string }

// offer is an entry in a list of quests, which is in order of kind.
type offer struct {
	quest *Quest
	// nextLower is the position of the next quest of a lower level, or the length of the list.
	nextLower int
}

// Offers returns the first quests, in order of kind, that a giver offers to a character with a level and a
// history. The giver "" stands for all. The time that it takes depends on the history, and not on the world's size.
func (w *World) Offers(giver string, level int, history map[string]QuestStatus, limit int) (quests []*Quest) {
	unfinished := func(kind string) bool { return !history[kind].Finished }
	collect := func(list []offer) {
		for i, found := 0, 0; i < len(list) && found < limit; {
			q := list[i].quest
			if q.Level > level {
				i = list[i].nextLower
				continue
			}
			status := history[q.Kind]
			if !status.Active && (!status.Finished || q.Repeatable) && !slices.ContainsFunc(q.After, unfinished) {
				quests, found = append(quests, q), found+1
			}
			i++
		}
	}
	collect(w.offers[offerKey{giver, ""}])
	for kind, status := range history {
		if status.Finished {
			collect(w.offers[offerKey{giver, kind}])
		}
	}
	slices.SortFunc(quests, func(a, b *Quest) int { return strings.Compare(a.Kind, b.Kind) })
	return slices.Clone(quests[:min(len(quests), limit)])
}

// indexOffers lists each quest under that one of its After which the fewest others need.
func (w *World) indexOffers() {
	followers := map[string]int{}
	for _, q := range w.Quests {
		for _, kind := range q.After {
			followers[kind]++
		}
	}
	w.offers = map[offerKey][]offer{}
	for _, q := range w.Quests {
		if q.Giver == "" {
			continue
		}
		after := ""
		if len(q.After) > 0 {
			after = slices.MinFunc(q.After, func(a, b string) int { return followers[a] - followers[b] })
		}
		for _, key := range []offerKey{{q.Giver, after}, {"", after}} {
			w.offers[key] = append(w.offers[key], offer{quest: q})
		}
	}
	for _, list := range w.offers {
		for i := range slices.Backward(list) {
			next := i + 1
			for next < len(list) && list[next].quest.Level >= list[i].quest.Level {
				next = list[next].nextLower
			}
			list[i].nextLower = next
		}
	}
}
