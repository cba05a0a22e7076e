package saved_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
)

// questOf returns a world with the quest "q". A step is "kill rat 3", "collect silk 2", "talk cook", or a text.
func questOf(t *testing.T, steps string) *content.World {
	var tables []string
	for step := range strings.SplitSeq(steps, ", ") {
		switch words := strings.Fields(step); words[0] {
		case "kill", "collect":
			tables = append(tables, fmt.Sprintf("{ %s = %q, count = %s }", words[0], words[1], words[2]))
		case "talk":
			tables = append(tables, fmt.Sprintf("{ talk = %q, says = %q }", words[1], strings.Join(words[2:], " ")))
		default:
			tables = append(tables, fmt.Sprintf("{ text = %q }", step))
		}
	}
	return worldtest.Sketch(t, "-- mobs.toml --\n[rat]\n[wolf]\n[bat]\n-- items.toml --\n[silk]\n"+
		"-- npcs.toml --\n[boss]\n[cook]\n[smith]\n-- town --\n..\n"+
		"-- quests.toml --\n[q]\ngiver = 'boss'\nsteps = ["+strings.Join(tables, ", ")+"]")
}

// stepsToDo returns the numbers of the step that a character is on, and of those that follow.
func stepsToDo(p saved.Progress) []int {
	steps := append([]int{p.Step}, p.Plan.Next...)
	for n := p.Step + 1; n <= len(p.Plan.Steps) && p.Plan.Next == nil; n++ {
		steps = append(steps, n)
	}
	return steps
}

