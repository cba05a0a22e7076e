package admin

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
)

// Possessions is what a character owns, is and has learnt, in the forms that the database has.
type Possessions struct {
	saved.Traits
	Gold       int64             `json:"gold"`
	Items      []saved.Stack     `json:"items,omitempty"`
	Containers []saved.Container `json:"containers,omitempty"`
	Lessons    []saved.Lesson    `json:"lessons,omitempty"`
	Recipes    []string          `json:"recipes,omitempty"`
}

func possessionsOf(c *world.Character) *Possessions {
	return &Possessions{c.Traits, c.Bag.Gold, c.Bag.Stacks, c.Containers, c.Lessons, c.Recipes}
}

// Lines returns one for the bag and for each container, and one for each other part that is not empty.
func (p *Possessions) Lines() (lines []string) {
	if p == nil {
		return nil
	}
	add := func(title string, words ...string) {
		if text := strings.Join(words, ", "); text != "" {
			lines = append(lines, content.Printable(title+": "+text))
		}
	}
	var pets, learnt, forgotten []string
	for _, pet := range p.Pets {
		pets = append(pets, cmp.Or(pet.Name, pet.Mob))
	}
	for _, lesson := range p.Lessons {
		if lesson.Forgotten {
			forgotten = append(forgotten, lesson.Skill)
		} else {
			learnt = append(learnt, lesson.Skill)
		}
	}
	add("classes", p.Classes...)
	add("faction", p.Faction)
	add("pets", pets...)
	add("skills learnt", learnt...)
	add("skills forgotten", forgotten...)
	add("recipes learnt", p.Recipes...)
	add("bag", listSlots(p.Gold, p.Items)...)
	for _, c := range p.Containers {
		add(c.Kind, listSlots(c.Gold, c.Stacks)...)
	}
	return lines
}

func listSlots(gold int64, stacks []saved.Stack) []string {
	words := []string{fmt.Sprint(gold, " gold")}
	for _, s := range stacks {
		word := fmt.Sprint(s.Count, " ", s.Item)
		if s.Instance != nil {
			word += " #" + string(s.Instance.ID)
		}
		if s.Worn {
			word += " (worn)"
		}
		words = append(words, word)
	}
	return words
}
