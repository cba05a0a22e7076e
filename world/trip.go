package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// Purpose is why a character goes to a shard, and says where it stands there.
type Purpose uint8

const (
	// Resume is a login or a return. The character stands where it stood.
	Resume Purpose = iota
	// ToCell is a warp or a teleport.
	ToCell
	// ToCharacter is a teleport to wherever another character is on arrival.
	ToCharacter
	// ToShard is a change of shard that the client asked for.
	ToShard
	// Evicted is a change of shard because the old one is closing.
	Evicted
	// Evened is a change of shard because another is emptier, or has the character's party.
	Evened
	// Moved is an operator's teleport.
	Moved
	// ToGraveyard takes a released character to where its ghost starts.
	ToGraveyard
	// ToLife takes a character to where it comes back to life.
	ToLife
)

// Trip is where a character is going.
type Trip struct {
	Purpose Purpose
	// Seq is the command that began it, if one did.
	Seq  uint32
	Map  string
	Cell nav.Cell
	// Origin is what Tiled calls the cell that Cell counts from, and Edition is the one that named Map.
	Origin  nav.Cell
	Edition int
	// Shard is the number of the shard that is wanted, or 0 for any.
	Shard int
	// Name is whom a ToCharacter trip is to. The roster finds that Host.
	Name string
	Host CharacterID
	// Summoned marks a ToCharacter trip that an operator has ordered.
	Summoned bool
	// Cooldown is whether the trip starts the cooldown of a change of shard.
	Cooldown bool
	// Way is how a ToLife trip revives.
	Way proto.Revival
	// Afterlife is whether the character set out dead or as a ghost. Its Shard is
	// then set on the way to the map where it died.
	Afterlife bool
}

// Forced reports whether the trip gets a seat even where all shards are full.
func (t Trip) Forced() bool {
	return t.Purpose == Evicted || t.Purpose == Moved || t.Summoned || t.Afterlife
}

// KeepsPlace reports whether the character is to stand where it stood.
func (t Trip) KeepsPlace() bool { return !t.hasCell() && t.Purpose != ToCharacter }

func (t Trip) hasCell() bool {
	return t.Purpose == ToCell || t.Purpose == Moved || t.Purpose == ToGraveyard || t.Purpose == ToLife
}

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
