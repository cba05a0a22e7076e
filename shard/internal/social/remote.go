package social

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// In a realm of several nodes each has a service with every character in it, which sends lists of members to
// that node's own clients. Only the coordinator's service changes groups and keeps invitations.

// Profile is what other nodes know of a character that is online.
type Profile struct {
	ID   world.CharacterID
	Name string
	Location
	Vitals   zoneio.Vitals
	Contacts []world.Contact `json:",omitempty"`
	Stay     uint64
}

// Profile returns the profile of a character that is online.
func (s *Service) Profile(id world.CharacterID) Profile {
	p := s.people.byID[id]
	profile := Profile{ID: id, Name: p.name, Location: p.Location, Vitals: p.vitals, Stay: p.stay}
	for _, c := range p.contacts {
		profile.Contacts = append(profile.Contacts, c.Contact)
	}
	return profile
}

// SetRemote records the state of a character that is on another node.
func (s *Service) SetRemote(of Profile) {
	p := s.place(of.ID, of.Name, of.Contacts, of.Location)
	s.SetVitals(p.id, of.Vitals)
	if p.stay != of.Stay {
		p.stay = of.Stay
		s.inviter.showInvitations(p)
	}
}

// Find returns the online character with a name, or 0.
func (s *Service) Find(name string) world.CharacterID {
	if p := s.people.byKey[saved.NameKey(name)]; p != nil {
		return p.id
	}
	return 0
}

// Groups returns every party and guild.
func (s *Service) Groups() (all []Group) {
	for _, g := range inOrder(s.groups.all) {
		all = append(all, g.Group)
	}
	return all
}

// SyncGroups gives a follower the current state of some groups. If whole is true, all other groups have ended.
func (s *Service) SyncGroups(groups []Group, whole bool) {
	listed := map[int64]bool{}
	for _, g := range groups {
		listed[g.ID] = true
		// The last test finds a member who left and came back while updates were lost.
		old := s.groups.all[g.ID]
		if old == nil || !slices.Equal(old.Members, g.Members) || len(s.groups.shownTo(g)) < len(g.Members) {
			s.editor.change(g)
		}
	}
	if !whole {
		return
	}
	for _, g := range inOrder(s.groups.all) {
		if !listed[g.ID] {
			s.editor.change(Group{ID: g.ID, Circle: g.Circle, Name: g.Name})
		}
	}
}

// RejectUnreachable rebuffs a petition that cannot reach the coordinator.
func (s *Service) RejectUnreachable(id world.CharacterID, m zoneio.Petitioned) {
	s.outbox.rebuff(s.people.byID[id], m.Seq,
		rebuffFor(proto.Reason_NODE_UNREACHABLE, "Parties and guilds cannot change just now. Try again in a moment."))
}
