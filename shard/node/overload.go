package node

import (
	"time"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// A shard is behind if a tick's output reaches the sockets this much later than it should.
	behindAfter = 10 * time.Millisecond
	// It looks at that so often, or after each tick if those take longer. A decision needs some time and some looks.
	lookEvery, decideEvery, leastLooks = 50 * time.Millisecond, 500 * time.Millisecond, 4
	// fewFrames is the frames a second below which a node is not behind because of its views.
	fewFrames = 2000
	// A level is lowered after a calm time, which doubles whenever that turns out to have been too soon.
	leastCalm, mostCalm = 2 * time.Second, 16 * time.Second
)

// governor decides how far one shard lowers its view rate.
type governor struct {
	level zoneio.Degradation

	lookAt        world.Time
	looks, behind int // since the last decision
	// These are the time of the last decision, and the node's count of frames then.
	decidedAt world.Time
	frames    uint64

	calmSince, loweredAt world.Time
	calm                 time.Duration
}

// due reports whether it is time for a look.
func (g *governor) due(now world.Time) bool { return now >= g.lookAt }

// look takes how late the shard is and how many frames the node has sent, and returns the level.
func (g *governor) look(now world.Time, late time.Duration, frames uint64) zoneio.Degradation {
	g.lookAt, g.looks = now.Add(lookEvery), g.looks+1
	if late > behindAfter {
		g.behind++
	}
	if g.looks < leastLooks || now < g.decidedAt.Add(decideEvery) {
		return g.level
	}
	busy := float64(frames-g.frames) >= fewFrames*now.Sub(g.decidedAt).Seconds()
	switch {
	case busy && g.behind > g.looks/3:
		g.raise(now)
	case busy && g.behind > 1:
		g.calmSince = now
	case g.level > 0 && now >= g.calmSince.Add(g.calm):
		g.level, g.calmSince, g.loweredAt = g.level-1, now, now
	}
	g.looks, g.behind, g.decidedAt, g.frames = 0, 0, now, frames
	return g.level
}

func (g *governor) raise(now world.Time) {
	if g.loweredAt != 0 && now <= g.loweredAt.Add(leastCalm) {
		g.calm, g.loweredAt = min(2*g.calm, mostCalm), 0
	} else if g.level == 0 {
		g.calm = leastCalm
	}
	g.level, g.calmSince = min(g.level+1, zoneio.MaxDegradation), now
}
