package game

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// MaxMembers is how many members of a [Group] are listed.
const MaxMembers = zoneio.MaxMembers

// memberCost is the work of listing one member.
const memberCost = 20

// Group is a copy of a party or a guild.
type Group struct {
	// ID names it in every shard, for as long as it lasts.
	ID int64
	// Name is empty for a party.
	Name string
	Size int
	// Members has the first [MaxMembers], online or not, with the leader first.
	Members []Member
	// Rank is that of the character that was asked about.
	Rank proto.Member_Rank
}

// Member is a character in a [Group].
type Member struct {
	// ID is 0 unless it is in this shard.
	ID        ID
	Character saved.CharacterID
	Name      string
	Rank      proto.Member_Rank
}

// Party returns a character's party, if it has one.
func (tx *Tx) Party(id ID) (Group, bool) { return tx.copyGroup(tx.groupsOf(id).Party) }

// Guild returns a character's guild, if it has one.
func (tx *Tx) Guild(id ID) (Group, bool) { return tx.copyGroup(tx.groupsOf(id).Guild) }

func (tx *Tx) groupsOf(id ID) zoneio.Groups {
	r := tx.open()
	if e := r.read(id); e != nil {
		return r.features.Chat.Groups(e)
	}
	return zoneio.Groups{}
}

func (tx *Tx) copyGroup(g zoneio.Group) (Group, bool) {
	r := tx.open()
	group := Group{ID: g.ID, Name: g.Name, Size: g.Size, Rank: g.Rank}
	for _, m := range g.Members {
		member := Member{Character: m.ID, Name: m.Name, Rank: m.Rank}
		if e := r.z.Character(m.ID); e != nil {
			member.ID = r.features.Timers.Alias(e.ID)
		}
		group.Members = append(group.Members, member)
	}
	tx.work += memberCost * len(g.Members)
	return group, g.ID != 0
}
