package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
)

// Order is what the roster tells a zone to do with a character.
type Order interface{ order() }

type (
	// Admit brings a character in. The zone reports [Settled] or [Returned].
	Admit struct {
		Handoff Handoff
		// ViewRate is the most that its client wants, or 0.
		ViewRate Rate
		Party    PartyID
	}
	// Depart grants the seat that a [SeatWanted] asked for. The zone reports
	// [Departed], or [Settled] if the character can no longer go.
	Depart struct{}
	// Stay refuses the seat that a [SeatWanted] asked for.
	Stay struct{ Reason proto.Reason }
	// Evict has a character ask for a seat in another shard of the map, because
	// this one is Closing or too full. One in a fight stays, unless it must go Now.
	Evict struct{ Closing, Now bool }
	// Rejoin gives a character to a new client. The zone reports [Settled].
	Rejoin struct{ ViewRate Rate }
	// Logout takes a character out. The zone reports [LoggedOut], or unless it must
	// go Now, [StillFighting].
	Logout struct{ Now bool }
	// Durable says that a revision of a character is in the database.
	Durable struct{ Revision uint64 }

	// These are about a character's corpse, wherever the character is.

	// Lay puts down a corpse from before a restart, or from a shard that closes.
	Lay struct {
		Corpse  Corpse
		Claimed bool
	}
	// Claim says whether the corpse's ghost is in the world, and so on its way.
	Claim struct{ Claimed bool }
	// Bury says that the corpse no longer counts, if its death is not later than the one with
	// this Number. A later one may have been laid while the order was on its way.
	Bury struct{ Number int }
	// Exhume has the zone give up every corpse, each with [Exhumed].
	Exhume struct{}

	// Configure is for the whole zone.
	Configure struct{ Settings Settings }
	// Reload gives the zone another world, and its map in that. [Keeps] must hold for them.
	Reload struct {
		World *content.World
		Map   *content.Map
	}
)

func (Admit) order()     {}
func (Depart) order()    {}
func (Stay) order()      {}
func (Evict) order()     {}
func (Rejoin) order()    {}
func (Logout) order()    {}
func (Durable) order()   {}
func (Lay) order()       {}
func (Claim) order()     {}
func (Bury) order()      {}
func (Configure) order() {}
func (Reload) order()    {}
func (Exhume) order()    {}

// News is what a zone tells the roster about a character.
type News interface{ news() }

type (
	// SeatWanted asks for a seat. The character waits for [Depart] or [Stay].
	SeatWanted struct{ Trip Trip }
	// Settled says that the character is in the zone, and its order is done.
	Settled struct{}
	// Departed hands over a character that has left the zone.
	Departed struct{ Handoff Handoff }
	// Returned hands back a character that the zone did not admit.
	Returned struct {
		Handoff Handoff
		Reason  proto.Reason
	}
	// StillFighting says that the character cannot log out before a time.
	StillFighting struct{ Until Time }
	// LoggedOut gives the last state of a character that has left the world.
	LoggedOut struct{ Character Character }

	// CorpseLaid says that the character has left a corpse in the zone.
	CorpseLaid struct{}
	// CorpseGone says that the zone has removed the corpse of the character's death with this Number.
	CorpseGone struct{ Number int }
	// Exhumed hands over a corpse, for another shard.
	Exhumed struct{ Corpse Corpse }
	// Revived says that the character is alive again, after the death with this Number.
	Revived struct{ Number int }
)

func (SeatWanted) news()    {}
func (Settled) news()       {}
func (Departed) news()      {}
func (Returned) news()      {}
func (StillFighting) news() {}
func (LoggedOut) news()     {}
func (CorpseLaid) news()    {}
func (CorpseGone) news()    {}
func (Exhumed) news()       {}
func (Revived) news()       {}

func (z *Zone) carryOut(id CharacterID, order Order) {
	switch order := order.(type) {
	case Admit:
		z.admit(order)
	case Lay:
		z.lay(order.Corpse, order.Claimed, "restored")
	case Claim:
		z.claim(id, order.Claimed)
	case Bury:
		z.bury(id, order.Number)
	case Configure:
		z.config.Settings = order.Settings
	case Reload:
		z.reload(order)
	case Exhume:
		z.exhume()
	case HandOver:
		order.carryOut(z)
	case TakeOver:
		order.carryOut(z)
	default:
		if e := z.character(id); e != nil { // or else the order crossed with its departure
			z.carryOutOn(e, order)
		}
	}
}

func (z *Zone) carryOutOn(e *entity, order Order) {
	switch order := order.(type) {
	case Depart:
		z.depart(e)
	case Stay:
		z.stay(e, order.Reason)
	case Evict:
		z.evict(e, order)
	case Operation:
		refusal := z.operate(e, order)
		z.report(e.player.ID, Operated{z.stateOf(e), refusal})
	case Enlist:
		z.enlist(e, order.Party)
	case Rejoin:
		z.rejoin(e, order.ViewRate)
	case Logout:
		z.logOut(e, order.Now)
	case Durable:
		e.player.durable = max(e.player.durable, order.Revision)
		z.changedSelf(e)
	}
}

func (z *Zone) report(id CharacterID, news News) {
	z.out.Reports = append(z.out.Reports, Report{id, news})
}
