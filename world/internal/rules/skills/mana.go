package skills

import (
	"math"
	"slices"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
)

// Mana is kept as the time at which it will be full, so it needs no timer.

// pool is how much mana a character can have, and how much comes back in a second.
type pool struct {
	most  int
	regen float64
	// These are what the character was then.
	level   int
	classes []string
}

func (r *Rules) poolOf(e *entity.Entity) pool {
	regen := r.stats.Value(e, content.ManaRegen)
	return pool{int(r.stats.Value(e, content.Mana)), regen, e.Level, e.Player.Classes}
}

func (p pool) timeToRegain(mana float64) clock.Time { return clock.Time(mana * 1000 / p.regen) }

func (r *Rules) missing(e *entity.Entity, p pool) float64 {
	return float64(max(e.Player.ManaFullAt-r.z.Now, 0)) * p.regen / 1000
}

func (r *Rules) setMissing(e *entity.Entity, p pool, missing float64) {
	e.Player.ManaFullAt = r.z.Now + p.timeToRegain(min(max(missing, 0), float64(p.most)))
	r.vigourChanged(e)
}

// Mana returns what a character has now.
func (r *Rules) Mana(e *entity.Entity) int {
	p := r.poolOf(e)
	return max(p.most-int(math.Ceil(r.missing(e, p))), 0)
}

// AddMana gives a character mana, or takes some, as far as it goes.
func (r *Rules) AddMana(e *entity.Entity, amount int) {
	p := r.poolOf(e)
	r.setMissing(e, p, r.missing(e, p)-float64(amount))
}

// followPool keeps a character's mana as it is when its pool changes. What a level or a class adds comes filled.
// What gear or a buff adds does not, or taking it off and on again would make mana.
func (r *Rules) followPool(e *entity.Entity, c *caster) {
	was, is := c.pool, r.poolOf(e)
	c.pool = is
	if is.most == was.most && is.regen == was.regen {
		return
	}
	missing := r.missing(e, was)
	if is.level == was.level && slices.Equal(is.classes, was.classes) {
		missing += float64(is.most - was.most)
	}
	r.setMissing(e, is, missing)
}
