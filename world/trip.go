package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// crossWarps fires the warp that a character has just stepped into. One that it
// was already in, as after arriving on it, does not fire.
func (z *Zone) crossWarps(e *entity) {
	grid := z.area.Grid
	left := e.warp
	if e.warp = grid.WarpAt(e.position.Cell()); e.warp == nav.NoWarp || e.warp == left {
		return
	}
	if len(e.path) > 0 && grid.WarpAt(e.path[0]) != e.warp {
		return // a diagonal step clips the corner of a warp that the path goes around
	}
	if to := grid.Warps()[e.warp].To; to.Map == z.area.Index {
		z.put(e, Centre(to.Cell))
	} else {
		z.setOut(e, z.tripTo(to, ToCell, 0))
	}
}

func (z *Zone) teleport(e *entity, c *Command) refusal {
	to, refused := z.placeOf(c)
	if refused != accepted {
		return refused
	}
	return z.setOut(e, z.tripTo(to, ToCell, c.Seq))
}

func (z *Zone) changeShard(e *entity, c *Command) refusal {
	trip := Trip{Purpose: ToShard, Seq: c.Seq, Map: z.area.Name, Shard: c.Shard, Cooldown: c.Action == ChangeShard}
	switch {
	case trip.Cooldown && e.fighting():
		return refusal{proto.Reason_IN_COMBAT, e.timers[calmTimer].at - z.now}
	case trip.Cooldown && z.now < e.player.NextShardChange:
		return z.waitUntil(e.player.NextShardChange)
	}
	return z.setOut(e, trip)
}

func (z *Zone) evict(e *entity, order Evict) {
	switch {
	case e.fighting() && !order.Now:
	case order.Closing:
		z.setOut(e, Trip{Purpose: Evicted, Map: z.area.Name})
	case e.alive(): // the others belong with their corpses
		z.setOut(e, Trip{Purpose: Evened, Map: z.area.Name})
	}
}

func (z *Zone) tripTo(to nav.Place, purpose Purpose, seq uint32) Trip {
	return Trip{Purpose: purpose, Seq: seq, Map: z.world.Maps[to.Map].Name, Cell: to.Cell}
}

// setOut asks for the seat that a trip needs. A character has one trip at a time.
func (z *Zone) setOut(e *entity, trip Trip) refusal {
	if e.player.trip != nil {
		return refuse(proto.Reason_IN_TRANSIT)
	}
	if trip.Afterlife = !e.alive(); trip.Afterlife && trip.Map == e.player.Death.Map {
		trip.Shard = e.player.Death.Shard
	}
	z.halt(e)
	trip = trip.In(z.world)
	e.player.trip = &trip
	z.report(e.player.ID, SeatWanted{trip})
	return accepted
}

// stay ends a trip before it began, and tells the client why.
func (z *Zone) stay(e *entity, reason proto.Reason) {
	if trip := e.player.trip; trip.Purpose != Evened {
		z.fail(e, trip.Seq, reason)
	}
	e.player.trip = nil
	z.planAfterlife(e, z.now)
}
