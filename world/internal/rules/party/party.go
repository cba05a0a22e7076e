// Package party is what a zone knows of parties: which of its characters share one, and so share their kills.
// The roster owns the parties themselves.
package party

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/interest"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/zoneio"
)

// vitalsRate is how often a party is told of a change in a member.
const vitalsRate clock.Rate = 2

// Rules is the parties in one zone.
type Rules struct {
	// Credited comes for each character that has earned a mob's death, and then Earned with all of them.
	Credited zone.Event[Credit]
	Earned   zone.Event[Earnings]

	z        *rules.Zone
	stats    *stats.Rules
	reported *entity.Component[zoneio.Vitals]
	timer    *entity.Timer
}

// Credit is a character, and the kind of mob that it has helped to kill.
type Credit struct {
	Earner *entity.Entity
	Mob    *content.Mob
}

// Earnings is a dead mob, and those who have earned what it leaves. The killer comes first.
type Earnings struct {
	Mob     *entity.Entity
	Earners []*entity.Entity
}

// New adds parties to a zone.
func New(z *rules.Zone, stats *stats.Rules, combat *combat.Rules) *Rules {
	r := &Rules{z: z, stats: stats, reported: entity.NewComponent[zoneio.Vitals](z.Entities)}
	r.timer = entity.NewTimer(z.Entities, r.reportVitals)
	zone.HandleCharacterOrder(z.State, func(e *entity.Entity, o zoneio.SetParty) { r.setParty(e, o.Party) })
	z.On.Arrived.Subscribe(func(a zone.Arrival) { r.setParty(a.Entity, a.Order.Party) })
	stats.LevelGained.Subscribe(r.reportVitals)
	combat.Killed.Subscribe(r.share)
	return r
}

func (r *Rules) setParty(e *entity.Entity, id zoneio.PartyID) {
	r.timer.Cancel(e)
	e.Player.Party, *r.reported.Of(e) = id, zoneio.Vitals{}
	if id != 0 {
		r.reportVitals(e)
	}
}

func (r *Rules) reportVitals(e *entity.Entity) {
	vitals := zoneio.Vitals{
		Position: geom.Centre(e.Position.Cell()), Health: e.Health, MaxHealth: e.Stats.Health, Level: e.Level,
		Dead: !e.Alive(),
	}
	if reported := r.reported.Of(e); vitals != *reported {
		*reported = vitals
		r.z.Report(e.Player.ID, vitals)
	}
	if e.Player.Party != 0 {
		r.timer.Set(e, vitalsRate.Time(vitalsRate.Beat(r.z.Now)+1))
	}
}

// share gives what a mob was worth to its killer, and to those of its party who live and see it fall.
func (r *Rules) share(kill combat.Attack) {
	killer, mob := kill.Attacker, kill.Target
	if killer.Player == nil || mob.Mob == nil {
		return
	}
	earners := []*entity.Entity{killer}
	if killer.Player.Party != 0 {
		for other := range interest.Near(r.z.Grid, mob.Position, r.z.Sight) {
			if other != killer.Body && other.Alive() && other.Entity.InPartyWith(killer) {
				earners = append(earners, r.z.Entities.Of(other))
			}
		}
	}
	for i, e := range earners {
		r.stats.Reward(e, (mob.Mob.Experience+len(earners)-1-i)/len(earners)) // the first get what does not divide
		r.Credited.Publish(Credit{e, mob.Mob})
	}
	r.Earned.Publish(Earnings{mob, earners})
}
