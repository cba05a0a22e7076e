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

// figure is what a view needs of a body. Its id is 0 unless its bucket has been copied.
type figure struct {
	id                           entity.ID
	position, velocity           geom.Point
	motionChanged, statusChanged entity.Step
	// mark is that of the latest viewer that knows it.
	mark  uint32
	ghost bool
	// encoded is set once its entry in motions is of this step.
	encoded bool
}

type encodedMotion struct {
	// These say whose course it has, and which.
	of      entity.ID
	changed entity.Step
	wire.Motion
}

type encodedDescription struct {
	of entity.ID
	at entity.Step
	wire.Description
	// appearance is a field of a View. It is encoded when a viewer first needs it after a change.
	appearance        []byte
	appearanceChanged entity.Step
	// extra is the bytes of those parts of its appearance that can be long. The usual sizes leave them out.
	extra int
}

func (s *snapshot) beginStep() {
	for _, slot := range s.slots {
		s.figures[slot].id = 0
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
		s.figures[slot].copy(b)
	}
	s.buckets[bucket.Index] = copiedBucket{s.z.Step, int32(start), int32(len(s.slots))}
}

func (f *figure) copy(b *entity.Body) {
	f.id, f.position, f.velocity, f.ghost = b.ID, b.Position, b.Velocity, b.Life.Ghostly()
	f.motionChanged, f.statusChanged, f.mark, f.encoded = b.MotionChanged, b.StatusChanged, 0, false
}

// slotsIn returns those of a bucket that has been copied.
func (s *snapshot) slotsIn(bucket *interest.Bucket) []int32 {
	copied := s.buckets[bucket.Index]
	return s.slots[copied.from:copied.to]
}

// motion encodes a figure's course once for each change, and its position once for each step.
func (s *snapshot) motion(f *figure) *wire.Motion {
	m := &s.motions[entity.Slot(f.id)]
	if !f.encoded {
		m.encode(f)
	}
	return &m.Motion
}

func (m *encodedMotion) encode(f *figure) {
	if m.of != f.id || m.changed != f.motionChanged {
		m.of, m.changed = f.id, f.motionChanged
		m.SetCourse(uint64(f.id), f.velocity.X, f.velocity.Y)
	}
	m.SetPosition(f.position.X, f.position.Y)
	f.encoded = true
}

func (s *snapshot) description(f *figure) *encodedDescription {
	d := &s.descriptions[entity.Slot(f.id)]
	if d.of != f.id || d.at < f.statusChanged {
		e := s.z.Entities.Body(f.id).Entity
		d.of, d.at, d.appearance, d.appearanceChanged = f.id, s.z.Step, d.appearance[:0], e.AppearanceChanged
		d.extra = len(e.Art) + len(e.Worn) + len(e.Shown)
		d.Set(s.encoder.describe(e))
	}
	return d
}

func (s *snapshot) appearance(d *encodedDescription) []byte {
	if len(d.appearance) == 0 {
		d.appearance = wire.AppendAppearance(d.appearance, s.encoder.appearanceOf(s.z.Entities.Body(d.of).Entity))
	}
	return d.appearance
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
