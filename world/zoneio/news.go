package zoneio

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/saved"
)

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
	StillFighting struct{ Until clock.Time }
	// LoggedOut gives the last state of a character that has left the world.
	LoggedOut struct{ Character saved.Character }

	// CorpsePlaced says that the character has left a corpse in the zone.
	CorpsePlaced struct{}
	// CorpseGone says that the zone has removed the corpse of the character's death with this Number.
	CorpseGone struct{ Number int }
	// CorpseTaken hands over a corpse, for another shard.
	CorpseTaken struct{ Corpse saved.Corpse }
	// Revived says that the character is alive again, after the death with this Number.
	Revived struct{ Number int }
)

func (SeatWanted) news()    {}
func (Settled) news()       {}
func (Departed) news()      {}
func (Returned) news()      {}
func (StillFighting) news() {}
func (LoggedOut) news()     {}
func (CorpsePlaced) news()  {}
func (CorpseGone) news()    {}
func (CorpseTaken) news()   {}
func (Revived) news()       {}

// Vitals is news of how a character is. It comes at a new level, and in a party at each change.
type Vitals struct {
	Position                 geom.Point
	Health, MaxHealth, Level int
	Dead                     bool
}

// Said is news of a line for those beyond the zone.
type Said struct {
	Seq      uint32
	Channel  proto.Chat_Channel
	To, Text string
}

type (
	// Petitioned passes on a petition about a party or a guild.
	Petitioned struct {
		Seq    uint32
		Circle proto.Roll_Circle
		Verb   proto.Petition_Verb
		Name   string
	}
	// ContactsChanged gives a character's contacts after a change.
	ContactsChanged struct{ Contacts []saved.Contact }
)

// StaffCommanded passes on a line of the staff's, without its '/'.
type StaffCommanded struct{ Line string }

func (Vitals) news()          {}
func (Said) news()            {}
func (Petitioned) news()      {}
func (ContactsChanged) news() {}
func (StaffCommanded) news()  {}
