package shard

import (
	"fmt"
	"maps"
	"runtime/debug"
	"slices"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Crash is what is left of a shard whose zone panicked. Nothing of the step that
// failed has been released, and the shard must not be stepped again.
type Crash struct {
	Cause, Stack string
	// Characters is the last state that the shard emitted of each that it held.
	Characters []world.Character
	// Corpses is those that could be read from the zone afterwards, which may include some
	// of the failed step.
	Corpses []world.Corpse
}

// stepZone returns what a step of the zone did, or how it crashed.
func (s *Shard) stepZone(now world.Time) (done *zoneio.Output, crash *Crash) {
	defer func() {
		if cause := recover(); cause != nil {
			crash = &Crash{Cause: fmt.Sprint(cause), Stack: string(debug.Stack()), Corpses: s.zone.Corpses()}
			for _, id := range slices.Sorted(maps.Keys(s.emitted)) {
				crash.Characters = append(crash.Characters, s.emitted[id])
			}
			for _, route := range s.routes {
				route.abandon()
			}
		}
	}()
	return s.zone.Step(now, s.inputs), nil
}
