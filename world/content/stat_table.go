package content

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/internal/formula"
)

// StatID is the place of a stat in a world's [StatTable].
type StatID int

// The stats that every world has.
const (
	Health StatID = iota
	// Damage is added to each blow and to each skill's damage.
	Damage
	MinDamage
	MaxDamage
	// Cooldown is in seconds.
	Cooldown
	Regen
	Reach
	Speed
	Mana
	ManaRegen
	// DamageTaken is a factor.
	DamageTaken
	builtInStats
)

// MaxStat is the most that any stat can be, either way.
const MaxStat = 1e9

// Stat is one number that each character and mob has. Its value is its base, with all that adds to it, times all
// that multiplies it.
type Stat struct {
	Formerly
	// Kind is the [Key] of its table.
	Kind string
	Name string `toml:"name"`
	// Shown has a character's client told of it.
	Shown bool `toml:"shown"`
	// Whole rounds it down.
	Whole bool
	// Base is a mob's too, but PerLevel only a character's. Those of a built-in stat are in [Player].
	Base     float64 `toml:"base" range:"-1000000000,1000000000"`
	PerLevel float64 `toml:"per_level" range:"-1000000,1000000"`
	// Plus and Times derive it from others. The loader compiles them to Addend and Factor, which may be nil.
	Plus           string `toml:"plus"`
	Times          string `toml:"times"`
	Addend, Factor formula.Formula
	Min            float64 `toml:"min" range:"-1000000000,1000000000"`
	Max            float64 `toml:"max" range:"-1000000000,1000000000"`
}

// SetDefaults makes a stat that is 0, and has no bounds of its own.
func (s *Stat) SetDefaults() { *s = Stat{Min: -MaxStat, Max: MaxStat} }

// StatTable is a world's stats.
type StatTable struct {
	// All is by [StatID]. A formula's variables are their values, and then the level.
	All []*Stat
	// Order has each stat after those that it derives from.
	Order []StatID
	// AnyShown is set if clients are told of any.
	AnyShown bool

	byKind map[string]StatID
}

// BuiltInStats returns the table of a world that declares none.
func BuiltInStats() (t StatTable) {
	for _, s := range [builtInStats]Stat{
		Health:      {Kind: "health", Name: "Health", Min: 1, Max: 2 * MaxStat, Whole: true},
		Damage:      {Kind: "damage", Name: "Damage", Min: -MaxStat, Max: MaxStat},
		MinDamage:   {Kind: "min_damage", Name: "Least damage", Min: -MaxStat, Max: MaxStat},
		MaxDamage:   {Kind: "max_damage", Name: "Most damage", Min: -MaxStat, Max: MaxStat},
		Cooldown:    {Kind: "cooldown", Name: "Seconds between blows", Max: 3600},
		Regen:       {Kind: "regen", Name: "Regeneration", Max: MaxStat, Whole: true},
		Reach:       {Kind: "reach", Name: "Reach", Min: 1.5, Max: 32},
		Speed:       {Kind: "speed", Name: "Speed", Max: 32},
		Mana:        {Kind: "mana", Name: "Mana", Max: MaxStat, Whole: true},
		ManaRegen:   {Kind: "mana_regen", Name: "Mana regeneration", Min: 0.01, Max: 1000},
		DamageTaken: {Kind: "damage_taken", Name: "Damage taken", Max: MaxStat},
	} {
		t.Add(&s)
	}
	return t
}

// Add appends a stat. It is for the loader.
func (t *StatTable) Add(s *Stat) {
	if t.byKind == nil {
		t.byKind = map[string]StatID{}
	}
	id := StatID(len(t.All))
	t.byKind[s.Kind], t.All, t.Order = id, append(t.All, s), append(t.Order, id)
}

// Find returns the stat of a kind.
func (t *StatTable) Find(kind string) (id StatID, found bool) {
	id, found = t.byKind[kind]
	return id, found
}

// Declared returns the stats that are not built in.
func (t *StatTable) Declared() []*Stat { return t.All[min(int(builtInStats), len(t.All)):] }

// BuiltIn reports whether every world has the stat.
func (id StatID) BuiltIn() bool { return id < builtInStats }

// Modifiers is what something does to stats, by their kinds.
type Modifiers struct {
	Plus  map[string]float64 `toml:"plus" json:"plus,omitempty" range:"-1000000000,1000000000"`
	Times map[string]float64 `toml:"times" json:"times,omitempty" range:"0,1000"`
}

// MaxFactor is the most that one modifier multiplies a stat by.
const MaxFactor = 1000

// Empty reports whether m does nothing.
func (m Modifiers) Empty() bool { return len(m.Plus)+len(m.Times) == 0 }

// Renamed returns modifiers of an earlier edition with the names that their stats have in w.
func (m Modifiers) Renamed(w *World, edition int) Modifiers {
	renamed := func(amounts map[string]float64, merge func(a, b float64) float64) map[string]float64 {
		if len(amounts) == 0 {
			return nil
		}
		now := map[string]float64{}
		for _, old := range slices.Sorted(maps.Keys(amounts)) {
			kind, amount := w.CurrentName(StatThing, old, edition), amounts[old]
			if other, twice := now[kind]; twice {
				amount = merge(amount, other)
			}
			now[kind] = amount
		}
		return now
	}
	return Modifiers{
		renamed(m.Plus, func(a, b float64) float64 { return a + b }),
		renamed(m.Times, func(a, b float64) float64 { return a * b }),
	}
}

// Requirements is what a character must be to use something.
type Requirements struct {
	Level int `toml:"level" range:"0,1000"`
	// Classes, unless it is empty, has those of which it must have one.
	Classes []string `toml:"classes"`
	// Stats has the least that each may be.
	Stats map[string]float64 `toml:"stats" range:"-1000000000,1000000000"`
}

// Describe returns each requirement in words, such as "Level 3" or "Strength 12".
func (r *Requirements) Describe(w *World) (lines []string) {
	if r.Level > 1 {
		lines = append(lines, fmt.Sprint("Level ", r.Level))
	}
	var names []string
	for _, kind := range r.Classes {
		names = append(names, w.Classes[kind].Name)
	}
	if len(names) > 0 {
		lines = append(lines, strings.Join(names, " or "))
	}
	for _, kind := range slices.Sorted(maps.Keys(r.Stats)) {
		id, _ := w.Stats.Find(kind)
		lines = append(lines, fmt.Sprint(w.Stats.All[id].Name, " ", r.Stats[kind]))
	}
	return lines
}
