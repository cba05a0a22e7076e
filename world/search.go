package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// The most cells that a search for one path visits before it gives up.
const (
	characterPathLimit = 250_000
	mobPathLimit       = 2_000
)

// searches is the line for a zone's one finder. An entity has at most one place
// in it for each kind of search, so nobody can crowd the others out.
type searches struct {
	finder  nav.Finder
	waiting []search
	current search // zero between searches
}

type search struct {
	entity EntityID
	route  bool // across maps, for a way; or else a path, for an errand
}

// errand is a walk whose path has yet to be found.
type errand struct {
	goal           nav.Cell
	seq            uint32
	wanted, queued bool
}

// way is a client's question about a route.
type way struct {
	to    nav.Place
	seq   uint32
	asked bool
}

// walk sends e along the shortest path to goal, once that is found. A goal beyond an edge leads over it.
func (z *Zone) walk(e *entity, goal nav.Cell, seq uint32) refusal {
	grid := z.area.Grid
	goal = grid.Toward(goal)
	switch _, overEdge := grid.Beyond(goal); {
	case !grid.Free(goal) && !overEdge:
		return refuse(proto.Reason_BLOCKED)
	case !grid.Connected(e.position.Cell(), grid.Inside(goal)) || units(e.stats.Speed) < minSpeed:
		return refuse(proto.Reason_NO_PATH)
	}
	z.dropErrand(e)
	if !e.errand.queued {
		z.searches.waiting = append(z.searches.waiting, search{entity: e.id})
	}
	e.errand = errand{goal: goal, seq: seq, wanted: true, queued: true}
	return accepted
}

// minSpeed is the least at which a velocity in any direction is not zero.
const minSpeed = 2

func (z *Zone) dropErrand(e *entity) {
	e.errand.wanted = false
	if z.searches.current == (search{entity: e.id}) {
		z.searches.current = search{}
	}
}

func (z *Zone) askWay(e *entity, c *Command) refusal {
	to, refused := z.placeOf(c)
	switch {
	case refused != accepted:
		return refused
	case e.player.way.asked:
		return refuse(proto.Reason_BUSY)
	}
	e.player.way = way{to: to, seq: c.Seq, asked: true}
	z.searches.waiting = append(z.searches.waiting, search{entity: e.id, route: true})
	return accepted
}

// search spends the step's budget on the searches at the head of the line.
func (z *Zone) search() {
	s := &z.searches
	for budget := z.config.SearchBudget; budget > 0; {
		e := z.entities.get(s.current.entity)
		if e == nil {
			if !z.startSearch() {
				return
			}
			continue
		}
		spent, done := s.finder.Run(budget)
		budget -= spent + 1
		switch {
		case done && s.current.route:
			z.showWay(e)
		case done:
			z.followPath(e)
		case !s.current.route:
			z.stop(e) // the path will start from here
		}
		if done {
			s.current = search{}
		}
	}
}

// startSearch takes the head of the line, and reports whether there was one.
func (z *Zone) startSearch() bool {
	s := &z.searches
	if s.current = (search{}); len(s.waiting) == 0 {
		return false
	}
	next := s.waiting[0]
	s.waiting = s.waiting[1:]
	switch e := z.entities.get(next.entity); {
	case e == nil:
	case next.route:
		s.current = next
		s.finder.StartRoute(z.world.Atlas, z.placeAt(e), e.player.way.to)
	default:
		if e.errand.queued = false; e.errand.wanted {
			limit := characterPathLimit
			if e.mob != nil {
				limit = mobPathLimit
			}
			s.current = next
			s.finder.StartPath(z.area.Grid, e.position.Cell(), z.area.Grid.Inside(e.errand.goal), limit)
		}
	}
	return true
}

func (z *Zone) followPath(e *entity) {
	e.errand.wanted = false
	if _, found := z.searches.finder.Length(); found {
		if e.path = e.path[:0]; !z.area.Grid.Free(e.errand.goal) {
			e.path = append(e.path, e.errand.goal)
		}
		e.heading, e.path = Point{}, z.searches.finder.AppendPath(e.path)
		z.startLeg(e, z.now)
		return
	}
	z.stop(e)
	if e.mob != nil {
		z.lostWay(e)
	} else {
		z.fail(e, e.errand.seq, proto.Reason_NO_PATH)
	}
}

func (z *Zone) showWay(e *entity) {
	e.player.way.asked = false
	length, found := z.searches.finder.Length()
	if !found {
		z.fail(e, e.player.way.seq, proto.Reason_NO_PATH)
		return
	}
	cell := z.searches.finder.Waypoint()
	z.tell(e, &proto.Event{What: &proto.Event_Waypoint{Waypoint: &proto.Waypoint{
		Seq: e.player.way.seq, Cell: &proto.Cell{X: cell.X, Y: cell.Y}, Distance: float32(length.Cells()),
	}}})
}

func (z *Zone) placeAt(e *entity) nav.Place {
	return nav.Place{Map: z.area.Index, Cell: e.position.Cell()}
}
