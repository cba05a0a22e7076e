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
	presences *presences
	social    *social.Service
	cluster   *cluster.Cluster
	nodes     *cluster.Nodes
	directory *cluster.Directory
	offers    *cluster.Offers
	sender    *cluster.Sender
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

// Due returns when the roster next needs a step if no message comes.
func (r *Roster) Due() world.Time { return r.due }

// Step handles a message, which may be nil when only time has passed. The
// effects are valid until the next step.
func (r *Roster) Step(now world.Time, message Message) []Effect {
	clear(r.effects)
	r.now, r.social.Now, r.effects = now, now, r.effects[:0]
	switch m := message.(type) {
	case Login:
		r.lifecycle.login(m.Route, 0)
	case Logout:
		r.logouts.logout(m.Route)
	case Dropped:
		r.logouts.dropped(m.Route)
	case Resume:
		r.logouts.resume(m)
	case Crashed:
		r.recovery.crashed(m)
	case Saving:
		r.setSaving(m)
	case Delete:
		r.lifecycle.delete(m)
	case Loaded:
		r.lifecycle.loaded(m)
	case Deleted:
		r.lifecycle.deleted(m)
	case Committed:
		r.lifecycle.committed(m)
		r.sender.Committed(m.Barrier)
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
		r.cluster.Receive(cluster.Message(m))
	case Stop:
		r.lifecycle.stop()
	}
	r.queue.fillSeats()
	r.chat.flush()
	if r.due <= now {
		r.tick()
	}
	return r.effects
}

// dispatch gives a shard's report to the part that it concerns.
func (r *Roster) dispatch(m Report) {
	switch m.News.(type) {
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
	r.directory.Tick()
}
