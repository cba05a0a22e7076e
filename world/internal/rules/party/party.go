// Package party is what a zone knows of parties: which of its characters share one, and how they are.
// The roster owns the parties themselves.
package party

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/zoneio"
)

// vitalsRate is how often a party is told of a change in a member.
const vitalsRate clock.Rate = 2

// Rules is the parties in one zone.
type Rules struct {
	z        *rules.Zone
	reported *entity.Component[zoneio.Vitals]
	timer    *entity.Timer
}

// New adds parties to a zone.
func New(z *rules.Zone, stats *stats.Rules) *Rules {
	r := &Rules{z: z, reported: entity.NewComponent[zoneio.Vitals](z.Entities)}
	r.timer = entity.NewTimer(z.Entities, r.reportVitals)
	zone.HandleCharacterOrder(z.State, func(e *entity.Entity, o zoneio.SetParty) { r.setParty(e, o.Party) })
	z.On.Arrived.Subscribe(func(a zone.Arrival) { r.setParty(a.Entity, a.Order.Party) })
	stats.LevelGained.Subscribe(r.reportVitals)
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
