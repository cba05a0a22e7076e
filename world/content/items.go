package content

import (
	"slices"
	"strings"
	"time"
)

// Gold is the kind of the one item that every world has. It takes no slot.
const Gold = "gold"

// Item is a kind of item.
type Item struct {
	Formerly
	// Kind is the [Key] of its table.
	Kind string
	Name string `toml:"name"`
	// Stack is how many fit in one slot of a bag.
	Stack int `toml:"stack" range:"1,1000000"`
	// Slot, if set, is where it is worn. It then adds Health, Damage and Regen.
	Slot   string `toml:"slot"`
	Health int    `toml:"health" range:"0,1000000"`
	Damage int    `toml:"damage" range:"0,1000000"`
	Regen  int    `toml:"regen" range:"0,1000000"`
	// Reach, if set, is how many cells its wearer's blows reach, as with a bow.
	Reach float64 `toml:"reach" range:"1.5,32"`
	// Heals, if set, is the health that using one up restores.
	Heals int `toml:"heals" range:"0,1000000000"`
	// Durability, if set, is how often it can wear before it breaks.
	Durability int `toml:"durability" range:"0,1000000"`
	// Binds, if set, is when it becomes its holder's for good.
	Binds string `toml:"binds" oneof:"pickup,equip"`
}

// When an item binds.
const (
	OnPickup = "pickup"
	OnEquip  = "equip"
)

// SetDefaults makes an item that does nothing.
func (i *Item) SetDefaults() { *i = Item{Stack: 1} }

// Drop is a line of a loot table.
type Drop struct {
	Item   string  `toml:"item,required"`
	Chance float64 `toml:"chance" range:"0,1"`
	// It is Count of them, or if Max is higher, any number from that to Max.
	Count int `toml:"count" range:"1,1000000000"`
	Max   int `toml:"max" range:"1,1000000000"`
}

// SetDefaults makes a drop of one, every time.
func (d *Drop) SetDefaults() { *d = Drop{Chance: 1, Count: 1} }

// Share is an amount of an item.
type Share struct {
	Item  string `toml:"item,required"`
	Count int    `toml:"count" range:"1,1000000000"`
}

// SetDefaults makes a share of one.
func (s *Share) SetDefaults() { s.Count = 1 }

// Economy is a world's rules for bags and for loot.
type Economy struct {
	BagSlots int `toml:"bag_slots" range:"1,64"`
	// Kit is what a new character has.
	Kit []Share `toml:"kit"`
	// Loot is kept for the killer for LootReserved, and is gone after LootExpires.
	LootReserved time.Duration `toml:"loot_reserved" range:"0s,24h"`
	LootExpires  time.Duration `toml:"loot_expires" range:"1s,24h"`
}

// Item returns the item of a kind, or nil. Gold is none.
func (w *World) Item(kind string) *Item {
	at, found := slices.BinarySearchFunc(w.Items, kind, func(i *Item, kind string) int {
		return strings.Compare(i.Kind, kind)
	})
	if !found {
		return nil
	}
	return w.Items[at]
}
