// Package roster knows who is where in a realm, and gives out the seats.
//
// It is a step function: [Roster.Step] takes the time and a [Message], and
// returns the [Effect] list that the caller must carry out, in order.
//
// For each character the roster keeps what is wanted (to be online through some route, offline, or deleted)
// beside what is so, and closes the gap one operation at a time. state.go has the states that a character
// goes through. That is what serializes logins, takeovers, handoffs, logouts and deletions. Handoffs pass
// through the roster, so it always knows their holder, and no shard ever needs to know of another.
//
// Each job has a type, which uses only those on earlier lines:
//
//   - shardTable opens shards and counts their seats.
//   - corpses and transfers follow what lies in shards.
//   - placement chooses the shard for a login or a trip.
//   - parties keeps the members of a party together, and chat joins the roster to the social service.
//   - lifecycle moves a character from state to state, with loginQueue, handoffs, crossings and logouts.
//   - scaler and recovery open, drain and replace shards.
//   - sharedState syncs with what the realm shares, and has deliveries and questions pass that on.
//
// What a roster has only because its realm has several nodes is in package cluster, behind clusterLink.
package roster

import (
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Config says which shards a realm has.
type Config struct {
	World *content.World
	Tuning
	// FirstShard is the first id to give. No earlier run may have reached it.
	FirstShard shard.ID
	// Node is set if the realm may have others. Shards then open as each [LeaseRenewed] says.
	Node shard.NodeID
	// SharedState is set if [Sync] and [Ask] are answered.
	SharedState bool
}

// Tuning is what may change while a realm runs.
type Tuning struct {
	// Maps has the sizes for each map of the world, by its index. A private map's is not used.
	Maps []Size
	// Linger is how long a shard above its map's count stays open while not needed.
	Linger time.Duration
	// FightGrace is how long a drain or a logout waits for a fight to end.
	FightGrace time.Duration
	// LinkGrace is how long a character waits for its client to resume.
	LinkGrace time.Duration
	Settings  zoneio.Settings
	Social    Social
	Dungeons  Dungeons
	// Pins names the node for some maps, by their keys.
	Pins map[string]string
}

// Size is how many shards a map has, and how many characters each holds.
type Size struct {
	Count    int `json:"count"`
	Max      int `json:"max"`
	Capacity int `json:"capacity"`
}

// Roster is the state that spans a realm. Only one goroutine may use it.
type Roster struct {
	*step
	shards    *shardTable
	corpses   *corpses
	transfers *transfers
	parties   *parties
	chat      *chat
	lifecycle *lifecycle
	queue     *loginQueue
	logouts   *logouts
	scaler    *scaler
	recovery  *recovery
	link      *clusterLink
	shared    *sharedState
}

// New returns a roster, and the effects that open its shards.
func New(config Config) (*Roster, []Effect) {
	r := assemble(config)
	if config.Node == 0 {
		for _, m := range config.World.Maps {
			for range r.shards.sizeOf(m).Count {
				r.shards.open(m)
			}
		}
	}
	return r, r.effects
}

// assemble makes the parts of a roster, and gives each the others that it uses.
func assemble(config Config) *Roster {
	// These are used by parts that are made before them.
	ch, lc, ho, cr, cl := &chat{}, &lifecycle{}, &handoffs{}, &crossings{}, &clusterLink{}

	service := social.New(config.Social.WithDefaults(), int64(config.FirstShard)+1, ch.hasClient)
	c := cluster.New(config.Node, cl, service)
	st := &step{
		config: config, due: world.Never, social: service,
		presences: presences{byID: map[world.CharacterID]*presence{}, byName: map[string]*presence{}},
		nodes:     c.Nodes, directory: c.Directory, offers: c.Offers, claims: c.Claims, scanner: c.Scanner,
		updates: c.Updates, forwarder: c.Forwarder,
	}
	tb := &shardTable{
		step: st, maps: make([]mapInfo, len(config.World.Maps)), nextShard: config.FirstShard,
		dungeons: map[owner][]*shardInfo{},
	}
	co := &corpses{
		step: st, shards: tb, byOwner: map[world.CharacterID]*shardInfo{}, names: map[world.CharacterID]string{},
	}
	tr := &transfers{step: st, shards: tb, sender: c.Sender}
	pl := &placement{st, tb, co, &leftShards{byID: map[world.CharacterID][]shard.LeftShard{}}}
	pa := &parties{step: st, shards: tb, placement: pl}
	lq := &loginQueue{st, tb, ho}
	lo := &logouts{step: st, lifecycle: lc}
	sc := &scaler{step: st, shards: tb, transfers: tr, parties: pa, lifecycle: lc, queue: lq}
	rc := &recovery{st, tb, co, tr, lc, ho, lo}
	*ch = chat{st, pa}
	*lc = lifecycle{st, tb, co, ch, lq, ho, cr, lo, nil}
	*ho = handoffs{st, tb, co, pl, pa, ch, lc, lq, cr}
	*cr = crossings{st, tb, pl, ch, lc, lq, ho, lo}
	*cl = clusterLink{st, tb, co, tr, pa, ch, lc, cr, sc, c}
	return &Roster{st, tb, co, tr, pa, ch, lc, lq, lo, sc, rc, cl, newSharedState(st, tb, lc)}
}

// Due returns when the roster next needs a step if no message comes.
func (r *Roster) Due() world.Time { return min(r.due, r.shared.due()) }

// Step handles a message, which may be nil when only time has passed. The
// effects are valid until the next step.
func (r *Roster) Step(now world.Time, message Message) []Effect {
	clear(r.effects)
	r.now, r.social.Now, r.effects = now, now, r.effects[:0]
	switch m := message.(type) {
	case Login:
		r.lifecycle.login(m.Route, m.MutedFor, 0)
	case Mute:
		r.chat.mute(m)
	case Logout:
		r.logouts.logout(m.Route)
	case Dropped:
		r.logouts.dropped(m)
	case Resume:
		r.logouts.resume(m)
	case Crashed:
		r.shared.deliveries.crashed(r.shards.byID(m.Shard))
		r.recovery.crashed(m)
	case Saving:
		r.setSaving(m)
	case Delete:
		r.lifecycle.delete(m)
	case Loaded:
		r.shared.load(m)
	case Deleted:
		r.lifecycle.deleted(m)
	case Committed:
		r.lifecycle.committed(m)
		r.transfers.sender.Committed(m.Barrier)
	case Report:
		r.dispatch(m)
	case Restore:
		r.corpses.restore(m.Ghosts)
		r.social.Restore(m.Groups)
	case Drain:
		r.scaler.drain(m)
	case Reconfigure:
		r.scaler.reconfigure(m)
	case Request:
		r.lifecycle.request(m)
	case Announce:
		r.lifecycle.announce(m.Text)
	case Kick:
		r.lifecycle.kick(m)
	case LeaseRenewed:
		r.link.leaseRenewed(m)
	case Scanned:
		r.link.scanned(m)
	case fromNode:
		r.link.cluster.Receive(cluster.Message(m))
	case Stop:
		r.lifecycle.stop()
	}
	r.shared.handle(message)
	r.queue.fillSeats()
	r.chat.flush()
	if r.due <= now {
		r.tick()
	}
	for r.directory.Flush() {
		r.queue.fillSeats()
		r.chat.flush()
	}
	r.shared.endStep()
	return r.effects
}

// dispatch gives a shard's report to the part that it concerns.
func (r *Roster) dispatch(m Report) {
	switch news := m.News.(type) {
	case zoneio.Delivered:
		r.shared.deliveries.delivered(m.Character, news)
	case zoneio.Asked:
		r.shared.questions.ask(m, news.Question)
	case zoneio.CorpsePlaced, zoneio.CorpseGone, zoneio.CorpseTaken, zoneio.Revived:
		r.corpses.handleReport(m)
	case zoneio.Vitals, zoneio.Said, zoneio.Petitioned, zoneio.ContactsChanged:
		r.chat.handleReport(m)
	case zoneio.HandedOver, zoneio.TakenOver:
		r.transfers.handleReport(m)
	default:
		r.lifecycle.handleReport(r.presences.byID[m.Character], m.News)
	}
}

// Unsettled returns how many characters are online or not yet durable. After
// [Stop] it falls to 0.
func (r *Roster) Unsettled() int { return len(r.presences.byID) }

func (r *Roster) setSaving(to Saving) {
	was := r.saving
	r.saving = to
	if to.Full != was.Full {
		r.shards.configure()
	}
	if was.Stalled && !to.Stalled {
		r.shards.freed = append(r.shards.freed, r.config.World.Maps...)
	}
}

// tick does what only needs time to pass. Each part wakes it for its next turn.
func (r *Roster) tick() {
	r.due = world.Never
	for _, area := range r.config.World.Maps {
		if area.Private {
			r.scaler.closeDungeons(area)
		} else {
			r.scaler.merge(area)
		}
		r.scaler.closeIdle(area)
		r.queue.tellPlaces(&r.shards.maps[area.Index].line)
	}
	r.transfers.tick()
	r.scaler.moveSome()
	r.logouts.tick()
	r.social.Tick()
	r.chat.flush()
	r.parties.tick()
	r.offers.Tick()
	r.queue.fillSeats()
	r.link.cluster.Tick()
	r.chat.flush()
}
