package botscript

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
)

const (
	// nearRange is a little less than the server allows for talking and for picking up.
	nearRange = 2 * proto.UnitsPerCell
	// maxCoordinate is far beyond any map, and roamRadius is that of the scenario play.
	maxCoordinate, roamRadius = 1 << 24, 12
)

// journey is a walk to a map, and perhaps to a cell of it.
type journey struct {
	*call
	to   string
	cell *nav.Cell // as Tiled counts
	// guessed says that the server has refused the cell that the bot guessed on a map that it has not seen.
	guessed bool
}

func walk(c *call) (any, reason) {
	x, y := c.args.Whole(1, -maxCoordinate, maxCoordinate), c.args.Whole(2, -maxCoordinate, maxCoordinate)
	j := journey{call: c, to: c.args.textOr(3, c.view().Map), cell: &nav.Cell{X: int32(x), Y: int32(y)}}
	c.setTimeout(4, walkTimeout)
	return true, j.make()
}

func travel(c *call) (any, reason) {
	j := journey{call: c, to: c.args.Text(1, maxName)}
	c.setTimeout(2, walkTimeout)
	return true, j.make()
}

func roam(c *call) (any, reason) {
	cell := tiled(c.view().Area, c.controls.CellNear(int32(min(c.args.wholeOr(1, 1, roamRadius), maxCoordinate))))
	j := journey{call: c, to: c.view().Map, cell: &cell}
	c.pause(0) // the cell may be its own, and a loop of roams must wait somewhere
	return true, j.make()
}

// tiled returns a cell of a map as Tiled counts it.
func tiled(area *client.Map, cell nav.Cell) nav.Cell {
	return nav.Cell{X: cell.X + area.Origin.X, Y: cell.Y + area.Origin.Y}
}

// goalOn returns the journey's cell as the protocol counts it on its map. That is nil if the bot has not seen it.
func (j *journey) goalOn(area *client.Map) (goal nav.Cell) {
	if j.cell != nil {
		goal = *j.cell
	}
	if area != nil {
		goal = nav.Cell{X: goal.X - area.Origin.X, Y: goal.Y - area.Origin.Y}
	}
	return goal
}

func (j *journey) make() reason {
	for {
		view := j.view()
		onMap, goal := strings.EqualFold(view.Map, j.to), j.goalOn(view.Area)
		var why reason
		switch {
		case onMap && (j.cell == nil || j.here() == goal):
			return done
		case j.expired():
			return timedOut
		case onMap && view.Area.Grid.Connected(j.here(), goal):
			from, isWarp := view.Map, view.Area.Grid.WarpAt(goal) != nav.NoWarp
			why = j.stride(goal)
			if isWarp && why == done && j.view().Map != from {
				return done
			}
		default:
			why = j.followWay()
		}
		if why == cutShort {
			j.await()
		} else if why != done {
			return why
		}
	}
}

// followWay asks the server for the next waypoint, and walks there.
func (j *journey) followWay() reason {
	area := j.controls.Maps().Named(j.to)
	goal := j.goalOn(area)
	place := &proto.Place{Map: j.to, X: goal.X, Y: goal.Y}
	exact := area != nil && j.cell != nil
	if entrance, leadsThere := j.entrance(); !exact && (j.guessed || leadsThere && j.cell == nil) {
		place = entrance
	}
	if place == nil {
		return refusal(proto.Reason_NO_PATH)
	}
	why := j.askWay(place)
	if !exact && !j.guessed && (why == refusal(proto.Reason_BLOCKED) || why == refusal(proto.Reason_NO_PATH)) {
		j.guessed = true
		return cutShort
	}
	if why != done {
		return why
	}
	if j.inbox.command.barred && *j.inbox.command.waypoint == j.here() {
		return refusal(proto.Reason_NO_PATH)
	}
	return j.stride(*j.inbox.command.waypoint)
}

// entrance returns the nearest place on the journey's map that a known map leads to. If there is none it returns one
// on a map that no bot has seen yet, or nil.
func (j *journey) entrance() (place *proto.Place, leadsThere bool) {
	areas := []*client.Map{j.view().Area}
	for i := 0; i < len(areas); i++ {
		for _, exit := range slices.Concat(areas[i].Onward, areas[i].Exits) {
			switch next := j.controls.Maps().Named(exit.GetMap()); {
			case strings.EqualFold(exit.GetMap(), j.to):
				return exit, true
			case next != nil && !slices.Contains(areas, next):
				areas = append(areas, next)
			case next == nil && place == nil && slices.Contains(areas[i].Onward, exit):
				place = exit
			}
		}
	}
	return place, false
}

// askWay leaves the next waypoint towards a place in the inbox.
func (c *call) askWay(to *proto.Place) reason {
	in, arrivals := &c.inbox, c.inbox.arrivals
	if why := c.do(client.AskWay(to)); why != done {
		return retryOn(repeatable(why), proto.Reason_BUSY)
	}
	settled := c.until(func() bool {
		return in.command.waypoint != nil || in.command.failure != proto.Reason_NONE || in.arrivals != arrivals
	})
	switch {
	case !settled:
		return timedOut
	case in.arrivals != arrivals:
		return cutShort
	}
	return refusal(in.command.failure)
}

// stride walks towards a cell of this map, until the bot stands still or has a fresh view.
func (c *call) stride(to nav.Cell) reason {
	in, arrivals := &c.inbox, c.inbox.arrivals
	if why := c.do(client.Walk(to)); why != done {
		return repeatable(why)
	}
	for in.arrivals == arrivals && in.command.failure == proto.Reason_NONE {
		c.await()
		if !c.moving() {
			break
		}
		if c.expired() {
			c.halt()
			return timedOut
		}
	}
	return refusal(in.command.failure)
}

func (c *call) moving() bool { return c.view().Me().Velocity != world.Point{} }

// halt stops a bot that is moving.
func (c *call) halt() {
	if c.moving() {
		c.do(client.Steer(0, 0))
	}
}

func approach(c *call) (any, reason) {
	t := c.target(1, anything)
	c.setTimeout(2, actionTimeout)
	_, why := t.reach(nearRange)
	if why == done {
		c.halt()
	}
	return true, why
}

func changeShard(c *call) (any, reason) {
	number, from := uint32(c.args.wholeOr(1, 1, 0)), c.view().Shard
	in := &c.inbox
	return true, c.persist(func() reason {
		if at := c.view().Shard; at == number || number == 0 && at != from {
			return done
		}
		arrivals := in.arrivals
		if why := c.do(client.ChangeShard(number)); why != done {
			return repeatable(why)
		}
		if !c.until(func() bool { return in.arrivals != arrivals || in.command.failure != proto.Reason_NONE }) {
			return timedOut
		}
		if at := c.view().Shard; in.command.failure == proto.Reason_NONE && at == from {
			return cutShort
		}
		return refusal(in.command.failure)
	})
}
