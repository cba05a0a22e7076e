package social

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
)

// contact is a copy of one that a character has. Its zone owns the list.
type contact struct {
	world.Contact
	key string
}

func (p *person) ignores(key string) bool {
	return slices.ContainsFunc(p.contacts, func(c contact) bool { return c.Ignored && c.key == key })
}

// WithoutIgnorers returns a letter from another node without those who ignore its speaker, which that
// node may not have known.
func (s *Service) WithoutIgnorers(l Message) Message {
	key := saved.NameKey(l.From)
	l.To = slices.DeleteFunc(slices.Clone(l.To), func(id world.CharacterID) bool { return s.people[id] != nil && s.people[id].ignores(key) })
	return l
}

// SetContacts takes a zone's word on a change in a character's contacts.
func (s *Service) SetContacts(id world.CharacterID, all []world.Contact) {
	p := s.people[id]
	s.setContacts(p, all)
	s.showContacts(p)
}

func (s *Service) setContacts(p *person, all []world.Contact) {
	for _, c := range p.contacts {
		if s.fans[c.key] = slices.DeleteFunc(s.fans[c.key], func(fan *person) bool { return fan == p }); len(s.fans[c.key]) == 0 {
			delete(s.fans, c.key)
		}
	}
	p.contacts = nil
	for _, c := range all {
		key := saved.NameKey(c.Name)
		if p.contacts = append(p.contacts, contact{c, key}); !c.Ignored {
			s.fans[key] = append(s.fans[key], p)
		}
	}
}

func (s *Service) showContacts(p *person) {
	friends, ignored := &proto.Roll{Circle: proto.Roll_FRIENDS, Afresh: true}, &proto.Roll{Circle: proto.Roll_IGNORED, Afresh: true}
	for _, c := range p.contacts {
		if c.Ignored {
			ignored.Members = append(ignored.Members, &proto.Member{Key: c.key, Name: c.Name})
		} else {
			friends.Members = append(friends.Members, s.entry(proto.Roll_FRIENDS, c.Name, proto.Member_ORDINARY))
		}
	}
	s.sendRoll(friends, p)
	s.sendRoll(ignored, p)
}
