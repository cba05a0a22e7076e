package world

// The roster owns parties. A zone knows only which of its characters are in the same one.

// vitalsRate is how often a party is told of a change in a member.
const vitalsRate Rate = 2

// membership is a character's side of its party.
type membership struct {
	id    PartyID
	told  Vitals
	timer timer
}

func together(a, b *entity) bool {
	return a.player != nil && b.player != nil && a.player.party.id != 0 && a.player.party.id == b.player.party.id
}

func (z *Zone) enlist(e *entity, id PartyID) {
	m := &e.player.party
	z.timers.cancel(&m.timer)
	if *m = (membership{id: id, timer: timer{kind: vitalsTimer, subject: uint64(e.id)}}); id != 0 {
		z.reportVitals(e)
	}
}

func (z *Zone) reportVitals(e *entity) {
	m := &e.player.party
	if now := (Vitals{Centre(e.position.Cell()), e.health, e.stats.Health, e.level, !e.alive()}); now != m.told {
		m.told = now
		z.report(e.player.ID, now)
	}
	if m.id != 0 {
		z.timers.set(&m.timer, vitalsRate.Time(vitalsRate.Beat(z.now)+1))
	}
}

// share gives what a mob was worth to its killer, and to those of its party who live and
// see it fall.
func (z *Zone) share(mob, killer *entity) {
	earners := []*entity{killer}
	if killer.player.party.id != 0 {
		for other := range z.interest.near(mob.position, z.sight) {
			if other != killer && other.alive() && together(other, killer) {
				earners = append(earners, other)
			}
		}
	}
	kind := mob.mob.kind
	for i, e := range earners {
		z.reward(e, (kind.Experience+len(earners)-1-i)/len(earners)) // the first get what does not divide
		z.creditKill(e, kind)
	}
	z.dropLoot(mob, earners)
}
