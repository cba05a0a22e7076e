package roster

import (
	"cmp"
	"time"

	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
)

// maxHeld is how many lines of chat wait for a client whose link is down. The oldest go first.
const maxHeld = 50

// Social is the settings for parties, guilds and chat. A zero means the default.
type Social struct {
	PartySize, GuildSize int
	// PartyExpiry is how long a party lasts with nobody online.
	PartyExpiry time.Duration
	// BroadcastRate is the lines a second that the realm's channel carries, and each map's.
	BroadcastRate int
}

func (s Social) config() social.Config {
	return social.Config{
		PartySize: cmp.Or(s.PartySize, 5), GuildSize: cmp.Or(s.GuildSize, 200), PartyExpiry: cmp.Or(s.PartyExpiry, time.Hour), BroadcastRate: cmp.Or(s.BroadcastRate, 5),
	}
}

func (r *Roster) hasClient(id world.CharacterID) bool { return r.characters[id].wanted != nil }

// hearOfSociety passes on news that is the society's business, and reports whether it was that.
func (r *Roster) hearOfSociety(m Report) bool {
	switch news := m.News.(type) {
	case world.Vitals:
		r.society.Feel(m.Character, news)
	case world.Said:
		r.society.Say(m.Character, news)
	case world.Petitioned:
		r.society.Petition(m.Character, news)
	case world.Acquainted:
		r.society.Acquaint(m.Character, news.Contacts)
	default:
		return false
	}
	return true
}

// heedSociety does what the society has asked for in this step.
func (r *Roster) heedSociety() {
	out := r.society.Take()
	if len(out.Saves) > 0 {
		r.emit(Keep{out.Saves})
	}
	for _, move := range out.Moves {
		r.regroup(move)
	}
	for _, letter := range out.Letters {
		for _, id := range letter.To {
			r.deliver(r.characters[id], letter)
		}
	}
	r.wake(r.society.Due())
}

// deliver writes to a client straight, and not through its shard. So it makes no difference
// if the character is in a handoff.
func (r *Roster) deliver(p *presence, l social.Letter) {
	switch {
	case p == nil || p.route == nil:
	case p.greeted == p.route && p.wanted == p.route && p.graceUntil == 0:
		r.emit(Tell{p.route.Sink, l.Frames})
	case l.Lasting:
		p.held = append(p.held[max(0, len(p.held)+1-maxHeld):], l.Frames)
	}
}

// greet brings up to date a client that has just had its first view.
func (r *Roster) greet(p *presence) {
	if p.greeted == p.route || p.wanted != p.route {
		return
	}
	for _, frames := range p.held {
		r.emit(Tell{p.route.Sink, frames})
	}
	p.greeted, p.held = p.route, nil
	r.society.Greet(p.id)
}
