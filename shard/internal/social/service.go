// Package social owns what joins a realm's characters wherever they are: parties, guilds,
// the presence of friends, and chat between shards.
//
// A [Service] is a step function within the roster's. It is told who is online and what
// they ask for, and leaves what must be done about it in an [Output]. It knows nothing of
// seats or zones.
package social

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/world"
)

// Config is an operator's settings.
type Config struct {
	PartySize, GuildSize int
	// PartyExpiry is how long a party lasts with nobody online.
	PartyExpiry time.Duration
	// BroadcastRate is the lines a second that the realm's channel carries, and each map's.
	BroadcastRate int
}

// WithDefaults returns the settings with the default in place of each zero.
func (c Config) WithDefaults() Config {
	return Config{
		PartySize: cmp.Or(c.PartySize, 5), GuildSize: cmp.Or(c.GuildSize, 200),
		PartyExpiry: cmp.Or(c.PartyExpiry, time.Hour), BroadcastRate: cmp.Or(c.BroadcastRate, 5),
	}
}

// Location is the shard that a character is in.
type Location struct {
	Map     string
	Shard   int
	Dungeon bool
}

// shared is what every part of a [Service] uses. Its owner may set the exported fields between calls.
type shared struct {
	Config Config
	Now    world.Time
	// Follower is true if the groups are copies of those of another node, the coordinator.
	Follower bool
	// OnlineElsewhere, if set, tells the coordinator of characters that are online without its having their profiles.
	OnlineElsewhere func(world.CharacterID) bool

	people directory
	groups groupIndex
	outbox Output // until it is taken
}

// Service is the groups of a realm, and the characters that are online. Only one goroutine may use it.
type Service struct {
	*shared
	editor    *groupEditor
	inviter   *inviter
	petitions *petitionHandler
	presence  *presenceFeed
	chat      *chatRouter
}

// New returns a service with nobody online. No earlier run may have given a group the id firstGroup or a higher one.
// hasClient is false for a character that stays in the world for a while after its client has left.
func New(config Config, firstGroup int64, hasClient func(world.CharacterID) bool) *Service {
	s := &Service{shared: &shared{Config: config}}
	s.people = directory{
		byID: map[world.CharacterID]*person{}, byKey: map[string]*person{}, friendOf: map[string][]*person{},
		hasClient: hasClient,
	}
	s.groups = groupIndex{
		all: map[int64]*group{}, memberOf: map[membership]*group{}, guilds: map[string]*group{},
		skeletons: map[string]int{}, nextID: firstGroup, sweepAt: world.Never,
	}
	s.editor = &groupEditor{s.shared}
	s.inviter = &inviter{s.shared, s.editor}
	s.petitions = &petitionHandler{s.shared, s.editor, s.inviter}
	s.presence = &presenceFeed{s.shared, map[world.CharacterID]presenceChange{}, world.Never}
	s.chat = &chatRouter{s.shared, map[string]world.Time{}}
	return s
}

// Take returns the output of the calls since the last Take.
func (s *Service) Take() (out Output) {
	out, s.outbox = s.outbox, Output{}
	return out
}

// HasMessages reports whether the next Take has any.
func (s *Service) HasMessages() bool { return len(s.outbox.Messages) > 0 }

// Due returns when [Service.Tick] is next needed.
func (s *Service) Due() world.Time { return min(s.presence.flushAt, s.groups.sweepAt) }

// Tick does the work that is due.
func (s *Service) Tick() {
	if s.groups.sweepAt <= s.Now {
		s.editor.sweepParties()
	}
	if s.presence.flushAt <= s.Now {
		s.presence.flush()
	}
}

// inOrder returns the values of a map in order of key.
func inOrder[K ~int64, V any](all map[K]V) (values []V) {
	for _, key := range slices.Sorted(maps.Keys(all)) {
		values = append(values, all[key])
	}
	return values
}

// SendState sends a character's new client its groups, contacts and invitations.
func (s *Service) SendState(id world.CharacterID, stay uint64) {
	p := s.people.byID[id]
	p.stay = stay
	for _, circle := range groupCircles {
		if g := s.groups.of(id, circle); g != nil {
			s.editor.showGroup(g.Group, p)
		}
	}
	if len(p.contacts) > 0 {
		s.showContacts(p)
	}
	s.inviter.showInvitations(p)
}
