package social

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// In a realm of several nodes each has a society with everyone in it, and writes the rolls of
// its own clients. Only the steward's changes groups and keeps invitations.

// Profile is what other nodes know of a character that is online.
type Profile struct {
	ID   world.CharacterID
	Name string
	Location
	Vitals   zoneio.Vitals
	Contacts []world.Contact `json:",omitempty"`
	Stay     uint64
}

// Profile returns that of a character that is online.
func (s *Service) Profile(id world.CharacterID) Profile {
	p := s.people[id]
	profile := Profile{ID: id, Name: p.name, Location: p.Location, Vitals: p.vitals, Stay: p.stay}
	for _, c := range p.contacts {
		profile.Contacts = append(profile.Contacts, c.Contact)
	}
	return profile
}

// SetRemote takes another node's word on one of its characters.
func (s *Service) SetRemote(of Profile) {
	p := s.place(of.ID, of.Name, of.Contacts, of.Location)
	if s.SetVitals(p.id, of.Vitals); p.stay != of.Stay {
		p.stay = of.Stay
		s.showInvitations(p)
	}
}

// Find returns whoever is online with a name, or 0.
func (s *Service) Find(name string) world.CharacterID {
	if p := s.byKey[saved.NameKey(name)]; p != nil {
		return p.id
	}
	return 0
}

// Groups returns every party and guild.
func (s *Service) Groups() (all []Group) {
	for _, g := range inOrder(s.groups) {
		all = append(all, g.Group)
	}
	return all
}

// SyncGroups gives a follower some groups as they now are, or if whole, all that there are.
func (s *Service) SyncGroups(groups []Group, whole bool) {
	listed := map[int64]bool{}
	for _, g := range groups {
		listed[g.ID] = true
		// The last is for one who has left and come back, if the word of that was lost.
		if old := s.groups[g.ID]; old == nil || !slices.Equal(old.Members, g.Members) || len(s.following(g)) < len(g.Members) {
			s.change(g)
		}
	}
	if !whole {
		return
	}
	for _, g := range inOrder(s.groups) {
		if !listed[g.ID] {
			s.change(Group{ID: g.ID, Circle: g.Circle, Name: g.Name})
		}
	}
}

// RejectUnreachable rebuffs a petition that cannot reach the steward.
func (s *Service) RejectUnreachable(id world.CharacterID, m zoneio.Petitioned) {
	s.rebuff(s.people[id], m.Seq, no(proto.Reason_NODE_UNREACHABLE, "Parties and guilds cannot change just now. Try again in a moment."))
}
