package roster

import (
	"cmp"
	"time"

	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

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

func (r *Roster) hasClient(id world.CharacterID) bool {
	if e, ok := r.abroad[id]; ok {
		return !e.Away && (e.Node == r.config.Node || r.reachable(e.Node))
	}
	return r.characters[id].wanted != nil
}

// arrive tells the society that a shard has admitted p.
func (r *Roster) arrive(p *presence) {
	p.arrived = true
	delete(r.abroad, p.id)
	delete(r.sent, p.id)
	r.society.Arrive(&p.passage.handoff.Character, p.location.whereabouts())
	r.touch(p.id)
}

// depart tells the society that p is no longer one of this node's.
func (r *Roster) depart(p *presence) {
	p.arrived, p.greeted, p.held = false, nil, nil
	r.mirror(p.id)
	r.touch(p.id)
	r.gather(p)
}

// petition is one on its way to the steward.
type petition struct {
	Character world.CharacterID
	zoneio.Petitioned
}

func (r *Roster) petition(id world.CharacterID, m zoneio.Petitioned) {
	switch {
	case !r.society.Follower:
		r.society.HandlePetition(id, m)
	case r.reachable(r.steward):
		r.flush(id)
		r.send(r.steward, envelope{Petition: &petition{id, m}})
	default:
		r.society.RejectUnreachable(id, m)
	}
}

// forgetMember takes a deleted character out of its groups. If the steward does not hear
// of it, the next one finds it in the database.
func (r *Roster) forgetMember(id world.CharacterID) {
	if r.society.Follower {
		r.send(r.steward, envelope{Deleted: id})
	} else {
		r.society.RemoveFromGroups(id)
	}
}

// hearOfSociety passes on news that is the society's business, and reports whether it was that.
func (r *Roster) hearOfSociety(m Report) bool {
	switch news := m.News.(type) {
	case zoneio.Vitals:
		r.society.SetVitals(m.Character, news)
		r.touch(m.Character)
	case zoneio.Said:
		r.society.Say(m.Character, news)
	case zoneio.Petitioned:
		r.petition(m.Character, news)
	case zoneio.ContactsChanged:
		r.society.SetContacts(m.Character, news.Contacts)
		r.touch(m.Character)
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
	if len(out.Saves) > 0 && len(r.peers) > 0 {
		r.next.Groups = out.Saves
		r.publish()
	}
	for _, move := range out.PartyChanges {
		r.regroup(move)
	}
	for _, letter := range out.Messages {
		r.distribute(letter, 0)
	}
	r.wake(r.society.Due())
}
