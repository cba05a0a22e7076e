package bot

import (
	"math"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
)

const (
	// TurnsPerSecond is the rate of Crowd and Pileup.
	TurnsPerSecond = 10
	turnPause      = time.Second / TurnsPerSecond
	maxTurn        = 0.3 // radians
	// maxBehind is how many late turns a bot makes up for, so that it never floods.
	maxBehind = time.Second
	// pileRadius is how far from the spot of a pileup a bot turns back.
	pileRadius = 2 * proto.UnitsPerCell
)

// crowdWalker is the behaviour of the scenarios Crowd and Pileup. It never stops walking,
// and turns a little at a fixed rate.
type crowdWalker struct {
	ignoresEvents
	tethered bool
	heading  float64
	inStep   bool
}

func (d *crowdWalker) arrived(*Bot)       { d.inStep = false }
func (d *crowdWalker) revived(*Bot, Note) { d.inStep = false }

func (d *crowdWalker) think(b *Bot) time.Duration {
	if !d.inStep { // so that the bots' turns are spread evenly
		d.inStep, d.heading = true, 2*math.Pi*b.random.Float64()
		return b.random.between(0, turnPause)
	}
	here := b.sight().position()
	d.heading += maxTurn * (2*b.random.Float64() - 1)
	if d.tethered && !b.sight().within(pileRadius, b.home()) {
		spot := geom.Centre(cellOf(b.home()))
		d.heading = math.Atan2(float64(spot.Y-here.Y), float64(spot.X-here.X))
	}
	y, x := math.Sincos(d.heading)
	x, y = bounce(b.session.View.Area.Grid, here, x, y)
	d.heading = math.Atan2(y, x)
	b.do(client.Steer(int32(1000*x), int32(1000*y)))
	b.config.Stopwatch.record(b, x, y)
	return max(b.thinkAt.Add(turnPause).Sub(b.now), -maxBehind)
}

// bounce reflects a direction off any wall, edge or warp that is a cell ahead.
func bounce(grid *nav.Grid, from world.Point, x, y float64) (float64, float64) {
	shut := func(dx, dy float64) bool {
		cell := world.Point{X: from.X + int32(dx*proto.UnitsPerCell), Y: from.Y + int32(dy*proto.UnitsPerCell)}.Cell()
		return !grid.Free(cell) || grid.WarpAt(cell) != nav.NoWarp
	}
	if shut(x, 0) {
		x = -x
	}
	if shut(0, y) {
		y = -y
	}
	return x, y
}
