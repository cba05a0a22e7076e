package bot

import (
	"math"
	"sync"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

// Stopwatch lets the bots of one process time a turn from mover to observer, with
// nothing added to the protocol: the observer tells which turn it sees by the
// direction. The zero value is ready, and it is safe for concurrent use.
type Stopwatch struct{ byName sync.Map }

// turns is a bot's latest turns, which cover a few seconds.
type turns struct {
	mu    sync.Mutex
	ring  [32]turn
	count int
}

type turn struct {
	x, y    float64 // of length 1
	planned time.Time
}

// viewsPerSample keeps the timing a small part of what a bot costs.
const viewsPerSample = 8

// sameDirection is the angle, in radians, that covers the rounding of a slow velocity.
const sameDirection = 0.01

// record notes that a bot has turned. A nil stopwatch ignores it.
func (s *Stopwatch) record(b *Bot, x, y float64) {
	if s == nil {
		return
	}
	if b.turns == nil {
		b.turns = new(turns)
		s.byName.Store(b.session.View.Me().Name, b.turns)
	}
	t := b.turns
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ring[t.count%len(t.ring)] = turn{x, y, b.thinkAt}
	t.count++
}

// sample now and then times one of the turns in a view, picked at random.
func (s *Stopwatch) sample(b *Bot, update *proto.View) {
	if b.turns == nil || len(update.Moved) == 0 || b.random.IntN(viewsPerSample) != 0 {
		return
	}
	view := b.session.View
	mover := view.Entity(update.Moved[b.random.IntN(len(update.Moved))])
	if mover == nil || mover.ID == view.Self {
		return
	}
	if theirs, ok := s.byName.Load(mover.Name); ok {
		if planned, found := theirs.(*turns).find(mover.Velocity); found {
			b.note(Note{Kind: SawTurn, Took: b.now.Sub(planned)})
		}
	}
}

// find returns when the turn to a velocity was planned, unless two were alike.
func (t *turns) find(velocity world.Point) (planned time.Time, found bool) {
	x, y, matches := float64(velocity.X), float64(velocity.Y), 0
	least := math.Hypot(x, y) * math.Cos(sameDirection)
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, turn := range &t.ring {
		if turn.x*x+turn.y*y > least {
			planned, matches = turn.planned, matches+1
		}
	}
	return planned, matches == 1
}
