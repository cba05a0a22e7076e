package content

import (
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/formula"
)

// MaxSkills is how many a world can have.
const MaxSkills = 64

// MaxPush is the most cells that one push moves anyone.
const MaxPush = 32

// Skill is something that characters and mobs can cast.
type Skill struct {
	Formerly
	// Kind is the [Key] of its table.
	Kind        string
	Name        string `toml:"name"`
	Description string `toml:"description"`
	// Level is the one from which a character can cast it. The loader makes it and that of Requires the same.
	Level    int          `toml:"level" range:"1,1000"`
	Requires Requirements `toml:"requires"`
	// Taught keeps it from a character until a handler teaches it.
	Taught bool `toml:"taught"`

	Cost     int           `toml:"cost" range:"0,1000000"`
	Uses     []Share       `toml:"uses"`
	Cooldown time.Duration `toml:"cooldown" range:"100ms,720h"`
	CastTime time.Duration `toml:"cast_time" range:"0s,10m"`
	// Steady lets the cast go on through damage.
	Steady bool `toml:"steady"`

	// Affects is "enemies" or "friends".
	Affects string `toml:"affects" oneof:"enemies,friends"`
	// Range is in cells. With none the skill centres on its caster.
	Range float64 `toml:"range" range:"0,32"`
	// Radius, if set, makes it affect all within so many cells of its target.
	Radius      float64    `toml:"radius" range:"0,32"`
	LineOfSight bool       `toml:"line_of_sight"`
	Projectile  Projectile `toml:"projectile"`

	MinDamage int `toml:"min_damage" range:"0,1000000"`
	MaxDamage int `toml:"max_damage" range:"0,1000000"`
	Heals     int `toml:"heals" range:"0,1000000000"`
	// DamagePlus and HealsPlus add to those from the caster's stats. The loader compiles the one that a skill can
	// have to Bonus, which may be nil.
	DamagePlus string `toml:"damage_plus"`
	HealsPlus  string `toml:"heals_plus"`
	Bonus      formula.Formula

	Stun time.Duration `toml:"stun" range:"0s,1h"`
	Root time.Duration `toml:"root" range:"0s,1h"`
	// Push is in cells. Below 0 it pulls.
	Push float64 `toml:"push" range:"-32,32"`
	Buff Buff    `toml:"buff"`
}

// Projectile is how a skill flies to its target. It does not if Speed is 0.
type Projectile struct {
	// Speed is in cells a second, and Width in cells.
	Speed float64 `toml:"speed,required" range:"1,64"`
	Width float64 `toml:"width" range:"0.5,8"`
	// Look is passed on to clients.
	Look string `toml:"look"`
}

// Buff is what a skill does to those that it affects for a time. It has none if Lasts is 0.
type Buff struct {
	Modifiers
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
	// These add to those, as the formulas of a [Skill] do.
	HealsPlus string `toml:"heals_plus"`
	HurtsPlus string `toml:"hurts_plus"`
	Bonus     formula.Formula
}

// SetDefaults makes a skill that does nothing.
func (s *Skill) SetDefaults() {
	*s = Skill{
		Level: 1, Cooldown: time.Second, Affects: "enemies", LineOfSight: true,
		Projectile: Projectile{Width: 1}, Buff: Buff{Speed: 1, DamageTaken: 1},
	}
}

// Friendly reports whether it affects friends.
func (s *Skill) Friendly() bool { return s.Affects == "friends" }

// Flies reports whether it is a projectile.
func (s *Skill) Flies() bool { return s.Projectile.Speed > 0 }

// Immediate reports whether it heals or hurts as it lands.
func (s *Skill) Immediate() bool { return s.MaxDamage+s.Heals > 0 || s.Bonus != nil }

// Pulses reports whether it heals or hurts each second.
func (b *Buff) Pulses() bool { return b.Heals+b.Hurts > 0 || b.Bonus != nil }

// Message returns s as clients are told it.
func (s *Skill) Message(w *World) *proto.Skill {
	m := &proto.Skill{
		Kind: s.Kind, Name: s.Name, Description: s.Description, Level: uint32(s.Level), Cost: uint32(s.Cost),
		Requires: s.Requires.Describe(w), CooldownMs: uint32(s.Cooldown.Milliseconds()),
		CastMs: uint32(s.CastTime.Milliseconds()), LastsMs: uint32(s.Buff.Lasts.Milliseconds()),
		Range: uint32(s.Range * proto.UnitsPerCell), Radius: uint32(s.Radius * proto.UnitsPerCell),
		ProjectileSpeed: uint32(s.Projectile.Speed * proto.UnitsPerCell),
		Friendly:        s.Friendly(), Heals: s.Friendly() && (s.Immediate() || s.Buff.Pulses()),
	}
	for _, share := range s.Uses {
		m.Uses = append(m.Uses, &proto.Goods{Item: share.Item, Count: int64(share.Count)})
	}
	return m
}

// Skill returns the skill of a kind, or nil.
func (w *World) Skill(kind string) *Skill {
	for _, s := range w.Skills {
		if s.Kind == kind {
			return s
		}
	}
	return nil
}
