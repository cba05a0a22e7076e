package content

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/proto"
)

// Class is one answer to a choice that a new character makes.
type Class struct {
	Formerly
	Modifiers
	// Kind is the [Key] of its table.
	Kind        string
	Name        string `toml:"name"`
	Description string `toml:"description"`
	// Choice is what it is an answer to, such as "class" or "race".
	Choice  string `toml:"choice"`
	Look    string `toml:"look"`
	Faction string `toml:"faction"`
	// Kit is given once, beside that of the world.
	Kit []Share `toml:"kit"`
	// PerLevel is what each level after the first adds to stats.
	PerLevel map[string]float64 `toml:"per_level" range:"-1000000,1000000"`
}

// SetDefaults makes a class that does nothing.
func (c *Class) SetDefaults() { c.Choice = "class" }

// Message returns c as clients are told it.
func (c *Class) Message() *proto.Class {
	return &proto.Class{Kind: c.Kind, Name: c.Name, Description: c.Description, Choice: c.Choice, Look: c.Look}
}

// ClassOffers returns, as clients are told them, the classes of each choice that none of those chosen answers.
func (w *World) ClassOffers(chosen []string) (offers []*proto.Class) {
	for _, kind := range slices.Sorted(maps.Keys(w.Classes)) {
		if c := w.Classes[kind]; !w.Answered(c.Choice, chosen) {
			offers = append(offers, c.Message())
		}
	}
	return offers
}

// Answered reports whether one of some classes is an answer to a choice.
func (w *World) Answered(choice string, classes []string) bool {
	return slices.ContainsFunc(classes, func(kind string) bool {
		return w.Classes[kind] != nil && w.Classes[kind].Choice == choice
	})
}

// Faction is a side. Those who have one fight only its enemies, and those who have none.
type Faction struct {
	Formerly
	// Kind is the [Key] of its table.
	Kind string
	Name string `toml:"name"`
	// Enemies is in order, and has those too that name this one as theirs.
	Enemies []string `toml:"enemies"`
}

// Fights reports whether another faction is an enemy.
func (f *Faction) Fights(other string) bool { return slices.Contains(f.Enemies, other) }
