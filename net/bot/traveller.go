package bot

import (
	"math"
	"slices"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
)

// maxRemembered is how many places a bot keeps in mind.
const maxRemembered = 16

// traveller is the part of a brain that gets about on foot.
type traveller struct {
	remembered []*proto.Place // where the warps that it has seen lead
	goal       *proto.Place
	waypoint   *nav.Cell // the server's answer, not yet acted on
	asking     bool
}

func (t *traveller) shownWay(w *proto.Waypoint) {
	t.asking, t.waypoint = false, &nav.Cell{X: w.GetCell().GetX(), Y: w.GetCell().GetY()}
}

// forgetWay drops what only held on the last map.
func (t *traveller) forgetWay() { t.asking, t.waypoint = false, nil }

// elsewhere returns a place on another map that the bot knows of, or nil. It keeps out of dungeons.
func (t *traveller) elsewhere(b *Bot) *proto.Place {
	if b.config.At != nil {
		return nil
	}
	view := b.session.View
	if exits := view.Area.Onward; len(exits) > 0 {
		if exit := exits[b.random.IntN(len(exits))]; !slices.Contains(t.remembered, exit) {
			t.remembered = append(t.remembered[max(0, len(t.remembered)+1-maxRemembered):], exit)
		}
	}
	known := view.Area.Onward
	if len(known) == 0 || b.random.IntN(4) == 0 {
		known = t.remembered
	}
	for _, i := range b.random.Perm(len(known)) {
		if known[i].GetMap() != view.Map {
			return known[i]
		}
	}
	return nil
}

// travel takes the next step towards the goal, and reports whether there is one.
func (t *traveller) travel(b *Bot) bool {
	if t.goal == nil || t.goal.Map == b.session.View.Map {
		t.goal = nil
		return false
	}
	if t.followWay(b) {
		return true
	}
	if door, ok := b.doorTo(t.goal); ok {
		b.do(client.Walk(door))
	} else {
		t.askWay(b, t.goal)
	}
	return true
}

// followWay walks to the waypoint, and reports whether the bot is under way or
// still waits for one.
func (t *traveller) followWay(b *Bot) bool {
	if t.waypoint != nil {
		b.do(client.Walk(*t.waypoint))
		t.waypoint = nil
	}
	return t.asking || b.walking()
}

func (t *traveller) askWay(b *Bot, to *proto.Place) {
	t.asking = true
	b.do(client.AskWay(to))
}

// doorTo returns a cell of a warp on this map that leads to a place, if the bot
// can walk into it from where it is.
func (b *Bot) doorTo(place *proto.Place) (nav.Cell, bool) {
	area, here := b.session.View.Area, b.position().Cell()
	if i := slices.Index(area.Exits, place); i >= 0 && area.Grid.WarpAt(here) != i {
		for cell := range area.Grid.Warps()[i].Area.Cells {
			if area.Grid.WarpAt(cell) == i && area.Grid.Connected(here, cell) {
				return cell, true
			}
		}
	}
	return nav.Cell{}, false
}

// roam walks somewhere near.
func (b *Bot) roam() {
	const radius = 12
	if to, ok := b.somewhere(b.session.View.Area.Grid, b.position().Cell(), radius); ok {
		b.do(client.Walk(to))
	}
}

// somewhere returns a cell to stand in that can be reached from another, within
// a radius of it. If it finds none it returns that other.
func (b *Bot) somewhere(grid *nav.Grid, from nav.Cell, radius int32) (cell nav.Cell, found bool) {
	for range 32 {
		cell = nav.Cell{X: from.X + b.random.Int32N(2*radius+1) - radius, Y: from.Y + b.random.Int32N(2*radius+1) - radius}
		if standable(grid, from, cell) {
			return cell, true
		}
	}
	return from, false
}

func (b *Bot) position() world.Point {
	view := b.session.View
	return view.Me().Position(view.Time(b.now))
}

// nearest returns the nearest entity in sight that suits, or nil.
func (b *Bot) nearest(suits func(*client.Entity) bool) (found *client.Entity) {
	view := b.session.View
	here, at, best := b.position(), view.Time(b.now), math.Inf(1)
	for i := range view.Entities {
		e := &view.Entities[i]
		if !suits(e) {
			continue
		}
		if d := here.Distance(e.Position(at)); d < best {
			found, best = e, d
		}
	}
	return found
}

func (b *Bot) placeOf(e *client.Entity) world.Point { return e.Position(b.session.View.Time(b.now)) }

func (b *Bot) canWalkTo(e *client.Entity) bool {
	return b.session.View.Area.Grid.Connected(b.position().Cell(), b.placeOf(e).Cell())
}

// reaches reports whether e is at most so many units away, with no wall between.
func (b *Bot) reaches(e *client.Entity, units uint32) bool {
	here, there := b.position(), b.placeOf(e)
	return here.Distance(there) <= float64(units) && b.session.View.Area.Grid.Clear(here.Cell(), there.Cell())
}

func (b *Bot) walking() bool {
	return b.session.View.Me().Velocity != world.Point{} || b.session.Unanswered() > 0
}
