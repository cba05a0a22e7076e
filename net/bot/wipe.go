package bot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

const (
	// killTimeout is how long a bot waits to be killed by the command that another has sent.
	killTimeout = 5 * time.Second
	// corpseTimeout is how long a ghost waits for its corpse in a shard that it did not stand ready in.
	corpseTimeout = 10 * time.Second
)

// wiper is the behaviour of the scenario Wipe. One that loses its link before it is back starts again.
type wiper struct {
	ignoresEvents
	post     *proto.Place
	tried    bool   // to get into the raid's shard
	shard    uint32 // where it stood ready; 0 until it does
	movedTo  uint32 // where it last arrived alive, which a drain may do just before the kill
	back     bool
	missedAt time.Time // when it concludes that the kill has missed it

	found    bool      // its corpse was in sight when it last asked to revive
	giveUpAt time.Time // when it stops waiting for that
}

func (w *wiper) arrived(b *Bot) {
	if view := b.session.View; view.Map == w.post.GetMap() {
		w.movedTo = view.Shard
	}
}

func (w *wiper) failed(b *Bot, _ uint32, reason proto.Reason) {
	if reason == proto.Reason_FULL && w.shard == 0 && w.post.GetMap() != b.session.View.Map {
		b.err = &client.Refusal{Reason: reason, Detail: "the raid's map has no room"}
	}
}

// awaitsCorpse reports whether its ghost must not revive yet. A shard that closes gives its corpses
// to another, and only the corpse shows that this is the one. From another node, it comes after the ghost.
func (w *wiper) awaitsCorpse(b *Bot) bool {
	view := b.session.View
	w.found = slices.ContainsFunc(view.Entities, func(e client.Entity) bool {
		return e.Kind == proto.Kind_CORPSE && e.Name == view.Me().Name
	})
	if w.found || w.shard == 0 || w.back || view.Shard == w.shard {
		return false
	}
	w.giveUpAt = cmp.Or(w.giveUpAt, b.now.Add(corpseTimeout))
	return b.now.Before(w.giveUpAt)
}

func (w *wiper) revived(b *Bot, n Note) {
	if w.shard == 0 || w.back {
		return
	}
	if returnsToPlace(n.Way) {
		b.checkPlace(w.post, n.Death.GetRadius())
		if n.Death.GetShard() == w.movedTo {
			w.shard = w.movedTo
		}
		if got := b.session.View.Shard; got != w.shard && !w.found {
			b.violate(client.WrongPlace, fmt.Sprintf("it died in shard %d, and came back in shard %d", w.shard, got))
		}
	}
	w.back = true
	b.config.Raid.Finish(b.config.Name)
}

func (w *wiper) think(b *Bot) time.Duration {
	raid, view := b.config.Raid, b.session.View
	if w.post == nil {
		w.back = raid.isBack(b.config.Name)
	}
	at := b.config.At
	if w.post == nil && at != nil && !raid.gathered.Load() && !b.sight().within(proto.UnitsPerCell, at) {
		b.startTrip(client.Teleport(at))
		return thinkPause
	} else if w.post == nil {
		w.post = raid.post(b)
	}
	switch {
	case w.back:
		start := b.session.Welcome.GetStart()
		if len(view.Private.GetTargetedBy()) > 0 && !b.sight().within(proto.UnitsPerCell, start) {
			b.startTrip(client.Teleport(start)) // it flees, so that it dies only once
		}
	case w.shard == view.Shard && b.sight().within(proto.UnitsPerCell, w.post):
		w.awaitKill(b)
	case w.shard != 0: // a drain has moved it
		w.shard = 0
	case !b.sight().within(proto.UnitsPerCell, w.post):
		b.startTrip(client.Teleport(w.post))
	case view.Shard != raid.shard && !w.tried:
		w.tried = true
		b.startTrip(client.ForceShard(raid.shard))
	default:
		w.shard = view.Shard
		raid.stand(b.config.Name)
	}
	return thinkPause
}

// awaitKill kills the raid in its shard if nobody has. If it was away then, or a crash has
// undone that, it dies alone.
func (w *wiper) awaitKill(b *Bot) {
	due, first := b.config.Raid.strikes(w.shard)
	switch {
	case first:
		b.do(client.Smite(b.config.Raid.names))
	case !due || b.session.Unanswered() > 0:
	case w.missedAt.IsZero():
		w.missedAt = b.now.Add(killTimeout)
	case b.now.After(w.missedAt):
		w.missedAt = time.Time{}
		b.do(client.Smite(b.session.View.Me().Name))
	}
}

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
		r.area, r.shard, r.grid, r.centre = view.Map, view.Shard, view.Area.Grid, b.sight().cell()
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
