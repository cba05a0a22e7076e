// Package orphans finds saved progress that refers to things which an edit has taken out of a world. It
// distinguishes removals from renames that the author has not declared.
package orphans

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/realmio"
)

// maxListed is how many notices or refusals are spelled out.
const maxListed = 20

// Tally counts the characters that refer to what a world lacks.
type Tally struct {
	// Parcels is what each character has in the mail and on the market. Set it before the first Add.
	Parcels map[world.CharacterID][]realmio.Parcel

	world *content.World
	edit  *content.Edit
	gone  map[content.Name]*holders
	// moved counts, by quest, those who are on a step that it no longer has.
	moved map[string]int
}

// holders is the characters that refer to one kind. For an item, amount is how many they have.
type holders struct {
	characters, amount int64
	last               world.CharacterID
}

// New returns an empty tally for a world that an edit has led to.
func New(w *content.World, edit *content.Edit) *Tally {
	return &Tally{world: w, edit: edit, gone: map[content.Name]*holders{}, moved: map[string]int{}}
}

// Add counts a saved character, and does not change it.
func (t *Tally) Add(saved *world.Character) {
	c := *saved
	c.FollowMaps(t.world)
	for _, change := range c.FollowKinds(t.world).Steps {
		if !change.Gone {
			continue
		}
		t.moved[change.Quest]++
		if change.HadKills > 0 {
			t.note(&c, content.MobThing, change.From.Kill, 0)
		}
	}
	t.note(&c, content.MapThing, content.Key(c.Map), 0)
	if c.Life != world.Alive {
		t.note(&c, content.MapThing, content.Key(c.Death.Map), 0)
	}
	if c.Displaced != nil {
		t.note(&c, content.MapThing, content.Key(c.Displaced.From.Map), 0)
	}
	for _, r := range c.References() {
		t.note(&c, r.Thing, r.Kind, r.Amount)
	}
	for _, parcel := range t.Parcels[c.ID] {
		for _, s := range parcel.Goods {
			t.note(&c, content.ItemThing, s.Goods().Follow(t.world, parcel.Edition).Item, s.Count)
		}
	}
}

func (t *Tally) note(c *world.Character, thing, kind string, amount int64) {
	n := content.Name{Thing: thing, Kind: kind}
	if kind == "" || t.world.Has(n) {
		return
	}
	h := t.gone[n]
	if h == nil {
		h = &holders{}
		t.gone[n] = h
	}
	if h.characters == 0 || h.last != c.ID {
		h.characters++
	}
	h.last, h.amount = c.ID, h.amount+amount
}

func (t *Tally) names() []content.Name {
	return slices.SortedFunc(maps.Keys(t.gone), func(a, b content.Name) int {
		return cmp.Or(strings.Compare(a.Thing, b.Thing), strings.Compare(a.Kind, b.Kind))
	})
}

// outcomes says what becomes of saves that refer to a thing that is gone.
var outcomes = map[string]string{
	content.ItemThing:  "It stays in their bags, and does nothing",
	content.MapThing:   "They go to the start",
	content.MobThing:   "They go on with another step",
	content.QuestThing: "Their progress is kept, in case it comes back",
	content.SkillThing: "It does nothing",

	content.ClassThing:     "They may choose another",
	content.ContainerThing: "What is in it is kept, in case it comes back",
	content.FactionThing:   "They have their usual one",
	content.RecipeThing:    "They still know it, in case it comes back",
	content.StatThing:      "What modifies it does nothing",
}

// Notices returns a line for each thing that saves refer to and that has gone with the edit.
func (t *Tally) Notices() (lines []string) {
	for _, n := range t.names() {
		if t.edit.Drops(n) {
			lines = append(lines, t.describe(n)+". "+outcomes[n.Thing]+".")
		}
	}
	for _, quest := range slices.Sorted(maps.Keys(t.moved)) {
		lines = append(lines, fmt.Sprintf(
			"the quest %q has lost the current step of %s. They go on with the nearest one.",
			quest, characters(int64(t.moved[quest]))))
	}
	return shortened(lines)
}

// Refusal returns an error if saves refer to something that seems to have been renamed without a "was".
func (t *Tally) Refusal() error {
	var suspects []string
	for _, n := range t.names() {
		if t.world.Removed(n) {
			continue
		}
		if len(suspects) >= maxListed {
			suspects = append(suspects, "") // it is counted but not listed, so it needs no search
		} else if kind, found := t.edit.Lookalike(n); found {
			suspects = append(suspects, t.question(n, kind))
		}
	}
	if len(suspects) == 0 {
		return nil
	}
	return errors.New(strings.Join(shortened(suspects), "\n"))
}

func (t *Tally) question(n content.Name, kind string) string {
	table := fmt.Sprintf("the %s's table [%s]", n.Thing, tomlKey(kind))
	if n.Thing == content.MapThing {
		table = fmt.Sprintf("the table [map.%s] of world.toml", tomlKey(kind))
	}
	return fmt.Sprintf(`%s; it looks as if it is now called %q
  If it was renamed, add was = [%q] to %s.
  If it was removed, add %ss = [%[3]q] to the table [removed] of world.toml.`,
		t.describe(n), kind, n.Kind, table, n.Thing)
}

func tomlKey(kind string) string {
	if strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz0123456789_-") == "" {
		return kind
	}
	return fmt.Sprintf("%q", kind)
}

func (t *Tally) describe(n content.Name) string {
	h := t.gone[n]
	what := map[string]string{
		content.ItemThing:  fmt.Sprintf("%d in the possession", h.amount),
		content.MapThing:   "the place",
		content.MobThing:   "the kills for a quest",
		content.QuestThing: "the progress",
		content.SkillThing: "a shortcut, a cooldown or a buff",
	}[n.Thing]
	return fmt.Sprintf("the %s %q is gone, which orphans %s of %s", n.Thing, n.Kind, what, characters(h.characters))
}

func characters(n int64) string {
	if n == 1 {
		return "1 character"
	}
	return fmt.Sprint(n, " characters")
}

func shortened(lines []string) []string {
	if len(lines) <= maxListed {
		return lines
	}
	more := fmt.Sprintf("and %d more things that saves refer to are gone", len(lines)-maxListed)
	return append(lines[:maxListed], more)
}
