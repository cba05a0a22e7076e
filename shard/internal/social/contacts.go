package social

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
)

// contact is a copy of a friend or an ignored name. The character's zone owns the list.
type contact struct {
	world.Contact
	key string
}

func (p *person) ignores(key string) bool {
	return slices.ContainsFunc(p.contacts, func(c contact) bool { return c.Ignored && c.key == key })
}

// WithoutIgnorers returns a message without the recipients who ignore its speaker. The speaker's node may
// not have known of them.
func (s *Service) WithoutIgnorers(m Message) Message {
	key := saved.NameKey(m.From)
	m.To = slices.DeleteFunc(slices.Clone(m.To), func(id world.CharacterID) bool {
		p := s.people.byID[id]
		return p != nil && p.ignores(key)
	})
	return m
}

// SetContacts records a character's friends and ignored names, after its zone has changed them.
func (s *Service) SetContacts(id world.CharacterID, all []world.Contact) {
	p := s.people.byID[id]
	s.people.setContacts(p, all)
	s.showContacts(p)
}

func (s *Service) showContacts(p *person) {
	friends := &proto.Roll{Circle: proto.Roll_FRIENDS, Afresh: true}
	ignored := &proto.Roll{Circle: proto.Roll_IGNORED, Afresh: true}
	for _, c := range p.contacts {
		if c.Ignored {
			ignored.Members = append(ignored.Members, &proto.Member{Key: c.key, Name: c.Name})
		} else {
			friends.Members = append(friends.Members, s.people.entry(proto.Roll_FRIENDS, c.Name, proto.Member_ORDINARY))
		}
	}
	s.outbox.sendRoll(friends, p)
	s.outbox.sendRoll(ignored, p)
}
