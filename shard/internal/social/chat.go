package social

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// broadcastBurst is how much of its rate a channel may carry at once, in milliseconds.
const broadcastBurst world.Time = 2000

// chatRouter decides who hears a line.
type chatRouter struct {
	*shared
	quietAt map[string]world.Time // when each broadcast channel has its whole burst again
}

// Say passes on a line that a zone has accepted.
func (s *Service) Say(id world.CharacterID, line zoneio.Said) {
	p := s.people.byID[id]
	audience, why := s.chat.audience(p, line)
	if why != nil {
		s.outbox.rebuff(p, line.Seq, why)
		return
	}
	chat := &proto.Chat{Channel: line.Channel, Text: line.Text, From: p.name}
	if line.Channel == proto.Chat_WHISPER {
		chat.To = audience[0].name
	}
	audience = slices.DeleteFunc(audience, func(other *person) bool { return other.ignores(p.key) })
	s.outbox.send(&proto.Social{What: &proto.Social_Chat{Chat: chat}}, audience...)
}

func (r *chatRouter) audience(p *person, line zoneio.Said) ([]*person, *proto.Rebuff) {
	switch line.Channel {
	case proto.Chat_WHISPER:
		other, why := r.people.target(p, line.To)
		return []*person{other, p}, why
	case proto.Chat_PARTY:
		return r.groupAudience(p, proto.Roll_PARTY)
	case proto.Chat_GUILD:
		return r.groupAudience(p, proto.Roll_GUILD)
	case proto.Chat_MAP:
		if !p.Dungeon && !r.allowBroadcast(p.Map) {
			return nil, rebuffFor(proto.Reason_BUSY, "Too many are speaking to the map. Try again in a moment.")
		}
		elsewhere := func(other *person) bool { return other.Map != p.Map || p.Dungeon && other.Shard != p.Shard }
		return slices.DeleteFunc(r.people.everyone(), elsewhere), nil
	}
	if !r.allowBroadcast("") {
		return nil, rebuffFor(proto.Reason_BUSY, "Too many are speaking to the realm. Try again in a moment.")
	}
	return r.people.everyone(), nil
}

func (r *chatRouter) groupAudience(p *person, circle proto.Roll_Circle) ([]*person, *proto.Rebuff) {
	if g := r.groups.of(p.id, circle); g != nil {
		return r.people.online(g.Members), nil
	}
	return nil, notInGroup(circle)
}

// allowBroadcast reports whether the channel of a map, or with "" of the realm, has room for a
// line, and then counts that line. This bounds the cost of broadcasts however many speak.
func (r *chatRouter) allowBroadcast(channel string) bool {
	quietAt := max(r.quietAt[channel], r.Now)
	if quietAt-r.Now >= broadcastBurst {
		return false
	}
	r.quietAt[channel] = quietAt + world.Time(1000/r.Config.BroadcastRate)
	return true
}
