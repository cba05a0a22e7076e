// Package travel sends characters to other maps and shards, and through the warps and regions of their own.
package travel

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/space"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Rules is the trips of one zone's characters.
type Rules struct {
	// Stayed comes when a trip has ended before it began.
	Stayed zone.Event[*entity.Entity]

	z *rules.Zone
	// warps has the one that each character stands in.
	warps *entity.Component[int]
}

// New adds travel to a zone.
func New(z *rules.Zone) *Rules {
	r := &Rules{z: z, warps: entity.NewComponent[int](z.Entities)}
	const test = command.WhileAlive | command.ForTests
	command.Handle(z.Commands, r.changeShard, command.WhileAlive)
	command.Handle(z.Commands, r.forceShard, test)
	command.Handle(z.Commands, r.teleport, test)
	command.Handle(z.Commands, r.teleportTo, test)
	zone.HandleCharacterOrder(z.State, r.evict)
	zone.HandleCharacterOrder(z.State, func(e *entity.Entity, o zoneio.Stay) { r.Stay(e, o.Reason) })
	z.Movement.CrossEdge = r.crossEdge
	z.Movement.EnteredCell.Subscribe(r.enterCell)
	z.On.Loading.Subscribe(r.standInWarp)
	z.On.ClientAttached.Subscribe(func(e *entity.Entity) {
		if trip := e.Player.Trip; trip != nil {
			trip.Seq = 0 // it was the former client's
		}
	})
	return r
}

// TripTo returns a trip to a place. seq is the command that asks for it, if one does.
func (r *Rules) TripTo(to nav.Place, purpose zoneio.Purpose, seq uint32) zoneio.Trip {
	return zoneio.Trip{Purpose: purpose, Seq: seq, Map: r.z.World.Maps[to.Map].Name, Cell: to.Cell}
}

// SetOut asks for the seat that a trip needs. A character has one trip at a time.
func (r *Rules) SetOut(e *entity.Entity, trip zoneio.Trip) zone.Refusal {
	p := e.Player
	if p.Trip != nil {
		return zone.Refuse(proto.Reason_IN_TRANSIT)
	}
	trip.Afterlife = !e.Alive()
	if trip.Afterlife && trip.Map == p.Death.Map {
		trip.Shard = p.Death.Shard
	}
	r.z.Movement.Halt(e)
	p.Trip = new(trip.In(r.z.World))
	r.z.Report(p.ID, zoneio.SeatWanted{Trip: *p.Trip})
	return zone.Accepted
}

// Stay ends a trip before it began, and tells the client why.
func (r *Rules) Stay(e *entity.Entity, reason proto.Reason) {
	if trip := e.Player.Trip; trip.Purpose != zoneio.Rebalanced {
		r.z.Views.Fail(e, trip.Seq, reason)
	}
	e.Player.Trip = nil
	r.Stayed.Publish(e)
}

// SendBack takes a displaced character to its former place, if an edit of the world has brought that back.
func (r *Rules) SendBack(e *entity.Entity) {
	if e.Player.Displaced == nil || !e.Alive() {
		return
	}
	c := r.z.Saves.StateOf(e)
	if spot, found := c.FormerPlace(r.z.World); found {
		r.SetOut(e, zoneio.Trip{Purpose: zoneio.Moved, Map: spot.Map, Cell: spot.Position.Cell()})
	}
}

func (r *Rules) changeShard(by command.Request, c *proto.Command_ChangeShard) zone.Refusal {
	z, e := r.z, by.Actor
	switch {
	case e.Fighting():
		return z.RefuseUntil(proto.Reason_IN_COMBAT, e.CalmAt)
	case z.Now < e.Player.NextShardChange:
		return z.RefuseUntil(proto.Reason_COOLDOWN, e.Player.NextShardChange)
	}
	return r.SetOut(e, zoneio.Trip{
		Purpose: zoneio.ToShard, Seq: by.Seq, Map: z.Map.Name, Shard: int(c.ChangeShard), Cooldown: true,
	})
}

func (r *Rules) forceShard(by command.Request, c *proto.Command_ForceShard) zone.Refusal {
	trip := zoneio.Trip{Purpose: zoneio.ToShard, Seq: by.Seq, Map: r.z.Map.Name, Shard: int(c.ForceShard)}
	return r.SetOut(by.Actor, trip)
}

func (r *Rules) teleport(by command.Request, c *proto.Command_Teleport) zone.Refusal {
	to, refused := space.FindPlace(r.z.World, c.Teleport)
	if refused != zone.Accepted {
		return refused
	}
	return r.SetOut(by.Actor, r.TripTo(to, zoneio.ToCell, by.Seq))
}

func (r *Rules) teleportTo(by command.Request, c *proto.Command_TeleportTo) zone.Refusal {
	return r.SetOut(by.Actor, zoneio.Trip{Purpose: zoneio.ToCharacter, Seq: by.Seq, Name: c.TeleportTo})
}

func (r *Rules) evict(e *entity.Entity, order zoneio.Evict) {
	switch {
	case e.Fighting() && !order.Now:
	case order.Closing:
		r.SetOut(e, zoneio.Trip{Purpose: zoneio.Evicted, Map: r.z.Map.Name})
	case e.Alive(): // the others belong with their corpses
		r.SetOut(e, zoneio.Trip{Purpose: zoneio.Rebalanced, Map: r.z.Map.Name})
	}
}
