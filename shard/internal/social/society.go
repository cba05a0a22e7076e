// Package social owns what joins a realm's characters wherever they are: parties, guilds,
// the presence of friends, and chat beyond earshot.
//
// A [Society] is a step function within the roster's. It is told who is online and what
// they ask for, and leaves what must be done about it in an [Output]. It knows nothing of
// seats, and no zone knows of it.
package social

import (
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Config is an operator's settings.
type Config struct {
	PartySize, GuildSize int
	// PartyExpiry is how long a party lasts with nobody online.
	PartyExpiry time.Duration
	// BroadcastRate is the lines a second that the realm's channel carries, and each map's.
	BroadcastRate int
}

// Location is the shard that a character is in.
type Location struct {
	Map     string
	Shard   int
	Dungeon bool
}

// Output is what a society needs done, in this order.
type Output struct {
	// Saves has each group that has changed.
	Saves        []Group
	PartyChanges []PartyChange
	Messages     []Message
}

// PartyChange says that a character has joined or left a party.
type PartyChange struct {
	Character world.CharacterID
	From, To  zoneio.PartyID
	// KeepsDungeons marks the one who keeps the dungeons of a party that has ended.
	KeepsDungeons bool
}

// Message is frames for some clients.
type Message struct {
	To     []world.CharacterID
	Frames []byte
	// KeepForResume marks one that should wait for a client whose link is down. All that the others
	// say is said again in a greeting.
	KeepForResume bool `json:"Lasting"`
	// Forward marks one that no other node's society writes too.
	Forward bool `json:"Personal"`
	// From is the speaker of a line of chat.
	From string
}

// person is a character that is online.
type person struct {
	id        world.CharacterID
	name, key string
	Location
	vitals zoneio.Vitals
	stay   uint64 // of the client that was last greeted

	contacts    []contact
	invitations []invitation // the latest last
}

// Service is the groups of a realm, and those who are online. Only one goroutine may use it.
type Service struct {
	// These may be set between calls.
	Config Config
	Now    world.Time
	// Follower marks one whose groups are copies of those of another node, the steward.
	Follower bool

	hasClient func(world.CharacterID) bool

	people map[world.CharacterID]*person
	byKey  map[string]*person
	fans   map[string][]*person // those who have a key among their friends

	groups    map[int64]*group
	memberOf  map[tie]*group
	guilds    map[string]*group // by the key of the name
	nextGroup int64

	stirred          map[world.CharacterID]stir
	quietAt          map[string]world.Time // of each broadcast channel
	flushAt, sweepAt world.Time
	out              Output
}

// New returns a society with nobody in it. No earlier run may have given firstGroup or a higher id.
// hasClient is false for a character that stays a little after its client has left.
func New(config Config, firstGroup int64, hasClient func(world.CharacterID) bool) *Service {
	return &Service{
		Config: config, hasClient: hasClient, nextGroup: firstGroup, flushAt: world.Never, sweepAt: world.Never,
		people: map[world.CharacterID]*person{}, byKey: map[string]*person{}, fans: map[string][]*person{},
		groups: map[int64]*group{}, memberOf: map[tie]*group{}, guilds: map[string]*group{},
		stirred: map[world.CharacterID]stir{}, quietAt: map[string]world.Time{},
	}
}

// Take returns what has come of the calls since the last.
func (s *Service) Take() (out Output) {
	out, s.out = s.out, Output{}
	return out
}

// Due returns when [Society.Tend] is next needed.
func (s *Service) Due() world.Time { return min(s.flushAt, s.sweepAt) }

// Tick does what only needs time to pass.
func (s *Service) Tick() {
	if s.sweepAt <= s.Now {
		s.sweepParties()
	}
	if s.flushAt <= s.Now {
		s.flush()
	}
}

// Arrive says that a shard has admitted a character, at a login or after a handoff.
func (s *Service) Arrive(c *world.Character, at Location) {
	if p := s.place(c.ID, c.Name, c.Contacts, at); p.vitals.Level != c.Level {
		s.SetVitals(p.id, zoneio.Vitals{Position: c.Position, Health: c.Health, MaxHealth: c.Health, Level: c.Level})
	}
}

// place returns a character that is online, now that it is in a shard.
func (s *Service) place(id world.CharacterID, name string, contacts []world.Contact, at Location) *person {
	p := s.people[id]
	if p == nil {
		p = &person{id: id, name: name, key: saved.NameKey(name)}
		s.people[p.id], s.byKey[p.key] = p, p
	}
	if !slices.EqualFunc(p.contacts, contacts, func(a contact, b world.Contact) bool { return a.Contact == b }) {
		s.setContacts(p, contacts)
	}
	s.stir(p, p.Map != at.Map)
	p.Location = at
	return p
}

// SetVitals takes a zone's word on how a character is.
func (s *Service) SetVitals(id world.CharacterID, v zoneio.Vitals) {
	p := s.people[id]
	s.stir(p, p.vitals.Level != v.Level)
	p.vitals = v
}

// Leave says that a character is offline.
func (s *Service) Leave(id world.CharacterID) {
	if p := s.people[id]; p != nil {
		s.noteAttendance(s.memberOf[tie{id, proto.Roll_PARTY}])
		s.stir(p, true)
		s.setContacts(p, nil)
		delete(s.people, id)
		if s.byKey[p.key] == p { // or else it has been deleted, and its name taken
			delete(s.byKey, p.key)
		}
	}
}

// named returns whoever has a name and a client, or nil.
func (s *Service) named(name string) *person {
	if p := s.byKey[saved.NameKey(name)]; p != nil && s.hasClient(p.id) {
		return p
	}
	return nil
}

func (s *Service) everyone() []*person { return inOrder(s.people) }

// inOrder returns the values of a map in an order that repeats.
func inOrder[K ~int64, V any](all map[K]V) (values []V) {
	for _, key := range slices.Sorted(maps.Keys(all)) {
		values = append(values, all[key])
	}
	return values
}

func (s *Service) send(m *proto.Social, to ...*person) {
	if len(to) == 0 {
		return
	}
	l := Message{KeepForResume: m.GetChat() != nil, Forward: m.GetRoll() == nil, From: m.GetChat().GetFrom()}
	for _, p := range to {
		l.To = append(l.To, p.id)
	}
	// Names and lines are checked on their way in, so this cannot fail.
	l.Frames, _ = proto.AppendFrame(nil, &proto.ServerMessage{Body: &proto.ServerMessage_Social{Social: m}})
	s.out.Messages = append(s.out.Messages, l)
}
