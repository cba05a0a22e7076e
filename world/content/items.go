package content

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/geom"
)

// Gold is the kind of the one item that every world has. It takes no slot.
const Gold = "gold"

// These keep what clients are told of an item within a frame. Sizes are in bytes.
const (
	MaxItemName        = 60
	MaxItemDescription = 400
	MaxRolls           = 8
	// MaxSlots is the most that a bag or a container has.
	MaxSlots = 64
)

// When an item binds.
const (
	OnPickup = "pickup"
	OnEquip  = "equip"
)

// What wears an item that is worn, beside its use.
const (
	OnBlows = "blows"
	OnHits  = "hits"
	OnUse   = "use"
)

// Item is a kind of item.
type Item struct {
	Formerly
	// Modifiers counts while it is worn.
	Modifiers
	// Kind is the [Key] of its table.
	Kind        string
	Name        string `toml:"name"`
	Description string `toml:"description"`
	Look        string `toml:"look"`
	// Stack is how many fit in one slot of a bag.
	Stack int `toml:"stack" range:"1,1000000"`
	// Slot, if set, is where it is worn. It then adds Health, Damage and Regen.
	Slot   string `toml:"slot"`
	Health int    `toml:"health" range:"0,1000000"`
	Damage int    `toml:"damage" range:"0,1000000"`
	Regen  int    `toml:"regen" range:"0,1000000"`
	// Reach, if set, is how many cells its wearer's blows reach, as with a bow.
	Reach float64 `toml:"reach" range:"1.5,32"`
	// Ammo, if set, is the item of which each blow uses one up. Without any it does nothing.
	Ammo string `toml:"ammo"`
	// Heals, if set, is the health that using one up restores.
	Heals int `toml:"heals" range:"0,1000000000"`
	// Cooldown is how long its use keeps its user from all items of its CooldownGroup.
	Cooldown      time.Duration `toml:"cooldown" range:"0s,720h"`
	CooldownGroup string        `toml:"cooldown_group"`
	// Requires is checked when it is put on or used.
	Requires Requirements `toml:"requires"`

	// Rolls has, by stat, what each new one may add while it is worn.
	Rolls map[string]Roll `toml:"rolls"`
	// Durability, if set, is how often it can wear before it breaks. A Fragile one is then destroyed.
	Durability int    `toml:"durability" range:"0,1000000"`
	WearsOn    string `toml:"wears_on" oneof:"blows,hits,use"`
	Fragile    bool   `toml:"fragile"`
	// Binds, if set, is when it becomes its holder's for good.
	Binds string `toml:"binds" oneof:"pickup,equip"`
}

// SetDefaults makes an item that does nothing.
func (i *Item) SetDefaults() { *i = Item{Stack: 1, Cooldown: time.Second} }

// AlwaysInstance reports whether each item of the kind has data of its own.
func (i *Item) AlwaysInstance() bool {
	return i.Durability > 0 || len(i.Rolls) > 0 || i.Binds == OnEquip
}

// Adds returns what one with some rolls adds to each stat. A factor multiplies the amounts that are above 0.
func (i *Item) Adds(rolls map[string]float64, factor float64) map[string]float64 {
	all := map[string]float64{"health": float64(i.Health), "damage": float64(i.Damage), "regen": float64(i.Regen)}
	for _, amounts := range []map[string]float64{i.Plus, rolls} {
		for stat, amount := range amounts {
			all[stat] += amount
		}
	}
	for stat, amount := range all {
		if amount > 0 {
			all[stat] = math.Round(amount*factor*1e6) / 1e6
		}
	}
	return all
}

// Effects returns, as clients are told it, what one with some rolls and a factor does to stats.
func (i *Item) Effects(w *World, rolls map[string]float64, factor float64) (effects []*proto.StatEffect) {
	adds := i.Adds(rolls, factor)
	for _, stat := range w.Stats.All {
		effect := &proto.StatEffect{Stat: stat.Kind, Name: stat.Name, Plus: adds[stat.Kind]}
		if times, found := i.Times[stat.Kind]; found {
			effect.Times = &times
		}
		if effect.Plus != 0 || effect.Times != nil {
			effects = append(effects, effect)
		}
	}
	return effects
}

// Simple reports whether a [proto.Stack] says all that there is to say of the kind.
func (i *Item) Simple() bool {
	return i.Description == "" && i.Look == "" && i.Binds == "" && i.Ammo == "" && i.Durability == 0 &&
		i.Empty() && !i.Restricted()
}

// Restricted reports whether the kind has any requirement.
func (i *Item) Restricted() bool {
	return i.Requires.Level > 1 || len(i.Requires.Classes)+len(i.Requires.Stats) > 0
}

// Message returns the kind as clients are told it.
func (i *Item) Message(w *World) *proto.ItemKind {
	return &proto.ItemKind{
		Item: i.Kind, Description: i.Description, Look: i.Look, Requirements: i.Requires.Describe(w),
		Effects: i.Effects(w, nil, 1), Durability: uint32(i.Durability), Binds: i.Binds, Ammo: i.Ammo,
		Name: i.Name, Slot: i.Slot, Heals: uint32(i.Heals), Reach: uint32(geom.Units(i.Reach)),
	}
}

// Roll is what an item may add to a stat. The amount is whole if both bounds are, and else has two decimals.
type Roll struct {
	Min    float64 `toml:"min,required" range:"-1000000,1000000"`
	Max    float64 `toml:"max,required" range:"-1000000,1000000"`
	Chance float64 `toml:"chance" range:"0,1"`
}

// SetDefaults makes a roll that every item has.
func (r *Roll) SetDefaults() { r.Chance = 1 }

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
