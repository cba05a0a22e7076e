// Package handoff brings characters into a zone and takes them out, as the roster orders.
package handoff

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/death"
	"github.com/tickhold/tickhold/world/internal/rules/edits"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/rules/timers"
	"github.com/tickhold/tickhold/world/internal/rules/travel"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

type handoffs struct {
	z      *rules.Zone
	stats  *stats.Rules
	combat *combat.Rules
	travel *travel.Rules
	death  *death.Rules
	edits  *edits.Rules
	timers *timers.Rules
}

// Register adds handoffs to a zone.
func Register(
	z *rules.Zone, stats *stats.Rules, combat *combat.Rules, travel *travel.Rules, death *death.Rules,
	edits *edits.Rules, timers *timers.Rules,
) {
	h := &handoffs{z, stats, combat, travel, death, edits, timers}
	zone.HandleOrder(z.State, h.admit)
	zone.HandleCharacterOrder(z.State, h.rejoin)
	zone.HandleCharacterOrder(z.State, h.depart)
	zone.HandleCharacterOrder(z.State, h.logOut)
	zone.HandleCharacterOrder(z.State, func(e *entity.Entity, o zoneio.Durable) {
		e.Player.Durable = max(e.Player.Durable, o.Revision)
		z.SelfChanged(e)
	})
}

func (h *handoffs) admit(_ saved.CharacterID, order zoneio.Admit) {
	z, c, trip, failure := h.z, order.Handoff.Character, order.Handoff.Trip, order.Handoff.Failure
	switch {
	case trip.HasCell():
		c.Position = geom.Centre(trip.Cell)
	case trip.Purpose == zoneio.ToCharacter:
		host := z.Character(trip.Host)
		if host == nil {
			z.Report(c.ID, zoneio.Returned{Handoff: order.Handoff, Reason: proto.Reason_TARGET_GONE})
			return
		}
		c.Position = host.Position
	}
	if trip.Cooldown {
		c.NextShardChange = z.Now.Add(z.Settings.ShardCooldown)
	}
	z.Start()
	e, edits := h.load(c)
	e.Player.Durable = order.Handoff.Durable
	h.attach(e, order.ViewRate)
	z.On.Arrived.Publish(zone.Arrival{Entity: e, Order: &order})
	if failure != proto.Reason_NONE {
		z.Views.Fail(e, trip.Seq, failure)
	}
	if trip.Purpose == zoneio.Resume {
		h.timers.Enter(e, "resume", order.Handoff.Timers)
	} else {
		h.timers.Enter(e, "trip", order.Handoff.Timers)
	}
	h.edits.Announce(e, edits)
	h.travel.ArriveInRegions(e)
	if failure == proto.Reason_NONE { // or it may just have been turned away from there
		h.travel.SendBack(e)
	}
}

// load makes an entity of a character.
func (h *handoffs) load(c saved.Character) (*entity.Entity, saved.Edits) {
	if h.z.Character(c.ID) != nil {
		panic("a character was admitted to a zone that already has it")
	}
	e := h.z.Add(&entity.Entity{
		Player: &entity.Player{Character: c}, Name: c.Name, Level: c.Level, Facing: c.Facing, NextBlow: c.NextBlow,
	}, c.Position)
	e.Life = c.Life
	if c.Bot {
		e.Kind = proto.Kind_BOT
	}
	edits := h.edits.Follow(e)
	h.z.On.Loading.Publish(e)
	if c.Revision == 0 && c.Health == h.z.World.Player.Health { // it is new, and its stats may give it more
		c.Health = e.Stats.Health
	}
	h.stats.SetHealth(e, c.Health)
	if c.CalmAt > h.z.Now {
		h.combat.FightUntil(e, c.CalmAt)
	}
	return e, edits
}

// attach gives a character a client that knows nothing yet, and tells the roster that its order is done.
func (h *handoffs) attach(e *entity.Entity, views clock.Rate) {
	h.z.Saves.ThisStep(e)
	h.z.Views.Attach(e, views)
	h.z.Report(e.Player.ID, zoneio.Settled{})
}

// detach ends all that a character's client was doing.
func (h *handoffs) detach(e *entity.Entity) {
	h.z.Commands.RefuseQueued(e)
	h.z.On.Interrupted.Publish(e)
}

// rejoin gives a character to a new client, whose commands count from 1 again.
func (h *handoffs) rejoin(e *entity.Entity, order zoneio.Rejoin) {
	h.detach(e)
	e.Player.Epoch++
	h.attach(e, order.ViewRate)
	h.timers.Enter(e, "rejoin", nil)
}

// depart uses a granted seat, if the character can still go.
func (h *handoffs) depart(e *entity.Entity, _ zoneio.Depart) {
	z, p := h.z, e.Player
	if !e.Alive() && !p.Trip.Forced() {
		h.travel.Stay(e, proto.Reason_DEAD)
		z.Report(p.ID, zoneio.Settled{})
		return
	}
	dispatch.Consult(z.Handlers, event.Leave{ID: e.ID})
	p.Epoch++
	handoff := zoneio.Handoff{Character: h.takeOut(e), Trip: *p.Trip}
	if p.Trip.Purpose == zoneio.Evicted && !z.Map.Private {
		handoff.Timers = h.timers.TakeAlong(p.ID)
	}
	z.Report(p.ID, zoneio.Departed{Handoff: handoff})
}

// logOut takes a character out of the world, unless it is in a fight and may wait.
func (h *handoffs) logOut(e *entity.Entity, order zoneio.Logout) {
	z := h.z
	if e.Fighting() && !order.Now {
		h.detach(e)
		z.Views.Flush(e) // for the answers that it is owed
		z.Report(e.Player.ID, zoneio.StillFighting{Until: e.CalmAt})
		return
	}
	dispatch.Consult(z.Handlers, event.Leave{ID: e.ID, Logout: true})
	h.death.LogOut(e)
	z.Report(e.Player.ID, zoneio.LoggedOut{Character: h.takeOut(e)})
}

// takeOut removes a character, and returns its last state, which it also saves.
func (h *handoffs) takeOut(e *entity.Entity) saved.Character {
	h.detach(e)
	last := h.z.Saves.Now(e)
	h.z.Remove(e)
	return last
}
