package roster

import (
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
)

// These effects come only from a roster with [Config.SharedState].
type (
	// Sync is answered with [Synced].
	Sync shard.Sync
	// Ask is a question of a character or of a shard. It is answered with [Answered].
	Ask struct {
		Character world.CharacterID
		Shard     shard.ID
		Question  realmio.Payload
	}
	// ReleaseDeliveries queues the release of some of the realm's deliveries. It is answered with [Committed].
	ReleaseDeliveries struct{ IDs []int64 }
)

func (Sync) effect()              {}
func (Ask) effect()               {}
func (ReleaseDeliveries) effect() {}

type (
	// Synced answers [Sync]. If that has Failed, the rest means nothing.
	Synced struct {
		shard.Synced
		Failed bool
	}
	// Answered answers [Ask].
	Answered struct {
		Asked   Ask
		Outcome realmio.Outcome
	}
	// Submitted says that an operation has been saved, other than by the writer.
	Submitted struct{}
)

func (Synced) message()    {}
func (Answered) message()  {}
func (Submitted) message() {}
