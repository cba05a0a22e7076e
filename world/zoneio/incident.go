package zoneio

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/saved"
)

// Metric is the kind of an incident.
type Metric string

// The metrics, each with what its incident's Detail and Value hold.
const (
	Died                  Metric = "death"                  // the killer
	DeathCancelled        Metric = "death_cancelled"        // the killer
	CorpsePrevented       Metric = "corpse_prevented"       // the killer
	CorpseCreated         Metric = "corpse_created"         // "released", or "restored" after a restart or a drain
	CorpseDelayed         Metric = "corpse_delay_safety"    // "revival" or "hook"
	CorpseRemoved         Metric = "corpse_removed"         // "expired", "outdated", "moved" or "closed"
	ReachedGraveyard      Metric = "graveyard_reached"      // nothing
	ResurrectionQueued    Metric = "resurrection_queued"    // the way; its place in line
	ResurrectionCancelled Metric = "resurrection_cancelled" // the way
	Resurrected           Metric = "resurrection"           // the way; milliseconds since the death
	Rescued               Metric = "rescue"                 // "dead", "ghost" or "living_ghost"
)

// Incident is one step between a death and a revival, for the log and the database.
type Incident struct {
	Metric    Metric
	At        clock.Time
	Character saved.CharacterID
	Name      string
	Map       string
	Shard     int
	Detail    string
	Value     int64
}
