// Package skills is learning and casting, with their mana and cooldowns, and the quickbar.
package skills

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/activity"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/effects"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/projectiles"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/rules/traits"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// Rules is the skills in one zone.
type Rules struct {
	z           *rules.Zone
	stats       *stats.Rules
	combat      *combat.Rules
	activity    *activity.Rules
	items       *items.Rules
	effects     *effects.Rules
	projectiles *projectiles.Rules

	casters           *entity.Component[caster]
	skillbook, vigour view.Section
}

// caster is the state of a character, or of a mob that has cast something.
type caster struct {
	// castEnds is the end of its latest cast that took time.
	castEnds clock.Time
	// cooldowns is a mob's. Those of a character are in its save.
	cooldowns []saved.Spell

	// These are what a character's stats last came to, in that world. It is nil until the character has loaded.
	world  *content.World
	pool   pool
	locked lockedSkills
}

// New adds skills to a zone.
func New(
	z *rules.Zone, stats *stats.Rules, combat *combat.Rules, activity *activity.Rules, traits *traits.Rules,
	items *items.Rules, effects *effects.Rules,
) *Rules {
	r := &Rules{
		z: z, stats: stats, combat: combat, activity: activity, items: items, effects: effects,
		projectiles: projectiles.New(z), casters: entity.NewComponent[caster](z.Entities),
	}
	r.skillbook, r.vigour = z.Views.NewSection(r.writeSkillbook), z.Views.NewSection(r.writeVigour)
	command.Handle(z.Commands, r.handleCast, command.WhileAlive)
	command.Handle(z.Commands, r.assign, command.Always|command.NoHandlers)
	stats.Changed.Subscribe(r.followStats)
	traits.ClassChanged.Subscribe(r.followClass)
	effects.Changed.Subscribe(func(e *entity.Entity) {
		if e.Player != nil {
			r.vigour.Flush(e)
		}
	})
	z.On.Loading.Subscribe(r.load)
	z.On.ClientAttached.Subscribe(r.resend)
	z.On.EntityReloaded.Subscribe(r.reload)
	return r
}

// load notes a character's stats once they are whole, and has no wait last longer than the world can now make it.
func (r *Rules) load(e *entity.Entity) {
	c := r.casters.Of(e)
	c.world, c.pool, c.locked = r.z.World, r.poolOf(e), r.lockedOf(e)
	e.Player.ManaFullAt = min(e.Player.ManaFullAt, r.z.Now+c.pool.timeToRegain(float64(c.pool.most)))
	r.shortenCooldowns(e)
}

func (r *Rules) reload(reload zone.EntityReload) {
	e := reload.Entity
	if e.Player != nil {
		r.load(e)
		r.resend(e)
		if len(reload.From.Skills) > 0 {
			r.skillbook.Resend(e) // even an empty one
		}
	} else if c := r.casters.Find(e.Body); c != nil && !e.Gone {
		c.cooldowns = saved.RenamedSpells(r.z.World, c.cooldowns, reload.From.Edition())
		r.shortenCooldowns(e)
	}
}

// followStats has a character's mana and skillbook follow a change of its stats.
func (r *Rules) followStats(e *entity.Entity) {
	c := r.casters.Find(e.Body)
	if c == nil || c.world != r.z.World {
		return
	}
	r.followPool(e, c)
	if locked := r.lockedOf(e); locked != c.locked {
		c.locked = locked
		r.skillbook.Flush(e)
	}
}
