package content

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/nav"
)

// Quest is a list of steps that ends with a conversation and a reward.
type Quest struct {
	Formerly
	// Kind is the [Key] of its table.
	Kind string
	Name string `toml:"name"`
	// Giver offers it to a character of this Level that has finished all of After. With no
	// giver, only a script begins it.
	Giver      string   `toml:"giver"`
	Level      int      `toml:"level" range:"1,1000"`
	After      []string `toml:"after"`
	Repeatable bool     `toml:"repeatable"`
	// Offer is what the giver says of it, to which one answers Accept or Decline. Thanks is
	// what is said at its end.
	Accept     string  `toml:"accept"`
	Decline    string  `toml:"decline"`
	Offer      string  `toml:"offer"`
	Thanks     string  `toml:"thanks"`
	Steps      []Step  `toml:"steps,required"`
	Experience int     `toml:"experience" range:"0,1000000000"`
	Rewards    []Share `toml:"rewards"`

	// Source is the giver.
	Source Target
	// Plan describes Steps for saves.
	Plan *Plan
	// Return ends the quest for a character that, because of an edit, has done the last step before others.
	Return Step
}

// SetDefaults gives the answers their words.
func (q *Quest) SetDefaults() { q.Accept, q.Decline = "Accept", "Not now" }

// Step is to Kill mobs, to Collect items and bring them To an NPC, or to Talk to one.
// With none of those, a script says when it is done.
type Step struct {
	Kill    string `toml:"kill"`
	Collect string `toml:"collect"`
	To      string `toml:"to"`
	Talk    string `toml:"talk"`
	Count   int    `toml:"count" range:"1,1000000"`
	// Text is for the journal, and Says is the NPC's answer.
	Text string   `toml:"text"`
	Says string   `toml:"says"`
	At   Location `toml:"at"`

	// Once the world is loaded, Talk is set for every step that ends at an NPC, and Listener
	// is that NPC. Quarry is the mob to kill, or where the item is to be had.
	Quarry, Listener Target
}

// SetDefaults makes a step for one of a thing.
func (s *Step) SetDefaults() { s.Count = 1 }

// Target is a mob or an NPC to look for. Either part may be missing.
type Target struct {
	Name  string
	Place *nav.Place
}

// Quest returns the quest of a kind, or nil.
func (w *World) Quest(kind string) *Quest {
	at, found := slices.BinarySearchFunc(w.Quests, kind, func(q *Quest, kind string) int {
		return strings.Compare(q.Kind, kind)
	})
	if !found {
		return nil
	}
	return w.Quests[at]
}
