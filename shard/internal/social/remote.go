package social

import (
	"iter"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// In a realm of several nodes each has a service, which sends lists of members to that node's own clients. It has
// that node's characters, and those of other nodes that they have to do with. Only the coordinator's service changes
// groups and keeps invitations.

// Profile is what other nodes know of a character that is online.
type Profile struct {
	ID   world.CharacterID
	Name string
	Location
	Vitals zoneio.Vitals
	// Contacts has only those that it ignores.
	Contacts []world.Contact `json:",omitempty"`
	Stay     uint64
}

// Profile returns the profile of a character that is online.
func (s *Service) Profile(id world.CharacterID) Profile {
	p := s.people.byID[id]
	profile := Profile{ID: id, Name: p.name, Location: p.Location, Vitals: p.vitals, Stay: p.stay}
	for _, c := range p.contacts {
		if c.Ignored {
			profile.Contacts = append(profile.Contacts, c.Contact)
		}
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

// Interests visits the names that some characters see on their lists: those of their parties, whose vitals they
// see too, of their guilds and, if the characters are online, of their friends.
func (s *Service) Interests(ids iter.Seq[world.CharacterID], visit func(name string, vitals bool)) {
	visited := map[*group]bool{nil: true}
	for id := range ids {
		for _, circle := range groupCircles {
			g := s.groups.of(id, circle)
			if visited[g] {
				continue
			}
			visited[g] = true
			for _, m := range g.Members {
				visit(m.Name, circle == proto.Roll_PARTY)
			}
		}
		if p := s.people.byID[id]; p != nil {
			for _, c := range p.contacts {
				if !c.Ignored {
					visit(c.Name, false)
				}
			}
		}
	}
}

// Invitee returns the name that a petition invites, or "".
func Invitee(m zoneio.Petitioned) string {
	if m.Verb == proto.Petition_ADD {
		return m.Name
	}
	return ""
}

// NoteOnline says that a character has been online until now. Its party's expiry counts from the last such time.
func (s *Service) NoteOnline(id world.CharacterID) {
	s.editor.noteOnline(s.groups.of(id, proto.Roll_PARTY))
}

// Lead makes this service the coordinator's, with the groups as they are saved. It has not followed who was online,
// so every party starts afresh, as after a restart.
func (s *Service) Lead(groups []Group) {
	s.Follower = false
	s.Restore(groups)
	for _, g := range s.groups.all {
		g.leaderSeen, g.anyoneSeen = s.Now, s.Now
	}
	s.groups.sweepAt = s.Now.Add(sweepInterval)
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
