package roster

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// presence is what the roster knows of a character that is online, on its way in or out, or whose last save
// is not yet durable.
type presence struct {
	id    world.CharacterID
	state state // only [presence.become] changes it

	// What is wanted.
	wanted    *shard.Route // nil to be offline
	trip      *zoneio.Trip // one that waits for an answer
	tripSince world.Time
	lookingUp *zoneio.Trip // the trip, while it waits to learn where its host is
	deleter   shard.Sink   // who has asked for its deletion
	requests  []Request
	postponed Message // the end of the wanted route

	// What is so.
	name     string
	bot      bool
	route    *shard.Route     // nil while offline
	seat     *shardInfo       // nil until its first shard admits it
	location *shardInfo       // the shard that its orders go to
	handoff  *handoff         // during a handoff or a login
	epoch    uint64           // of its latest admission
	last     *world.Character // its saved state, while it is offline
	durable  uint64           // the latest revision that is committed

	// While it is queued.
	waitsFor *content.Map
	place    int

	// For keeping it in the right shard.
	askedAt     world.Time // when it was last asked to move
	misplacedAt world.Time // since when it has been in the wrong shard for its party, or 0
	guestOf     *shardInfo // the shard that an operator last brought it to
	nextChange  world.Time // when the cooldown on changing shards ends

	// For chat.
	arrived    bool             // the social service has it as a character of this node
	greeted    *shard.Route     // the latest route that has been sent its party, guild and contacts
	held       []social.Message // lines of chat and notices that wait for its client, or for the end of a handoff
	written    []writtenWhisper // the latest that its client was sent
	mutedUntil world.Time

	// For staying after its client has gone.
	graceUntil          world.Time // while its link is down
	fightUntil, leaveBy world.Time // when to try a logout again, and when to insist
	reloadAt            world.Time // while it is recovering
	lingers             bool       // it is in logouts.lingerers

	custody custody
	inbox   *inbox // from when it first plays on this node until it leaves
}

// presences is every presence of a node.
type presences struct {
	byID   map[world.CharacterID]*presence
	byName map[string]*presence // those in the world, by name key
}

// ensure returns the presence of a character, which is a new one that is offline if it had none.
func (ps *presences) ensure(id world.CharacterID) *presence {
	if ps.byID[id] == nil {
		ps.byID[id] = &presence{id: id}
	}
	return ps.byID[id]
}

// inOrder returns the presences in order of id.
func (ps *presences) inOrder() (all []*presence) {
	for _, id := range slices.Sorted(maps.Keys(ps.byID)) {
		all = append(all, ps.byID[id])
	}
	return all
}

// bound returns the shard that p is in or is going to, or nil.
func (p *presence) bound() *shardInfo {
	if p.handoff != nil {
		return p.handoff.to
	}
	return p.seat
}
