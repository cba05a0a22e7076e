package social

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// person is a character that is online.
type person struct {
	id        world.CharacterID
	name, key string
	Location
	vitals zoneio.Vitals
	stay   uint64 // of the latest client that was sent the whole state

	contacts    []contact
	invitations []invitation // the latest last
}

// directory is the characters that are online.
type directory struct {
	byID      map[world.CharacterID]*person
	byKey     map[string]*person
	friendOf  map[string][]*person // by the key of a name, those who have it among their friends
	hasClient func(world.CharacterID) bool
}

// named returns the character with a name if it is online and has a client, or nil.
func (d *directory) named(name string) *person {
	if p := d.byKey[saved.NameKey(name)]; p != nil && d.hasClient(p.id) {
		return p
	}
	return nil
}

func (d *directory) everyone() []*person { return inOrder(d.byID) }

func (d *directory) online(members []Member) (people []*person) {
	for _, m := range members {
		if p := d.byID[m.ID]; p != nil {
			people = append(people, p)
		}
	}
	return people
}

// target returns the character with a name, if p may whisper to it or invite it.
func (d *directory) target(p *person, name string) (*person, *proto.Rebuff) {
	switch other := d.named(name); {
	case other == nil:
		return nil, notOnline(name)
	case other == p:
		return nil, rebuffFor(proto.Reason_INVALID, "That is you.")
	case other.ignores(p.key):
		return nil, rebuffFor(proto.Reason_IGNORING, "%s is ignoring you.", other.name)
	default:
		return other, nil
	}
}

func (d *directory) setContacts(p *person, all []world.Contact) {
	for _, c := range p.contacts {
		d.friendOf[c.key] = slices.DeleteFunc(d.friendOf[c.key], func(other *person) bool { return other == p })
		if len(d.friendOf[c.key]) == 0 {
			delete(d.friendOf, c.key)
		}
	}
	p.contacts = nil
	for _, c := range all {
		key := saved.NameKey(c.Name)
		p.contacts = append(p.contacts, contact{c, key})
		if !c.Ignored {
			d.friendOf[key] = append(d.friendOf[key], p)
		}
	}
}

func (d *directory) rollOf(circle proto.Roll_Circle, members []Member) *proto.Roll {
	roll := &proto.Roll{Circle: circle}
	for _, m := range members {
		roll.Members = append(roll.Members, d.entry(circle, m.Name, m.Rank))
	}
	return roll
}

// entry returns what the members of a party, a guild or a list of friends may see of a character.
func (d *directory) entry(circle proto.Roll_Circle, name string, rank proto.Member_Rank) *proto.Member {
	m := &proto.Member{Key: saved.NameKey(name), Name: name, Rank: rank}
	p := d.byKey[m.Key]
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
