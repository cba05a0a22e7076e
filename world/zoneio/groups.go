package zoneio

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/saved"
)

// Member is a character in a party or a guild.
type Member struct {
	ID   saved.CharacterID
	Name string
	Rank proto.Member_Rank
}

// MaxMembers is how many members of one group a zone is told of.
const MaxMembers = 200

// Group is what a zone knows of a party or a guild. The zero one stands for none.
type Group struct {
	ID int64
	// Name is empty for a party.
	Name string
	Size int
	// Members has the first [MaxMembers] in order of rank. Zones share it, so it is never changed in place.
	Members []Member
	// Rank is that of the character whose group it is.
	Rank proto.Member_Rank
}

// Groups is the order that says which party and guild a character is in, and who else is. It comes at each change.
type Groups struct{ Party, Guild Group }

func (Groups) order() {}