func TestACharacterFollowsItsStep(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		step, kills         int
		want                string
	}{
		{"one before it goes", "talk cook, kill rat 5, kill bat 5", "kill rat 5, kill bat 5", 2, 3, "[1 2 3] 3"},
		{"one comes before it", "kill rat 5", "kill bat 5, kill rat 5", 1, 3, "[2 3] 3"},
		{"one comes after it", "kill rat 5", "kill rat 5, kill bat 5", 1, 3, "[1 2 3] 3"},
		{"its count rises", "kill rat 5", "talk cook, kill rat 9", 1, 3, "[2 3] 3"},
		{"its count is reached", "kill rat 5, kill bat 5", "kill rat 3, kill bat 5", 1, 3, "[2 3] 0 told"},
		{"it goes", "talk cook, kill rat 5, kill bat 5", "talk cook, kill bat 5", 2, 3, "[2 3] 0 told"},
		{"it is replaced", "kill rat 5, talk cook", "kill bat 5, talk cook", 1, 3, "[1 2] 0 told"},
		{"all are replaced", "talk cook, kill rat 5", "talk smith, kill bat 5", 2, 3, "[2 3] 0 told"},
		{"the last goes", "collect silk 1, talk cook", "collect silk 1", 2, 0, "[2] 0 told"},
		{"a done one moves after it", "collect silk 1, kill rat 5", "kill rat 5, collect silk 1", 2, 3, "[1 3] 3"},
		{"a later one moves before it", "kill rat 5, kill bat 5", "kill bat 5, kill rat 5", 1, 3, "[2 1 3] 3"},
		{"it becomes the last", "talk cook, kill bat 5", "kill bat 5, talk cook", 1, 0, "[2 1 3] 0"},
		{"two hunts of one mob swap", "kill rat 5, kill rat 9", "kill rat 9, kill rat 5", 2, 7, "[1 3] 7"},
		{"its twin goes", "kill rat 5, talk cook, kill rat 5", "talk cook, kill rat 5", 3, 3, "[2 3] 3"},
		{"a twin comes", "talk cook, kill rat 5", "kill rat 5, talk cook, kill rat 5", 2, 3, "[3 4] 3"},
		{"talks differ", "talk cook a, talk cook b", "talk cook c, talk cook a, talk cook b", 1, 0, "[2 3] 0"},
		{"the end gets a sequel", "kill rat 5, talk boss", "kill rat 5, talk boss, kill bat 1", 2, 0, "[2 3 4] 0"},
		{"all texts are new", "Open it, Ring twice", "Unlock the gate, Sound the bell", 2, 0, "[2 3] 0"},
		{"it is reworded as one comes", "Ring the bell", "Find a rope, Ring the old bell", 1, 0, "[2 3] 0"},
		{"it is reworded and moved", "kill rat 5, Ring the bell", "Ring the old bell, kill rat 5", 2, 0, "[1 3] 0"},
		{"a script's step goes", "Find a rope, Ring the bell", "Ring the bell", 1, 0, "[1 2] 0 told"},
	} {
		t.Run(c.name, func(t *testing.T) {
			// This is a save with only the number of its step, which is upgraded in the world that it was made in.
			ada := saved.Character{Quests: []saved.Progress{{Quest: "q", Step: c.step, Kills: c.kills}}}
			ada.UpgradeSave(questOf(t, c.before))
			told := strings.Repeat(" told", len(ada.FollowKinds(questOf(t, c.after)).Steps))
			if got := fmt.Sprint(stepsToDo(ada.Quests[0]), ada.Quests[0].Kills, told); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestKillsWithOnlyANumberStayWithAHunt(t *testing.T) {
	ada := saved.Character{Quests: []saved.Progress{{Quest: "q", Step: 1, Kills: 3}}}
	ada.UpgradeSave(questOf(t, "talk cook, kill bat 2, kill rat 5"))
	if p := ada.Quests[0]; p.Step != 3 || p.Kills != 3 {
		t.Errorf("%+v", p)
	}
}

func TestNoEditsRepeatOrSkipAStep(t *testing.T) {
	all := []string{"kill rat 9", "kill wolf 9", "kill bat 9", "collect silk 2", "talk cook", "talk smith"}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func() (steps []string) {
			for _, i := range random.Perm(len(all))[:2+random.IntN(len(all)-1)] {
				steps = append(steps, all[i])
			}
			return steps
		}
		steps := pick()
		at := random.IntN(len(steps))
		ada := saved.Character{Quests: []saved.Progress{{Quest: "q", Step: at + 1}}}
		ada.UpgradeSave(questOf(t, strings.Join(steps, ", ")))
		for left := steps[at:]; len(left) > 0 && random.IntN(4) > 0; {
			next := pick()
			w := questOf(t, strings.Join(next, ", "))
			ada.FollowKinds(w)
			numbers := stepsToDo(ada.Quests[0])
			var now []string
			for _, n := range numbers {
				now = append(now, next[min(n-1, len(next)):min(n, len(next))]...)
			}
			for _, step := range next {
				if slices.Contains(steps, step) && slices.Contains(left, step) != slices.Contains(now, step) ||
					step == left[0] && now[0] != step {
					t.Fatalf("seed %d: with %q left of %q, %q is left of %q", seed, left, steps, now, next)
				}
			}
			if q, last := w.Quest("q"), numbers[len(numbers)-1]; last < len(q.Steps) || q.Step(last).Talk == "" {
				t.Fatalf("seed %d: %v of %q does not end the quest", seed, numbers, next)
			}
			steps, left = next, now
		}
	}
}

func TestAQuestThatWasBegunAgainUnderItsNewNameIsNotPaidAgain(t *testing.T) {
	w := worldtest.Sketch(t, "-- town --\n..\n-- npcs.toml --\n[boss]\n"+
		"-- quests.toml --\n[new]\nwas = ['Old']\nsteps = [{ talk = 'boss' }]")
	ada := saved.Character{Quests: []saved.Progress{{Quest: "old", Finished: 1}, {Quest: "new", Step: 1}}}
	ada.FollowKinds(w)
	if want := []saved.Progress{{Quest: "new", Finished: 1}}; !slices.Equal(ada.Quests, want) {
		t.Errorf("%+v", ada.Quests)
	}
}

func TestKillsFollowARenamedMobAndNPC(t *testing.T) {
	const sketch = "-- town --\n..\n-- mobs.toml --\n[rat]\n-- npcs.toml --\n[boss]\n" +
		"-- quests.toml --\n[q]\nsteps = [{ kill = 'rat', count = 5 }, { talk = 'boss' }]"
	renamed := strings.NewReplacer("[rat]", "[vole]\nwas = ['rat']", "'rat'", "'vole'",
		"[boss]", "[chief]\nwas = ['boss']", "'boss'", "'chief'").Replace(sketch)
	ada := saved.Character{Quests: []saved.Progress{{Quest: "q", Step: 1, Kills: 3}}}
	bo := saved.Character{Quests: []saved.Progress{{Quest: "q", Step: 2}}}
	for _, c := range []saved.Character{ada, bo} {
		want := c.Quests[0]
		c.UpgradeSave(worldtest.Sketch(t, sketch))
		edits := c.FollowKinds(worldtest.Sketch(t, renamed))
		if got := c.Quests[0]; got.Step != want.Step || got.Kills != want.Kills || edits.Steps != nil {
			t.Errorf("%+v became %+v, with %+v", want, got, edits)
		}
	}
}
