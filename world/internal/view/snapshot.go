package view

import (
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/interest"
	"github.com/tickhold/tickhold/world/internal/wire"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// snapshot is one worker's packed copy of the buckets that its viewers see in this step. A view reads hundreds of
// entities, and those then fit in the fastest cache. Each change is encoded once, when a viewer first needs it.
type snapshot struct {
	z *zone.State

	buckets []copiedBucket // by their index in the grid
	slots   []int32        // of the entities in all copied buckets

	// These are by slot of the entity table.
	figures      []figure
	motions      []encodedMotion
	descriptions []encodedDescription

	encoder encoder
}

type copiedBucket struct {
	at       entity.Step
	from, to int32 // in slots
}

// figure is what decides whether a viewer is told of an entity. It is zero unless its bucket has been copied.
type figure struct {
	id        entity.ID
	position  geom.Point
	changedAt entity.Step
	// mark is that of the latest viewer that knows it.
	mark  uint32
	ghost bool
}

type encodedMotion struct {
	at entity.Step
	wire.Motion
}

type encodedDescription struct {
	of entity.ID
	at entity.Step
	wire.Description
}

func (s *snapshot) beginStep() {
	for _, slot := range s.slots {
		s.figures[slot] = figure{}
	}
	s.slots = s.slots[:0]
	s.buckets = grown(s.buckets, s.z.Grid.Len())
	slots := s.z.Entities.Slots()
	s.figures, s.motions = grown(s.figures, slots), grown(s.motions, slots)
	s.descriptions = grown(s.descriptions, slots)
}

func grown[T any](list []T, length int) []T { return append(list, make([]T, length-len(list))...) }

// cover copies the buckets that can be seen from a point, unless that has been done.
func (s *snapshot) cover(from geom.Point) {
	for bucket := range interest.Around(s.z.Grid, from, s.z.Sight) {
		if s.buckets[bucket.Index].at != s.z.Step {
			s.copyBucket(bucket)
		}
	}
}

func (s *snapshot) copyBucket(bucket *interest.Bucket) {
	start := len(s.slots)
	for _, b := range bucket.Bodies {
		slot := entity.Slot(b.ID)
		s.slots = append(s.slots, int32(slot))
		s.figures[slot] = figure{
			id: b.ID, position: b.Position, changedAt: max(b.MotionChanged, b.StatusChanged), ghost: b.Life.Ghostly(),
		}
	}
	s.buckets[bucket.Index] = copiedBucket{s.z.Step, int32(start), int32(len(s.slots))}
}

// slotsIn returns those of a bucket that has been copied.
func (s *snapshot) slotsIn(bucket *interest.Bucket) []int32 {
	copied := s.buckets[bucket.Index]
	return s.slots[copied.from:copied.to]
}

func (s *snapshot) motion(b *entity.Body) *wire.Motion {
	m := &s.motions[entity.Slot(b.ID)]
	if m.at != s.z.Step {
		m.at = s.z.Step
		m.Set(uint64(b.ID), b.Position.X, b.Position.Y, b.Velocity.X, b.Velocity.Y)
	}
	return &m.Motion
}

func (s *snapshot) description(b *entity.Body) *wire.Description {
	d := &s.descriptions[entity.Slot(b.ID)]
	if d.of != b.ID || d.at < b.StatusChanged {
		d.of, d.at = b.ID, s.z.Step
		d.Set(s.encoder.describe(b.Entity))
	}
	return &d.Description
}

// square is what can be seen from one point.
type square struct {
	left, top int32
	side      uint32
}

func squareAround(centre geom.Point, sight int32) square {
	return square{centre.X - sight, centre.Y - sight, uint32(2 * sight)}
}

func (s square) has(p geom.Point) bool { return max(uint32(p.X-s.left), uint32(p.Y-s.top)) <= s.side }
