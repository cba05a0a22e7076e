package social

import (
	"slices"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
)

const (
	// flushPause gathers changes of presence, so that a group hears of many in one letter.
	flushPause world.Time = 100
	// rollBytes leaves room in a frame for one more member.
	rollBytes = proto.MaxServerFrame / 2
)

// stir is a change in someone that others have yet to hear of.
type stir struct {
	id   world.CharacterID
	name string
	// notable is whether it concerns guilds and friends, and not only a party.
	notable bool
}

func (s *Service) stir(p *person, notable bool) {
	watched := notable && (s.memberOf[tie{p.id, proto.Roll_GUILD}] != nil || len(s.fans[p.key]) > 0)
	if watched || s.memberOf[tie{p.id, proto.Roll_PARTY}] != nil {
		s.stirred[p.id], s.flushAt = stir{p.id, p.name, notable || s.stirred[p.id].notable}, min(s.flushAt, s.Now+flushPause)
	}
}

func (s *Service) flush() {
	changed := map[int64]*group{}
	for _, change := range inOrder(s.stirred) {
		if g := s.memberOf[tie{change.id, proto.Roll_PARTY}]; g != nil {
			changed[g.ID] = g
		}
		if !change.notable {
			continue
		}
		if g := s.memberOf[tie{change.id, proto.Roll_GUILD}]; g != nil {
			changed[g.ID] = g
		}
		friend := s.entry(proto.Roll_FRIENDS, change.name, proto.Member_ORDINARY)
		s.sendRoll(&proto.Roll{Circle: proto.Roll_FRIENDS, Members: []*proto.Member{friend}}, s.fans[friend.Key]...)
	}
	for _, g := range inOrder(changed) {
		s.sendRoll(s.rollOf(g.Circle, slices.DeleteFunc(slices.Clone(g.Members), func(m Member) bool {
			change, ok := s.stirred[m.ID]
			return !ok || g.Circle == proto.Roll_GUILD && !change.notable
		})), s.online(s.following(g.Group))...)
	}
	clear(s.stirred)
	s.flushAt = world.Never
}

// SendState tells a character's new client all that it should know.
func (s *Service) SendState(id world.CharacterID, stay uint64) {
	p := s.people[id]
	p.stay = stay
	for _, circle := range groupCircles {
		if g := s.memberOf[tie{id, circle}]; g != nil {
			s.showGroup(g.Group, p)
		}
	}
	if len(p.contacts) > 0 {
		s.showContacts(p)
	}
	s.showInvitations(p)
}

func (s *Service) showGroup(g Group, to *person) {
	roll := s.rollOf(g.Circle, g.Members)
	roll.Afresh, roll.Name = true, g.Name
	s.sendRoll(roll, to)
}

func (s *Service) rollOf(circle proto.Roll_Circle, members []Member) *proto.Roll {
	roll := &proto.Roll{Circle: circle}
	for _, m := range members {
		roll.Members = append(roll.Members, s.entry(circle, m.Name, m.Rank))
	}
	return roll
}

// entry returns what a circle may know of whoever has a name.
func (s *Service) entry(circle proto.Roll_Circle, name string, rank proto.Member_Rank) *proto.Member {
	m := &proto.Member{Key: saved.NameKey(name), Name: name, Rank: rank}
	p := s.byKey[m.Key]
	if p == nil {
		return m
	}
	m.Name, m.Online, m.Level, m.Place = p.name, true, uint32(p.vitals.Level), &proto.Place{Map: p.Map}
	if cell := p.vitals.Position.Cell(); circle == proto.Roll_PARTY {
		m.Place.X, m.Place.Y, m.Shard = cell.X, cell.Y, uint32(p.Shard)
		m.Health, m.MaxHealth, m.Dead = uint32(p.vitals.Health), uint32(p.vitals.MaxHealth), p.vitals.Dead
	}
	return m
}

// sendRoll takes as many frames as that needs.
func (s *Service) sendRoll(roll *proto.Roll, to ...*person) {
	var rest []*proto.Member
	for size, i := 0, 0; i < len(roll.Members); i++ {
		if size += protobuf.Size(roll.Members[i]); size > rollBytes {
			roll.Members, rest = roll.Members[:i+1], roll.Members[i+1:]
		}
	}
	if s.send(&proto.Social{What: &proto.Social_Roll{Roll: roll}}, to...); len(rest) > 0 {
		s.sendRoll(&proto.Roll{Circle: roll.Circle, Members: rest}, to...)
	}
}
