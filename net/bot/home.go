package bot

import (
	"cmp"
	"strings"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// home returns the place that a bot which keeps to one map starts from.
func (b *Bot) home() *proto.Place { return cmp.Or(b.config.At, b.session.Welcome.GetStart()) }

// confined keeps another behaviour on the map of its home, by teleport.
type confined struct {
	behaviour
	// piled keeps it at the very place. Otherwise it scatters over the map.
	piled    bool
	unplaced bool
	retryAt  time.Time
}

func (h *confined) think(b *Bot) time.Duration {
	home, view := b.home(), b.session.View
	switch {
	case !b.session.Account.GetTestCommands():
	case h.unplaced || !strings.EqualFold(view.Map, home.GetMap()) || h.piled && !b.sight().within(4*pileRadius, home):
		if b.now.After(h.retryAt) { // the map may be full
			h.retryAt = b.now.Add(time.Second)
			h.goHome(b)
		}
		return thinkPause
	}
	return h.behaviour.think(b)
}

func (h *confined) goHome(b *Bot) {
	to := b.home()
	area := b.config.Maps.Named(to.GetMap())
	// The first bots must go there to see the map, and only then can they scatter.
	h.unplaced = !h.piled && area == nil
	if !h.piled && area != nil && area.Grid.Free(cellOf(to)) {
		cell := b.random.anyCell(area.Grid, cellOf(to))
		to = &proto.Place{Map: to.Map, X: cell.X, Y: cell.Y}
	}
	b.startTrip(client.Teleport(to))
}
