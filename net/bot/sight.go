package bot

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
)

// sight answers questions about what a bot sees at one moment. It changes nothing.
type sight struct {
	view *client.View
	now  time.Time
}

func (b *Bot) sight() sight { return sight{b.session.View, b.now} }

func (s sight) position() world.Point {
	return s.view.Me().Position(s.view.Time(s.now))
}

// cell returns the bot's cell. While a view is late, its last course may seem to lead it into a wall or off the map,
// from where nothing could be reached. The nearest free cell then stands in for it.
func (s sight) cell() nav.Cell {
	const overshoot = 32 // cells: a second at the highest speed
	cell := s.position().Cell()
	if grid := s.view.Area.Grid; !grid.Free(cell) && !grid.WithoutBarriers().Free(cell) {
		if free := nav.Nearest(cell, overshoot, grid.WithoutBarriers().Free); len(free) > 0 {
			return free[0]
		}
	}
	return cell
}

// nearest returns the nearest entity in sight that suits, or nil.
func (s sight) nearest(suits func(*client.Entity) bool) (found *client.Entity) {
	here, at, best := s.position(), s.view.Time(s.now), math.Inf(1)
	for i := range s.view.Entities {
		e := &s.view.Entities[i]
		if !suits(e) {
			continue
		}
		if d := here.Distance(e.Position(at)); d < best {
			found, best = e, d
		}
	}
	return found
}

func (s sight) placeOf(e *client.Entity) world.Point { return e.Position(s.view.Time(s.now)) }

func (s sight) canWalkTo(e *client.Entity) bool {
	return s.view.Area.Grid.Connected(s.cell(), s.placeOf(e).Cell())
}

// reaches reports whether e is at most so many units away, with no wall between.
func (s sight) reaches(e *client.Entity, units uint32) bool {
	here, there := s.position(), s.placeOf(e)
	return here.Distance(there) <= float64(units) && s.view.Area.Grid.Clear(here.Cell(), there.Cell())
}

// warpTo returns a cell of a warp on this map that leads to a place, if the bot
// can walk into it from where it is.
func (s sight) warpTo(place *proto.Place) (nav.Cell, bool) {
	area, here := s.view.Area, s.cell()
	if i := slices.Index(area.Exits, place); i >= 0 && area.Grid.WarpAt(here) != i {
		for cell := range area.Grid.Warps()[i].Area.Cells {
			if area.Grid.WarpAt(cell) == i && area.Grid.Connected(here, cell) {
				return cell, true
			}
		}
	}
	return nav.Cell{}, false
}

// within reports whether the bot is at most a distance from the middle of a place.
func (s sight) within(distance uint32, of *proto.Place) bool {
	return strings.EqualFold(of.GetMap(), s.view.Map) &&
		s.position().Distance(geom.Centre(cellOf(of))) <= float64(distance)
}

func (s sight) hasRoomFor(loot *proto.Loot) bool {
	bag := s.view.Bag
	return loot.GetGoods().GetItem() == gold || len(bag.GetStacks()) < int(bag.GetSlots())
}
