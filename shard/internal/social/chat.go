package social

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// broadcastBurst is how much of its rate a channel may carry at once, in milliseconds.
const broadcastBurst world.Time = 2000

// Say passes on a line that a zone has accepted.
func (s *Service) Say(id world.CharacterID, line zoneio.Said) {
	p := s.people[id]
	audience, why := s.audience(p, line)
	if s.rebuff(p, line.Seq, why); why != nil {
		return
	}
	chat := &proto.Chat{Channel: line.Channel, Text: line.Text, From: p.name}
	if line.Channel == proto.Chat_WHISPER {
		chat.To = audience[0].name
	}
	s.send(&proto.Social{What: &proto.Social_Chat{Chat: chat}}, slices.DeleteFunc(audience, func(other *person) bool { return other.ignores(p.key) })...)
}

func (s *Service) audience(p *person, line zoneio.Said) ([]*person, *proto.Rebuff) {
	switch line.Channel {
	case proto.Chat_WHISPER:
		other, why := s.reach(p, line.To)
		return []*person{other, p}, why
	case proto.Chat_PARTY:
		return s.fellows(p, proto.Roll_PARTY)
	case proto.Chat_GUILD:
		return s.fellows(p, proto.Roll_GUILD)
	case proto.Chat_MAP:
		if !p.Dungeon && !s.carries(p.Map) {
			return nil, no(proto.Reason_BUSY, "Too many are speaking to the map. Try again in a moment.")
		}
		return slices.DeleteFunc(s.everyone(), func(other *person) bool { return other.Map != p.Map || p.Dungeon && other.Shard != p.Shard }), nil
	}
	if !s.carries("") {
		return nil, no(proto.Reason_BUSY, "Too many are speaking to the realm. Try again in a moment.")
	}
	return s.everyone(), nil
}

func (s *Service) fellows(p *person, circle proto.Roll_Circle) ([]*person, *proto.Rebuff) {
	if g := s.memberOf[tie{p.id, circle}]; g != nil {
		return s.online(g.Members), nil
	}
	return nil, inNone(circle)
}

// carries reports whether the channel of a map, or with "" of the realm, has room for a
// line, which it then counts. So a broadcast costs the same however many would speak.
func (s *Service) carries(channel string) bool {
	quietAt := max(s.quietAt[channel], s.Now)
	if quietAt-s.Now >= broadcastBurst {
		return false
	}
	s.quietAt[channel] = quietAt + world.Time(1000/s.Config.BroadcastRate)
	return true
}
