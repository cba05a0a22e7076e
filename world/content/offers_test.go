package content_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

const questCount = 30

// randomQuests returns the sketch of some quests, and what each comes after. With cycles, that may be any quest.
func randomQuests(random *rand.Rand, cycles bool) (sketch string, after [questCount][]int) {
	sketch = "-- town --\n.\nnpc 0,0 a\nnpc 0,0 b\n-- npcs.toml --\n[a]\n[b]\n-- quests.toml --\n"
	for i := range after {
		names := ""
		for range min(i, random.IntN(3)) {
			before := random.IntN(i)
			if cycles {
				before = random.IntN(questCount)
			}
			after[i], names = append(after[i], before), names+fmt.Sprintf("'q%d',", before)
		}
		sketch += fmt.Sprintf("[q%d]\ngiver = '%s'\nlevel = %d\nrepeatable = %t\nafter = [%s]\n",
			i, []string{"a", "b", ""}[random.IntN(3)], 1+random.IntN(5), random.IntN(3) == 0, names)
		sketch += "steps = [{ talk = 'a' }]\n"
	}
	return sketch, after
}

func TestOffersMatchAScanOfAllQuests(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		sketch, _ := randomQuests(random, false)
		w := worldtest.Sketch(t, sketch)
		for range 30 {
			giver, level, limit := []string{"a", "b", ""}[random.IntN(3)], 1+random.IntN(5), 1+random.IntN(12)
			history := map[string]content.QuestStatus{}
			for _, q := range w.Quests {
				history[q.Kind] = content.QuestStatus{Active: random.IntN(5) == 0, Finished: random.IntN(2) == 0}
			}
			var want []*content.Quest
			for _, q := range w.Quests {
				status := history[q.Kind]
				open := !status.Active && (!status.Finished || q.Repeatable) && q.Level <= level &&
					!slices.ContainsFunc(q.After, func(kind string) bool { return !history[kind].Finished })
				if open && q.Giver != "" && (giver == "" || giver == q.Giver) && len(want) < limit {
					want = append(want, q)
				}
			}
			if got := w.Offers(giver, level, history, limit); !slices.Equal(got, want) {
				t.Fatalf("seed %d: %q offers %v, want %v", seed, giver, got, want)
			}
		}
	}
}

func TestExactlyTheQuestsOfACycleAreErrors(t *testing.T) {
	for seed := range uint64(50) {
		sketch, after := randomQuests(rand.New(rand.NewPCG(seed, 0)), true)
		report := fmt.Sprint(loader.Check(worldtest.Files(sketch)).Problems)
		for i := range after {
			needs := slices.Clone(after[i])
			for at := 0; at < len(needs); at++ {
				for _, before := range after[needs[at]] {
					if !slices.Contains(needs, before) {
						needs = append(needs, before)
					}
				}
			}
			if strings.Contains(report, fmt.Sprintf(" q%d comes after itself", i)) != slices.Contains(needs, i) {
				t.Errorf("seed %d: q%d needs %v, and the report is:\n%s", seed, i, needs, report)
			}
		}
	}
}
