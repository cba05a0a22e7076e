package zoneio

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
)

// Order is what the roster tells a zone to do with a character.
type Order interface{ order() }

type (
	// Admit brings a character in. The zone reports [Settled] or [Returned].
	Admit struct {
		Handoff Handoff
		// ViewRate is the most that its client wants, or 0.
		ViewRate clock.Rate
		Party    PartyID
		Groups   Groups
		// MutedUntil is when its account may chat again.
		MutedUntil clock.Time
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
	Rejoin struct{ ViewRate clock.Rate }
	// Logout takes a character out. The zone reports [LoggedOut], or unless it must
	// go Now, [StillFighting].
	Logout struct{ Now bool }
	// Durable says that a revision of a character is in the database.
	Durable struct{ Revision uint64 }

	// These are about a character's corpse, wherever the character is.

	// PlaceCorpse puts down a corpse from before a restart, or from a shard that closes.
	PlaceCorpse struct {
		Corpse  saved.Corpse
		Claimed bool
	}
	// ClaimCorpse says whether the corpse's ghost is in the world, and so on its way.
	ClaimCorpse struct{ Claimed bool }
	// RemoveCorpse says that the corpse no longer counts, if its death is not later than the one with
	// this Number. A later one may have been laid while the order was on its way.
	RemoveCorpse struct{ Number int }
	// TakeCorpses has the zone give up every corpse, each with [CorpseTaken].
	TakeCorpses struct{}

	// Configure is for the whole zone.
	Configure struct{ Settings Settings }
	// Reload gives the zone another world, and its map in that. [Keeps] must hold for them.
	Reload struct {
		World *content.World
		Map   *content.Map
	}
)

func (Admit) order()        {}
func (Depart) order()       {}
func (Stay) order()         {}
func (Evict) order()        {}
func (Rejoin) order()       {}
func (Logout) order()       {}
func (Durable) order()      {}
func (PlaceCorpse) order()  {}
func (ClaimCorpse) order()  {}
func (RemoveCorpse) order() {}
func (Configure) order()    {}
func (Reload) order()       {}
func (TakeCorpses) order()  {}

// PartyID names a party for good. 0 names none.
type PartyID int64

// SetParty is the order that says which party a character is now in.
type SetParty struct{ Party PartyID }

func (SetParty) order() {}

// Degradation is how far a zone has lowered its view rate because its shard or its node is behind. 0 is not at all.
type Degradation uint8

// MaxDegradation is the highest level.
const MaxDegradation Degradation = 4

// Degrade is the order that sets a zone's level. It comes from whoever times the zone's steps.
type Degrade struct{ Level Degradation }

func (Degrade) order() {}

// Orders returns an order of each type, for whoever has to decode one.
func Orders() []Order {
	return []Order{
		Admit{}, Depart{}, Stay{}, Evict{}, Rejoin{}, Logout{}, Durable{}, SetParty{}, Operation{},
		PlaceCorpse{}, ClaimCorpse{}, RemoveCorpse{}, TakeCorpses{}, Configure{}, Reload{}, HandOver{}, TakeOver{},
		Degrade{}, Groups{}, Mute{}, Notice{},
		Share{}, Deliver{}, Hear{},
	}
}

// Verb is the kind of an [Operation].
type Verb uint8

// The verbs, each with the fields of [Operation] that it reads.
const (
	Inspect    Verb = iota
	Move            // Map, Cell
	Kill            // nothing
	Revive          // nothing
	Announce        // Text
	Halt            // nothing
	Summon          // Text (the character to stand beside)
	Give            // Text (an item), Count
	Spawn           // Text (a mob), Count
	KillTarget      // nothing
	Notify          // Text; the roster makes a [Notice] of it, which waits for a link that is down
	Forget          // Text (the keys of the names of deleted characters, with spaces between them)
)

// Operation is the order by which an operator acts on a character. The zone
// reports [Operated].
type Operation struct {
	Verb  Verb
	Map   string
	Cell  nav.Cell
	Text  string
	Count int64
}

// Operated gives a character as it is after an [Operation].
type Operated struct {
	Character saved.Character
	Refusal   proto.Reason
	// Mob is the kind of the mob that a [KillTarget] was aimed at.
	Mob string
}

func (Operation) order() {}
func (Operated) news()   {}
