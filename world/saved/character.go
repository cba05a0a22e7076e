// Package saved is the state of a character that outlasts a zone: what the database holds and a handoff carries.
// All of it is plain values. A slice or a pointer in one is replaced and never changed in place, so copies are
// cheap and any goroutine may read them.
package saved

import (
	"slices"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
)

// CharacterID names a character for good. It is never reused.
type CharacterID int64

// Character is the whole state of a player or a bot: what is saved, and what a
// handoff carries. A copy shares nothing that can change.
type Character struct {
	ID   CharacterID
	Name string
	Bot  bool
	// Epoch rises at every login and handoff, and Revision at every save.
	Epoch, Revision uint64

	// Edition is the [content.World.Edition] that named its items, skills and quests, and MapEdition the one that
	// named its maps. They differ while it is on its way into a zone.
	Edition, MapEdition int

	Map string
	// Shard is the number of its shard among those of the map.
	Shard    int
	Position geom.Point
	// Origin is what Tiled calls the cell that Position counts from.
	Origin nav.Cell
	Facing int
	// Displaced is set while it waits for its place to return. It is never changed in place.
	Displaced *Displacement

	Health, Level int
	Experience    int64

	Bag Bag
	// These three are never changed in place either. Containers has none that is empty, and Fields is in order of name.
	Containers []Container
	Quests     []Progress
	Fields     []Field

	// Nor are these. Quickbar is empty until it has been changed.
	Cooldowns, Buffs []Spell
	Quickbar         []Shortcut
	Contacts         []Contact
	Lessons          []Lesson
	ItemCooldowns    []ItemCooldown
	// Recipes is the kinds of those that it has learnt.
	Recipes []string

	Traits

	Life Life
	// Death is its latest, if it has had one.
	Death Death

	// NextBlow is when it can strike again, and CalmAt when its fight is over.
	NextBlow, CalmAt clock.Time
	// ManaFullAt is when it has all of its mana again.
	ManaFullAt clock.Time
	// QuietAt is when it has its whole allowance of chat again.
	QuietAt clock.Time
	// NextShardChange is when it may ask for another shard again.
	NextShardChange clock.Time
}

// NewCharacter returns a character of level 1 that stands at a place.
func NewCharacter(w *content.World, name string, at nav.Place) Character {
	c := Character{Name: name, Map: w.Maps[at.Map].Name, Health: w.Player.Health, Level: 1}
	c.Position = geom.Centre(at.Cell)
	c.Origin, c.Edition, c.MapEdition = w.Maps[at.Map].Origin, w.Edition(), w.Edition()
	c.Bag, _ = c.Bag.With(w, KitGoods(w.Economy.Kit)...) // the world has checked that it fits
	return c
}

// Times returns every realm time in c, for one who has c to itself and must correct them.
func (c *Character) Times() []*clock.Time {
	d := &c.Death
	times := []*clock.Time{
		&c.NextBlow, &c.CalmAt, &c.ManaFullAt, &c.QuietAt, &c.NextShardChange,
		&d.At, &d.ReviveAt, &d.CorpseUntil, &d.RescueAt,
	}
	return slices.Concat(times, c.skillTimes(), c.itemTimes(), c.objectTimes())
}

// Shortcut is a slot of a quickbar. It has a kind of skill or of item, or neither.
type Shortcut struct {
	Skill string `json:"skill,omitempty"`
	Item  string `json:"item,omitempty"`
}

// Contact is a name on a character's list of friends, or of those whom it ignores. Nobody
// need have that name yet.
type Contact struct {
	Name    string `json:"name"`
	Ignored bool   `json:"ignored,omitempty"`
}

// Field is something that scripts keep on a character.
type Field struct {
	Name string
	// Value is JSON.
	Value string
}
