package world

import (
	"github.com/tickhold/tickhold/proto"
)

// depart uses a granted seat, if the character can still go.
func (z *Zone) depart(e *entity) {
	p := e.player
	if !e.alive() && !p.trip.Forced() {
		z.stay(e, proto.Reason_DEAD)
		z.report(p.ID, Settled{})
		return
	}
	z.consultOnLeave(e, false)
	p.Epoch++
	h := Handoff{Character: z.takeOut(e), Trip: *p.trip}
	if h.Trip.Purpose == Evicted && !z.area.Private {
		h.Timers = z.scripts.timers.takeAlong(p.ID)
	}
	z.report(p.ID, Departed{h})
}

// logOut takes a character out of the world, unless it is in a fight and may wait.
func (z *Zone) logOut(e *entity, now bool) {
	if e.fighting() && !now {
		z.commands.refuseAll(z, e)
		z.halt(e)
		z.endTrade(e, proto.Trade_CALLED_OFF)
		z.hurry(e) // for the answers that it is owed
		z.report(e.player.ID, StillFighting{e.timers[calmTimer].at})
		return
	}
	z.consultOnLeave(e, true)
	z.releaseAtLogout(e)
	z.report(e.player.ID, LoggedOut{z.takeOut(e)})
}

// takeOut removes a character, and returns its last state, which it also saves.
func (z *Zone) takeOut(e *entity) Character {
	z.commands.refuseAll(z, e)
	z.halt(e)
	z.endTrade(e, proto.Trade_CALLED_OFF)
	last := z.snapshot(e)
	e.player.known = nil
	z.enlist(e, 0)
	z.hurry(e) // for the answers that it is owed
	z.leave(e)
	delete(z.characters, last.ID)
	z.removeViewer(e)
	return last
}

func (z *Zone) admit(order Admit) {
	h, c := order.Handoff, order.Handoff.Character
	switch {
	case h.Trip.HasCell():
		c.Position = Centre(h.Trip.Cell)
	case h.Trip.Purpose == ToCharacter:
		host := z.character(h.Trip.Host)
		if host == nil {
			z.report(c.ID, Returned{h, proto.Reason_TARGET_GONE})
			return
		}
		c.Position = host.position
	}
	if h.Trip.Cooldown {
		c.NextShardChange = z.now.Add(z.config.ShardCooldown)
	}
	e, edits := z.embody(c)
	e.player.durable = h.Durable
	z.settle(e, order.ViewRate)
	z.enlist(e, order.Party)
	if !e.alive() {
		z.arriveDead(e, h.Trip)
	}
	if h.Failure != proto.Reason_NONE {
		z.fail(e, h.Trip.Seq, h.Failure)
	}
	timers := z.scripts.timers.adopt(z, h.Timers)
	if h.Trip.Purpose == Resume {
		z.notifyEnter(e, "resume", timers)
	} else {
		z.notifyEnter(e, "trip", timers)
	}
	announceEdits(z, e, edits)
	z.crossRegions(e, offMap)
	if h.Failure == proto.Reason_NONE { // or it may just have been turned away from there
		z.sendBack(e)
	}
}

// embody makes an entity of a character.
func (z *Zone) embody(c Character) (*entity, Edits) {
	if !z.populated {
		z.populate()
	}
	e := z.add(&entity{name: c.Name, facing: c.Facing, nextBlow: c.NextBlow, player: &player{Character: c}}, c.Position)
	if e.life = c.Life; c.Bot {
		e.kind = proto.Kind_BOT
	}
	z.characters[c.ID], z.viewers = e.id, append(z.viewers, e.id)
	e.player.setContacts(c.Contacts)
	edits := followEdits(z, e)
	z.setLevel(e, c.Level)
	shortenWaits(z, e)
	for _, spell := range e.player.Buffs {
		z.addBuff(e, spell, 0)
	}
	z.setHealth(e, c.Health)
	if c.CalmAt > z.now {
		z.fightUntil(e, c.CalmAt)
	}
	return e, edits
}

// rejoin gives a character to a new client, whose commands count from 1 again.
func (z *Zone) rejoin(e *entity, views Rate) {
	z.commands.refuseAll(z, e)
	p := e.player
	p.Epoch++
	p.way.seq, p.revival.seq = 0, 0
	if p.trip != nil {
		p.trip.Seq = 0
	}
	z.halt(e)
	z.endTrade(e, proto.Trade_CALLED_OFF)
	z.settle(e, views)
	z.notifyEnter(e, "rejoin", nil)
}

func (z *Zone) settle(e *entity, views Rate) {
	z.save(e)
	z.startView(e, views)
	z.report(e.player.ID, Settled{})
}
