package roster

import (
	"encoding/json"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Message is something that a roster is asked or told.
type Message interface{ message() }

type (
	// Login asks for a route's character to be in the world, and played through
	// that route. Sooner or later the route gets an [End].
	Login struct {
		Route *shard.Route
		// MutedFor is how much longer its account may not chat.
		MutedFor time.Duration
	}
	// Mute says that the account of a character has been muted for a time, or with 0 may chat again.
	Mute struct {
		Character world.CharacterID
		For       time.Duration
	}
	// Logout says that a route is done with.
	Logout struct{ Route *shard.Route }
	// Dropped says that a route's link is lost. Its character waits for a [Resume].
	Dropped struct {
		Route *shard.Route
		// Unnoticed is how long the link may have been down already. It is 0 if the socket was seen to close.
		Unnoticed time.Duration
	}
	// Resume is a [Login] that succeeds only while the route with this Serial is
	// the character's own.
	Resume struct {
		Route    *shard.Route
		Serial   uint64
		MutedFor time.Duration
	}
	// Crashed says that a shard has panicked, and takes no more steps.
	Crashed struct {
		Shard shard.ID
		Crash *shard.Crash
	}
	// Saving says how the database keeps up. Logins wait while it is Stalled, and
	// nothing of value moves while its queue is Full.
	Saving struct{ Stalled, Full bool }
	// Delete asks for an offline character to be deleted. Asker gets an [End].
	Delete struct {
		Character world.CharacterID
		Asker     shard.Sink
	}
	// Loaded answers [Load], with the character or with the reason that there is none.
	Loaded struct {
		ID        world.CharacterID
		Character world.Character
		Failure   proto.Reason
		// Custody is as the claim left it, on a node with a lease.
		Custody shard.Custody
	}
	// Deleted answers [Erase].
	Deleted struct {
		ID      world.CharacterID
		Failure proto.Reason
	}
	// Committed says that a batch of saves is durable.
	Committed struct {
		Batch   []world.Character
		Custody []shard.Custody
		// Barrier is the latest [Barrier] in it, or 0.
		Barrier uint64
		Outbox  realmio.Outbox
	}
	// Report is a shard's news.
	Report struct {
		Shard shard.ID
		zoneio.Report
	}
	// Restore lays the corpses of characters from before a restart, and loads the parties
	// and guilds. It must come before any login.
	Restore struct {
		Ghosts []world.Character
		Groups []social.Group
	}
	// Drain moves everyone in a shard to others of its map, and closes it. A map
	// that is left below its count gets a new one.
	Drain struct {
		Map    string
		Number int
	}
	// Reconfigure changes a running realm. Extra shards are drained, and a map
	// whose size changes is evened out. World, if set, replaces the one that the realm
	// runs, and is the one that Tuning is for.
	Reconfigure struct {
		Tuning Tuning
		World  *content.World
	}
	// Request is an operator's, about a character in the world. Reply, if set,
	// must have room for the one answer.
	Request struct {
		Name      string
		Operation zoneio.Operation
		Reply     chan<- zoneio.Operated
	}
	// Kick ends a character's route, and is answered as a [Request] is.
	Kick struct {
		Name  string
		Reply chan<- zoneio.Operated
	}
	// Announce tells everyone in the world a line of text.
	Announce struct{ Text string }
	// LeaseRenewed is what a node has read as it renewed its lease.
	LeaseRenewed struct {
		// Members has the oldest first, who is the coordinator. Late is those that may be dead.
		Members, Late []shard.NodeID
		Plan          shard.Plan
		Arrivals      []shard.Custody
	}
	// Scanned answers [Scan]. Owners is in order of id.
	Scanned struct {
		Asked          Scan
		Owners, Ghosts []world.Character
		Groups         []social.Group
	}
	// Stop logs everyone out and refuses new logins.
	Stop struct{}
	// fromNode is another node's [Publish].
	fromNode cluster.Message
)

// Decode returns the message in the data of another node's [Publish]. Any goroutine may call it.
func Decode(data []byte) (Message, error) {
	var m fromNode
	err := json.Unmarshal(data, &m)
	return m, err
}

func (Login) message()        {}
func (Mute) message()         {}
func (Logout) message()       {}
func (Delete) message()       {}
func (Loaded) message()       {}
func (Deleted) message()      {}
func (Committed) message()    {}
func (Report) message()       {}
func (Restore) message()      {}
func (Drain) message()        {}
func (Reconfigure) message()  {}
func (Request) message()      {}
func (Kick) message()         {}
func (Announce) message()     {}
func (Dropped) message()      {}
func (Resume) message()       {}
func (Crashed) message()      {}
func (Saving) message()       {}
func (LeaseRenewed) message() {}
func (Scanned) message()      {}
func (fromNode) message()     {}
func (Stop) message()         {}

// Effect is something that a roster needs done.
type Effect interface{ effect() }

type (
	// Open starts a shard.
	Open struct {
		Shard    shard.ID
		World    *content.World
		Map      *content.Map
		Number   int
		Settings zoneio.Settings
	}
	// Close stops a shard, which is empty or has crashed. What is left on its ground is written off.
	Close struct{ Shard shard.ID }
	// Post puts an order in a shard's inbox.
	Post struct {
		Shard shard.ID
		Order shard.Order
	}
	// End calls the End method of a sink.
	End struct {
		Sink   shard.Sink
		Reason proto.Reason
	}
	// Tell calls the Send method of a sink.
	Tell struct {
		Sink   shard.Sink
		Frames []byte
	}
	// Reply answers a [Request].
	Reply struct {
		To     chan<- zoneio.Operated
		Result zoneio.Operated
	}
	// HandoffDone notes how long a handoff took, from the request for its seat.
	HandoffDone struct {
		Took     time.Duration
		From, To string // maps
		Crossing bool   // it went to another node, and is timed up to its redirect
	}
	// MapClosed notes that a map's shards kept crashing.
	MapClosed struct {
		Map string
		For time.Duration
	}
	// SaveGroups queues parties and guilds to be saved.
	SaveGroups struct{ Groups []social.Group }
	// StaffLine is a command that a character of the staff has given in chat, without its '/'.
	StaffLine struct{ Name, Text string }
	// Load reads a character from the database, and is answered with [Loaded].
	Load struct{ ID world.CharacterID }
	// Erase deletes a character from the database, and is answered with [Deleted].
	Erase struct{ ID world.CharacterID }

	// These come only from a roster with a Node.

	// SaveCustody queues a character's custody to be saved, and is answered with [Committed].
	SaveCustody struct{ Custody shard.Custody }
	// Barrier queues its Number behind all that waits to be saved. It is answered with [Committed].
	Barrier struct{ Number uint64 }
	// Redirect calls the Redirect method of a sink.
	Redirect struct {
		Sink shard.Redirector
		To   shard.Redirect
	}
	// Publish sends data to a node, or with 0 to all others, for [Decode]. It may be lost.
	Publish struct {
		To   shard.NodeID
		Data []byte
	}
	// Scan reads the Owners of some corpses, and perhaps all Ghosts and all Groups. It is answered with [Scanned].
	Scan cluster.Scan
)

func (Open) effect()        {}
func (Close) effect()       {}
func (Post) effect()        {}
func (End) effect()         {}
func (Tell) effect()        {}
func (Reply) effect()       {}
func (HandoffDone) effect() {}
func (MapClosed) effect()   {}
func (SaveGroups) effect()  {}
func (StaffLine) effect()   {}
func (Load) effect()        {}
func (Erase) effect()       {}
func (SaveCustody) effect() {}
func (Barrier) effect()     {}
func (Redirect) effect()    {}
func (Publish) effect()     {}
func (Scan) effect()        {}
