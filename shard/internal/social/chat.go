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

// Say takes a line that a zone has accepted. It returns the names that it is for, unless it is for whoever is in
// some place, and a function that passes it on. That may be called later, even after the speaker has left.
func (s *Service) Say(id world.CharacterID, line zoneio.Said) (names []string, pass func()) {
	p := s.people.byID[id]
	switch line.Channel {
	case proto.Chat_WHISPER:
		names = []string{line.To}
	case proto.Chat_PARTY:
		names = s.groups.of(id, proto.Roll_PARTY).names()
	case proto.Chat_GUILD:
		names = s.groups.of(id, proto.Roll_GUILD).names()
	}
	at := p.Location
	return names, func() { s.outbox.rebuff(p, line.Seq, s.chat.say(p, at, line)) }
}

func (r *chatRouter) say(p *person, at Location, line zoneio.Said) (why *proto.Rebuff) {
	chat := &proto.Chat{Channel: line.Channel, Text: line.Text, From: p.name}
	m := &proto.Social{What: &proto.Social_Chat{Chat: chat}}
	var audience []*person
	switch line.Channel {
	case proto.Chat_WHISPER:
		other, why := r.people.target(p, line.To)
		if why != nil {
			return why
		}
		chat.To = other.name
		r.outbox.whisper(m, p, other, line.Seq)
		return nil
	case proto.Chat_PARTY:
		audience, why = r.groupAudience(p, proto.Roll_PARTY)
	case proto.Chat_GUILD:
		audience, why = r.groupAudience(p, proto.Roll_GUILD)
	case proto.Chat_MAP:
		if !at.Dungeon {
			return r.broadcast(m, at.Map, "the map")
		}
		audience = slices.DeleteFunc(r.people.everyone(), func(other *person) bool { return other.Location != at })
	default:
		return r.broadcast(m, "", "the realm")
	}
	r.outbox.send(m, slices.DeleteFunc(audience, func(other *person) bool { return other.ignores(p.key) })...)
	return why
}

func (r *chatRouter) broadcast(m *proto.Social, area, label string) *proto.Rebuff {
	if !r.allowBroadcast(area) {
		return rebuffFor(proto.Reason_BUSY, "Too many are speaking to %s. Try again in a moment.", label)
	}
	r.outbox.broadcast(m, area)
	return nil
}

// Readers returns, in order, those whom a broadcast is for among the characters that this node answers for.
func (s *Service) Readers(b Broadcast, answersFor func(world.CharacterID) bool) (ids []world.CharacterID) {
	for id, p := range s.people.byID {
		if (b.Map == "" || p.Map == b.Map) && answersFor(id) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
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
