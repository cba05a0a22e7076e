package social

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// flushDelay gathers changes of presence, so that a group hears of many in one message.
const flushDelay world.Time = 100

// presenceChange is a change in a character that has not been sent yet.
type presenceChange struct {
	id   world.CharacterID
	name string
	// notable is whether it concerns guilds and friends, and not only a party.
	notable bool
}

// presenceFeed tells parties, guilds and friends of changes in a character's place, health and level.
type presenceFeed struct {
	*shared

	changed map[world.CharacterID]presenceChange
	flushAt world.Time
}

func (f *presenceFeed) markChanged(p *person, notable bool) {
	watched := notable && (f.groups.of(p.id, proto.Roll_GUILD) != nil || len(f.people.friendOf[p.key]) > 0)
	if watched || f.groups.of(p.id, proto.Roll_PARTY) != nil {
		f.changed[p.id] = presenceChange{p.id, p.name, notable || f.changed[p.id].notable}
		f.flushAt = min(f.flushAt, f.Now+flushDelay)
	}
}

func (f *presenceFeed) flush() {
	changed := map[int64]*group{}
	for _, change := range inOrder(f.changed) {
		if g := f.groups.of(change.id, proto.Roll_PARTY); g != nil {
			changed[g.ID] = g
		}
		if !change.notable {
			continue
		}
		if g := f.groups.of(change.id, proto.Roll_GUILD); g != nil {
			changed[g.ID] = g
		}
		friend := f.people.entry(proto.Roll_FRIENDS, change.name, proto.Member_ORDINARY)
		roll := &proto.Roll{Circle: proto.Roll_FRIENDS, Members: []*proto.Member{friend}}
		f.outbox.sendRoll(roll, f.people.friendOf[friend.Key]...)
	}
	for _, g := range inOrder(changed) {
		f.outbox.sendRoll(f.people.rollOf(g.Circle, slices.DeleteFunc(slices.Clone(g.Members), func(m Member) bool {
			change, ok := f.changed[m.ID]
			return !ok || g.Circle == proto.Roll_GUILD && !change.notable
		})), f.people.online(f.groups.shownTo(g.Group))...)
	}
	clear(f.changed)
	f.flushAt = world.Never
}

// Arrive says that a shard has admitted a character, at a login or after a handoff.
func (s *Service) Arrive(c *world.Character, at Location) {
	if p := s.place(c.ID, c.Name, c.Contacts, at); p.vitals.Level != c.Level {
		s.SetVitals(p.id, zoneio.Vitals{Position: c.Position, Health: c.Health, MaxHealth: c.Health, Level: c.Level})
	}
}

// place records which shard a character is in, and adds it to the directory if need be.
func (s *Service) place(id world.CharacterID, name string, contacts []world.Contact, at Location) *person {
	p := s.people.byID[id]
	if p == nil {
		p = &person{id: id, name: name, key: saved.NameKey(name)}
		s.people.byID[p.id], s.people.byKey[p.key] = p, p
	}
	if !slices.EqualFunc(p.contacts, contacts, func(a contact, b world.Contact) bool { return a.Contact == b }) {
		s.people.setContacts(p, contacts)
	}
	s.presence.markChanged(p, p.Map != at.Map)
	p.Location = at
	return p
}

// SetVitals records a character's position, health and level. It reports whether more than its party see the change.
func (s *Service) SetVitals(id world.CharacterID, v zoneio.Vitals) (notable bool) {
	p := s.people.byID[id]
	notable, p.vitals = p.vitals.Level != v.Level, v
	s.presence.markChanged(p, notable)
	return notable
}

// Leave says that a character is offline.
func (s *Service) Leave(id world.CharacterID) {
	if p := s.people.byID[id]; p != nil {
		s.NoteOnline(id)
		s.presence.markChanged(p, true)
		s.people.setContacts(p, nil)
		delete(s.people.byID, id)
		if s.people.byKey[p.key] == p { // Otherwise it was deleted, and another has taken its name.
			delete(s.people.byKey, p.key)
		}
	}
}
