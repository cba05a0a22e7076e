package world

import (
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/tickhold/tickhold/world/content"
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
	Position Point
	// Origin is what Tiled calls the cell that Position counts from.
	Origin nav.Cell
	Facing int
	// Displaced is set while it waits for its place to return. It is never changed in place.
	Displaced *Displacement

	Health, Level int
	Experience    int64

	Bag Bag
	// These two are never changed in place either. Fields is in order of name.
	Quests []Progress
	Fields []Field

	// Nor are these. Quickbar is empty until it has been changed.
	Cooldowns, Buffs []Spell
	Quickbar         []Shortcut
	Contacts         []Contact

	Life Life
	// Death is its latest, if it has had one.
	Death Death

	// NextBlow is when it can strike again, and CalmAt when its fight is over.
	NextBlow, CalmAt Time
	// ManaFullAt is when it has all of its mana again.
	ManaFullAt Time
	// QuietAt is when it has its whole allowance of chat again.
	QuietAt Time
	// NextShardChange is when it may ask for another shard again.
	NextShardChange Time
}

// NewCharacter returns a character of level 1 that stands at a place.
func NewCharacter(w *content.World, name string, at nav.Place) Character {
	c := Character{Name: name, Map: w.Maps[at.Map].Name, Position: Centre(at.Cell), Health: w.Player.Health, Level: 1}
	c.Origin, c.Edition, c.MapEdition = w.Maps[at.Map].Origin, w.Edition(), w.Edition()
	for _, share := range w.Economy.Kit {
		c.Bag, _ = c.Bag.with(w, Goods{share.Item, int64(share.Count)}) // the world has checked that it fits
	}
	return c
}

// Times returns every realm time in c, for one who has c to itself and must correct them.
func (c *Character) Times() []*Time {
	d := &c.Death
	times := []*Time{
		&c.NextBlow, &c.CalmAt, &c.ManaFullAt, &c.QuietAt, &c.NextShardChange,
		&d.At, &d.ReviveAt, &d.CorpseUntil, &d.RescueAt,
	}
	for _, spells := range [][]Spell{c.Cooldowns, c.Buffs} {
		for i := range spells {
			times = append(times, &spells[i].Until)
		}
	}
	return times
}

// Invisible reports whether r shows as nothing, though it counts as a letter or a mark. No name may hold one.
func Invisible(r rune) bool {
	return unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// NameKey returns the form in which names are compared. Names that differ only
// in case or in Unicode form have the same key.
func NameKey(name string) string {
	return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(name)))
}
