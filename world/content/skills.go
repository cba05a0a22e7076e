package content

import (
	"time"
)

// Skill is something that characters can cast.
type Skill struct {
	Formerly
	// Kind is the [Key] of its table.
	Kind string
	Name string `toml:"name"`
	// Level is the one from which a character knows it.
	Level    int           `toml:"level" range:"1,1000"`
	Cost     int           `toml:"cost" range:"0,1000000"`
	Cooldown time.Duration `toml:"cooldown" range:"100ms,720h"`

	// Affects is "enemies" or "friends".
	Affects string `toml:"affects" oneof:"enemies,friends"`
	// Range is in cells. With none the skill centres on its caster.
	Range float64 `toml:"range" range:"0,32"`
	// Radius, if set, makes it affect all within so many cells of its target.
	Radius      float64 `toml:"radius" range:"0,32"`
	LineOfSight bool    `toml:"line_of_sight"`

	MinDamage int  `toml:"min_damage" range:"0,1000000"`
	MaxDamage int  `toml:"max_damage" range:"0,1000000"`
	Heals     int  `toml:"heals" range:"0,1000000000"`
	Buff      Buff `toml:"buff"`
}

// Buff is what a skill does to those that it affects for a time. It has none if Lasts is 0.
type Buff struct {
	Lasts time.Duration `toml:"lasts,required" range:"100ms,720h"`
	// These add to the most health and to each blow, and may take away.
	Health int `toml:"health" range:"-1000000,1000000"`
	Damage int `toml:"damage" range:"-1000000,1000000"`
	// These multiply the speed, and the damage that is taken.
	Speed       float64 `toml:"speed" range:"0.1,4"`
	DamageTaken float64 `toml:"damage_taken" range:"0,10"`
	// These apply once a second.
	Heals int `toml:"heals" range:"0,1000000"`
	Hurts int `toml:"hurts" range:"0,1000000"`
}

// SetDefaults makes a skill that does nothing.
func (s *Skill) SetDefaults() {
	*s = Skill{
		Level: 1, Cooldown: time.Second, Affects: "enemies", LineOfSight: true,
		Buff: Buff{Speed: 1, DamageTaken: 1},
	}
}

// Friendly reports whether it affects friends.
func (s *Skill) Friendly() bool { return s.Affects == "friends" }

// Skill returns the skill of a kind, or nil.
func (w *World) Skill(kind string) *Skill {
	for _, s := range w.Skills {
		if s.Kind == kind {
			return s
		}
	}
	return nil
}
