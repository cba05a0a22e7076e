package world

import (
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// kill takes the last of e's health, unless a hook has another fate for it.
func (z *Zone) kill(e *entity, killer string) {
	if e.mob != nil {
		z.setLife(e, Dead)
		z.setHealth(e, 0)
		z.mobDied(e)
		return
	}
	switch z.fateOf(e, killer) {
	case Spare:
		z.setHealth(e, 1)
		z.note(e, Incident{Metric: DeathCancelled, Detail: killer})
		return
	case Haunt:
		d := z.recordDeath(e)
		d.Prevented, d.ReviveAt = true, z.now.Add(z.config.Death.FakeRun)
		z.setLife(e, Released)
		z.setHealth(e, 1)
		z.note(e, Incident{Metric: CorpsePrevented, Detail: killer})
	default:
		z.recordDeath(e)
		z.setLife(e, Dead)
		z.setHealth(e, 0)
		z.note(e, Incident{Metric: Died, Detail: killer})
	}
	z.setDeadline(e)
	z.planAfterlife(e, z.now)
}

func (z *Zone) recordDeath(e *entity) *Death {
	rules, d := &z.world.Death, &e.player.Death
	repeats := 0
	if d.Number > 0 && z.now < d.ReviveAt.Add(rules.RepeatWindow) {
		repeats = d.Repeats + 1
	}
	*d = Death{Number: d.Number + 1, Repeats: repeats, At: z.now, ReviveAt: z.now.Add(rules.Wait(repeats))}
	z.recordPlace(e)
	return d
}

func (z *Zone) recordPlace(e *entity) {
	d := &e.player.Death
	d.Map, d.Shard, d.Position, d.Origin = z.area.Name, z.config.Shard, e.position, z.area.Origin
}

// deathPlace returns where e died, unless the world no longer has that place.
func (z *Zone) deathPlace(e *entity) (place nav.Place, ok bool) {
	d := &e.player.Death
	if m := z.world.Map(d.Map); m != nil && m.Grid.Free(d.Position.Cell()) {
		return nav.Place{Map: m.Index, Cell: d.Position.Cell()}, true
	}
	return z.world.Start, false
}

// graveyard returns the nearest from which e can walk back, or else the world's start.
func (z *Zone) graveyard(e *entity) (place nav.Place, walk int, ok bool) {
	if place, ok = z.deathPlace(e); !ok {
		return place, 0, false
	}
	return z.world.Graveyard(place)
}

// hasCorpseRun reports whether e's way back is to run there as a ghost.
func (z *Zone) hasCorpseRun(e *entity) bool {
	_, _, ok := z.graveyard(e)
	return ok && (e.life != Dead || !z.world.Death.Restarts())
}

// release sends e to a graveyard: as a ghost if it has a corpse run, and
// otherwise to come back to life.
func (z *Zone) release(e *entity, seq uint32) refusal {
	graveyard, _, _ := z.graveyard(e)
	if !e.player.Death.Prevented && !z.hasCorpseRun(e) {
		if at := z.earliest(e, proto.Revival_IN_TOWN); z.now < at {
			return z.waitUntil(at)
		}
		return z.bringBack(e, graveyard, proto.Revival_IN_TOWN, seq)
	}
	if e.life == Dead {
		z.leaveCorpse(e)
	}
	return z.setOut(e, z.tripTo(graveyard, ToGraveyard, seq))
}

func (z *Zone) leaveCorpse(e *entity) {
	p := e.player
	p.Death.CorpseUntil = z.now.Add(z.config.Death.CorpseExpiry)
	z.setLife(e, Released)
	z.setDeadline(e)
	z.lay(p.Corpse(), true, "released")
	z.report(p.ID, CorpseLaid{})
}

// releaseAtLogout leaves a corpse, but never revives. The ghost goes to its
// graveyard at the next login.
func (z *Zone) releaseAtLogout(e *entity) {
	if e.life == Dead && z.hasCorpseRun(e) {
		z.leaveCorpse(e)
	}
}

// smite kills the bot with a name, or all whose names start with what precedes a '*'.
func (z *Zone) smite(name string) refusal {
	prefix, many := strings.CutSuffix(name, "*")
	outcome := refuse(proto.Reason_TARGET_GONE)
	for _, id := range z.viewers {
		if e := z.entities.get(id); e.player.Bot && e.alive() && (e.name == name || many && strings.HasPrefix(e.name, prefix)) {
			z.kill(e, "")
			outcome = accepted
		}
	}
	return outcome
}

// deathNotice returns what e's client is told while e is not alive.
func (z *Zone) deathNotice(e *entity) *proto.Death {
	rules, d := &z.world.Death, &e.player.Death
	place, _ := z.deathPlace(e)
	notice := &proto.Death{
		Number: uint32(d.Number), Time: uint64(d.At), Place: z.world.Named(place), Shard: uint32(d.Shard),
		Prevented: d.Prevented, ReviveTime: uint64(d.ReviveAt), CorpseTime: uint64(d.CorpseUntil), Radius: uint32(units(rules.Radius)),
	}
	if e.life == Dead {
		notice.ReleaseTime = uint64(d.At.Add(rules.ReleaseAfter))
	}
	if e.life == Dead && rules.Restarts() {
		notice.ReviveTime, notice.TownTime = uint64(z.earliest(e, proto.Revival_HERE)), uint64(z.earliest(e, proto.Revival_IN_TOWN))
	}
	if d.CorpseUntil != 0 {
		notice.Corpse = uint64(corpseID(e.player.ID, uint32(d.Number)))
	}
	if at, _, ok := z.graveyard(e); ok {
		notice.Graveyard = z.world.Named(at)
	}
	return notice
}
