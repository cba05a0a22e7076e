package bot

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// Raid is what the bots of one [Wipe] share. They gather around the first of
// them to think, and once all stand ready, one in each shard kills the rest. It
// is safe for concurrent use.
type Raid struct {
	size  int
	names string
	done  chan struct{}

	// These are set once, by the first call of post.
	gather   sync.Once
	gathered atomic.Bool
	area     string
	shard    uint32
	grid     *nav.Grid
	centre   nav.Cell

	mu              sync.Mutex
	ready, finished map[string]bool
	struck          map[uint32]bool
}

// NewRaid returns the raid of so many bots, whose names all start with prefix.
func NewRaid(size int, prefix string) *Raid {
	return &Raid{
		size: size, names: proto.BotPrefix + prefix + "*", done: make(chan struct{}),
		ready: map[string]bool{}, finished: map[string]bool{}, struck: map[uint32]bool{},
	}
}

// Done is closed once every bot has finished.
func (r *Raid) Done() <-chan struct{} { return r.done }

// Finish says that a bot has come back to life, or that nobody should wait for it.
func (r *Raid) Finish(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.finished[name] {
		return
	}
	r.ready[name], r.finished[name] = true, true
	if len(r.finished) == r.size {
		close(r.done)
	}
}

// post returns where a bot is to stand. Each has its own place, so that coming
// back at another's shows.
func (r *Raid) post(b *Bot) *proto.Place {
	r.gather.Do(func() {
		view := b.session.View
		r.area, r.shard, r.grid, r.centre = view.Map, view.Shard, view.Area.Grid, b.sight().position().Cell()
		r.gathered.Store(true)
	})
	cell, _ := b.random.cellNear(r.grid, r.centre, 2+int32(math.Sqrt(float64(r.size))))
	return &proto.Place{Map: r.area, X: cell.X, Y: cell.Y}
}

func (r *Raid) stand(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ready[name] = true
}

// isBack reports whether a bot has finished, perhaps on an earlier connection.
func (r *Raid) isBack(name string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.finished[name]
}

// strikes reports whether it is time for the kill, and whether the caller is the first in its shard to hear so.
func (r *Raid) strikes(shard uint32) (due, first bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.ready) < r.size {
		return false, false
	}
	first, r.struck[shard] = !r.struck[shard], true
	return true, first
}
