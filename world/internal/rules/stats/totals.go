package stats

import (
	"cmp"
	"math"
	"slices"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
)

// Totals is an entity's stats while they are being worked out. It is valid only inside [Rules.Computing].
type Totals struct {
	Entity *entity.Entity

	table  *content.StatTable
	parts  []parts // by stat
	values []float64
}

type parts struct {
	base, plus, times float64
	fixed             bool // the base is its value
}

func (t *Totals) begin(w *content.World, e *entity.Entity) {
	t.Entity, t.table, t.parts = e, &w.Stats, t.parts[:0]
	for _, s := range w.Stats.All {
		t.parts = append(t.parts, parts{base: s.Base, times: 1})
	}
	t.values = slices.Grow(t.values[:0], len(t.parts)+1)[:len(t.parts)+1]
	t.values[len(t.parts)] = float64(e.Level)
	t.parts[content.DamageTaken].base = 1
	if e.Mob != nil {
		t.setBases(&e.Mob.Stats)
		t.cancelFormulas()
		t.each(e.Mob.Bases, func(p *parts, amount float64) { p.base = amount })
		return
	}
	player, gained := &w.Player, e.Level-1
	for id, s := range w.Stats.All {
		t.parts[id].base += float64(s.PerLevel * float64(gained)) // the conversion keeps CPUs from fusing them
	}
	t.setBases(&player.Stats)
	t.parts[content.Health].base += float64(gained * player.HealthPerLevel)
	t.parts[content.Damage].base = float64(gained * player.DamagePerLevel)
	t.parts[content.Mana].base = float64(player.Mana + gained*player.ManaPerLevel)
	t.parts[content.ManaRegen].base = player.ManaRegen
}

func (t *Totals) setBases(s *content.Stats) {
	p := t.parts
	p[content.Health].base, p[content.Regen].base = float64(s.Health), float64(s.Regen)
	p[content.MinDamage].base, p[content.MaxDamage].base = float64(s.MinDamage), float64(s.MaxDamage)
	p[content.Cooldown].base, p[content.Reach].base, p[content.Speed].base = s.Cooldown.Seconds(), s.Reach, s.Speed
}

// cancelFormulas takes from each built-in stat what its formulas give while all stats are at their bases. So a mob is
// just what its table says, until something changes a stat.
func (t *Totals) cancelFormulas() {
	for _, id := range t.table.Order {
		s, p := t.table.All[id], &t.parts[id]
		if id.BuiltIn() && s.Addend != nil {
			p.plus = -s.Addend(t.values)
		}
		if id.BuiltIn() && s.Factor != nil {
			p.times = 1 / cmp.Or(s.Factor(t.values), 1)
		}
		t.values[id] = t.valueOf(s, *p)
	}
}

// each passes over a stat that the world no longer has. The order does not matter, as each amount is another stat's.
func (t *Totals) each(amounts map[string]float64, apply func(*parts, float64)) {
	for kind, amount := range amounts {
		if id, found := t.table.Find(kind); found {
			apply(&t.parts[id], amount)
		}
	}
}

// Add adds to a stat.
func (t *Totals) Add(id content.StatID, amount float64) { t.parts[id].plus += amount }

// Multiply multiplies a stat, after all that is added to it.
func (t *Totals) Multiply(id content.StatID, factor float64) { t.parts[id].times *= factor }

// Raise makes the base of a stat at least so much.
func (t *Totals) Raise(id content.StatID, least float64) {
	t.parts[id].base = max(t.parts[id].base, least)
}

// Fix gives a stat a value that nothing modifies.
func (t *Totals) Fix(id content.StatID, value float64) {
	t.parts[id].base, t.parts[id].fixed = value, true
}

// AddEach adds some amounts, by the kinds of their stats, so many times.
func (t *Totals) AddEach(amounts map[string]float64, times int) {
	t.each(amounts, func(p *parts, amount float64) { p.plus += float64(amount * float64(times)) })
}

// Apply adds and multiplies as modifiers say.
func (t *Totals) Apply(m content.Modifiers) {
	t.AddEach(m.Plus, 1)
	t.each(m.Times, func(p *parts, factor float64) { p.times *= factor })
}

// finish returns the values, and then the level. They last until the next begin.
func (t *Totals) finish() []float64 {
	for _, id := range t.table.Order {
		t.values[id] = t.valueOf(t.table.All[id], t.parts[id])
	}
	return t.values
}

func (t *Totals) valueOf(s *content.Stat, p parts) float64 {
	if p.fixed {
		return p.base
	}
	if s.Addend != nil {
		p.plus += s.Addend(t.values)
	}
	if s.Factor != nil {
		p.times *= s.Factor(t.values)
	}
	value := (p.base + p.plus) * p.times
	if math.IsNaN(value) { // something has overflowed
		value = 0
	}
	// Without the rounding, 100 times 1.15 would be a little under 115, and so 114 health.
	value = math.Round(min(max(value, s.Min), s.Max)*1e6) / 1e6
	if s.Whole {
		return math.Floor(value)
	}
	return value
}
