package bot

import (
	"cmp"
	"strings"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// home returns the place that a bot which keeps to one map starts from.
func (b *Bot) home() *proto.Place { return cmp.Or(b.config.At, b.session.Welcome.GetStart()) }

// homebody keeps another brain on the map of its home, by teleport.
type homebody struct {
	brain
	// piled keeps it at the very place. Otherwise it scatters over the map.
	piled    bool
	unplaced bool
	retryAt  time.Time
}

func (h *homebody) think(b *Bot) time.Duration {
	home, view := b.home(), b.session.View
	switch {
	case !b.session.Account.GetTestCommands():
	case h.unplaced || !strings.EqualFold(view.Map, home.GetMap()) || h.piled && !b.within(4*pileRadius, home):
		if b.now.After(h.retryAt) { // the map may be full
			h.retryAt = b.now.Add(time.Second)
			h.goHome(b)
		}
		return thinkPause
	}
	return h.brain.think(b)
}

func (h *homebody) goHome(b *Bot) {
	to := b.home()
	area := b.config.Maps.Named(to.GetMap())
	// The first bots must go there to see the map, and only then can they scatter.
	if h.unplaced = !h.piled && area == nil; !h.piled && area != nil && area.Grid.Free(cellOf(to)) {
		cell := b.anywhere(area.Grid, cellOf(to))
		to = &proto.Place{Map: to.Map, X: cell.X, Y: cell.Y}
	}
	b.setOut(client.Teleport(to))
}

// anywhere returns any cell to stand in that can be reached from another.
func (b *Bot) anywhere(grid *nav.Grid, from nav.Cell) nav.Cell {
	bounds := grid.Bounds()
	for range 1000 {
		if cell := (nav.Cell{X: b.random.Int32N(bounds.Width), Y: b.random.Int32N(bounds.Height)}); standable(grid, from, cell) {
			return cell
		}
	}
	return from
}

func standable(grid *nav.Grid, from, cell nav.Cell) bool {
	return grid.Connected(from, cell) && grid.WarpAt(cell) == nav.NoWarp
}
