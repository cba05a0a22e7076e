package zone

import (
	"time"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/saved"
)

// A change of no value, such as a step or a wound, waits up to saveDelay to be saved, which leaves the writer a
// second of the five that are promised. Such saves fall on a beat, because a commit costs far more than a row.
const (
	saveDelay            = 4 * time.Second
	saveRate  clock.Rate = 2
	// The beats of a node's shards lie within saveSpread: in few commits, but not all in one tick.
	saveSpread clock.Time = 150
)

// Saves decides which characters go into each step's batch.
type Saves struct {
	z       *State
	timer   *entity.Timer
	unsaved []*entity.Entity
}

// ThisStep has a character saved at the end of the step.
func (s *Saves) ThisStep(e *entity.Entity) {
	if !e.Player.Unsaved {
		e.Player.Unsaved = true
		undo.Append(s.z.Undo, &s.unsaved, e)
	}
}

// Soon has e, if it is a character, saved within a few seconds.
func (s *Saves) Soon(e *entity.Entity) {
	if e.IsCharacter && !s.timer.IsSet(e) {
		shift := s.z.Phase % saveSpread
		s.timer.Set(e, saveRate.Time(saveRate.Beat(s.z.Now.Add(saveDelay)+shift))-shift)
	}
}

// EndStep adds to the batch those who are to be saved.
func (s *Saves) EndStep() {
	for _, e := range s.unsaved {
		if !e.Gone {
			s.Now(e)
		}
	}
	clear(s.unsaved)
	s.unsaved = s.unsaved[:0]
}

// Now adds a character's next revision to the batch at once, and returns it.
func (s *Saves) Now(e *entity.Entity) saved.Character {
	p := e.Player
	p.Unsaved, p.SelfChanged = false, true
	p.Revision++
	s.z.Out.Saves = append(s.z.Out.Saves, s.StateOf(e))
	s.timer.Cancel(e)
	if e.Moving() {
		s.Soon(e)
	}
	return p.Character
}

// StateOf returns a character as it is now.
func (s *Saves) StateOf(e *entity.Entity) saved.Character {
	z, c := s.z, &e.Player.Character
	c.Map, c.Origin, c.Shard, c.Position, c.Facing = z.Map.Name, z.Map.Origin, z.Shard, e.Position, e.Facing
	c.Life, c.Health, c.Level, c.NextBlow, c.CalmAt = e.Life, e.Health, e.Level, e.NextBlow, e.CalmAt
	c.ForgetFormerPlace()
	z.On.Saving.Publish(e)
	return *c
}
