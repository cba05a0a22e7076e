package space

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
)

// The most cells that a search for one path visits before it gives up.
const (
	characterPathLimit = 250_000
	mobPathLimit       = 2_000
)

// Paths is the queue for a zone's one finder. An entity has at most one place in it for each kind of search, so
// nobody can crowd the others out.
type Paths struct {
	// MobFoundNone comes when a mob's search has failed. A character's client is told instead.
	MobFoundNone zone.Event[*entity.Entity]

	z        *zone.State
	movement *Movement
	views    *view.Views
	routes   *entity.Component[routeQuery]
	budget   int

	finder  nav.Finder
	waiting []search
	current search // zero between searches
}

type search struct {
	entity entity.ID
	route  bool // it is for a routeQuery, and not for a walk
}

// walk is where an entity has been sent.
type walk struct {
	goal           nav.Cell
	seq            uint32
	wanted, queued bool // its path has yet to be found; it has a place in the queue
}

// routeQuery is a client's question about the way to a place on any map.
type routeQuery struct {
	to    nav.Place
	seq   uint32
	asked bool
}

func newPaths(m *Movement, views *view.Views, commands *command.Router, budget int) *Paths {
	z := m.z
	p := &Paths{z: z, movement: m, views: views, routes: entity.NewComponent[routeQuery](z.Entities), budget: budget}
	command.Handle(commands, p.askWay, command.Always|command.NoHandlers)
	z.On.ClientAttached.Subscribe(func(e *entity.Entity) {
		if query := p.routes.Find(e.Body); query != nil {
			query.seq = 0 // it was the former client's
		}
	})
	z.On.Reloading.Subscribe(func(*content.World) {
		if p.current == (search{}) {
			p.finder = nav.Finder{} // its last route would keep every grid of the old world alive
		}
	})
	z.On.EntityReloaded.Subscribe(p.reloadQuery)
	return p
}

// Walk sends e along the shortest path to goal, once that is found. A goal beyond an edge leads over it.
// seq is the command that asks for it, if one does.
func (p *Paths) Walk(e *entity.Entity, goal nav.Cell, seq uint32) zone.Refusal {
	grid := p.z.Map.Grid
	goal = grid.Toward(goal)
	_, overEdge := grid.Beyond(goal)
	switch {
	case !grid.Free(goal) && !overEdge:
		return zone.Refuse(proto.Reason_BLOCKED)
	case !grid.Connected(e.Position.Cell(), grid.Inside(goal)) || geom.Units(e.Stats.Speed) < minSpeed:
		return zone.Refuse(proto.Reason_NO_PATH)
	}
	c := p.movement.courses.Of(e)
	p.cancel(e, c)
	if !c.walk.queued {
		undo.Append(p.z.Undo, &p.waiting, search{entity: e.ID})
	}
	c.walk = walk{goal: goal, seq: seq, wanted: true, queued: true}
	return zone.Accepted
}

// WalksTo reports whether e is on its way to a goal, or waits for the path there.
func (p *Paths) WalksTo(e *entity.Entity, goal nav.Cell) bool {
	c := p.movement.courses.Of(e)
	return c.walk.goal == goal && (c.walk.wanted || len(c.path) > 0)
}

func (p *Paths) cancel(e *entity.Entity, c *course) {
	c.walk.wanted = false
	if p.current == (search{entity: e.ID}) {
		undo.Save(p.z.Undo, &p.current)
		p.current = search{}
	}
}

// FindPlace returns the free cell of a map that a command names.
func FindPlace(w *content.World, named *proto.Place) (nav.Place, zone.Refusal) {
	m, cell := w.Map(named.Map), nav.Cell{X: named.X, Y: named.Y}
	switch {
	case m == nil:
		return nav.Place{}, zone.Refuse(proto.Reason_NO_SUCH_MAP)
	case !m.Grid.Free(cell):
		return nav.Place{}, zone.Refuse(proto.Reason_BLOCKED)
	}
	return nav.Place{Map: m.Index, Cell: cell}, zone.Accepted
}

func (p *Paths) askWay(r command.Request, c *proto.Command_AskWay) zone.Refusal {
	to, refused := FindPlace(p.z.World, c.AskWay)
	query := p.routes.Of(r.Actor)
	switch {
	case refused != zone.Accepted:
		return refused
	case query.asked:
		return zone.Refuse(proto.Reason_BUSY)
	}
	*query = routeQuery{to: to, seq: r.Seq, asked: true}
	p.waiting = append(p.waiting, search{entity: r.Actor.ID, route: true})
	return zone.Accepted
}

func (p *Paths) reloadQuery(r zone.EntityReload) {
	query := p.routes.Find(r.Entity.Body)
	if query == nil || !query.asked || query.to.Map < 0 {
		return
	}
	was := r.From.Maps[query.to.Map]
	query.to.Map = -1
	if m := p.z.World.CurrentMap(was.Name, r.From.Edition()); m != nil {
		query.to = nav.Place{Map: m.Index, Cell: m.Cell(was.Coordinates(query.to.Cell))}
	}
}

// Search spends the step's budget on the searches at the head of the queue.
func (p *Paths) Search() {
	for budget := p.budget; budget > 0; {
		e := p.z.Entities.Get(p.current.entity)
		if e == nil {
			if !p.startNext() {
				return
			}
			continue
		}
		spent, done := p.finder.Run(budget)
		budget -= spent + 1
		switch {
		case done && p.current.route:
			p.showWay(e)
		case done:
			p.followPath(e)
		case !p.current.route:
			p.movement.stop(e, p.movement.courses.Of(e)) // the path will start from here
		}
		if done {
			p.current = search{}
		}
	}
}

// startNext takes the head of the queue, and reports whether there was one.
func (p *Paths) startNext() bool {
	p.current = search{}
	if len(p.waiting) == 0 {
		return false
	}
	z, next := p.z, p.waiting[0]
	p.waiting = p.waiting[1:]
	e := z.Entities.Get(next.entity)
	if e == nil {
		return true
	}
	if next.route {
		p.current = next
		p.finder.StartRoute(z.World.Atlas, nav.Place{Map: z.Map.Index, Cell: e.Position.Cell()}, p.routes.Of(e).to)
		return true
	}
	w, limit := &p.movement.courses.Of(e).walk, characterPathLimit
	if e.Mob != nil {
		limit = mobPathLimit
	}
	w.queued = false
	if w.wanted {
		p.current = next
		p.finder.StartPath(z.Map.Grid, e.Position.Cell(), z.Map.Grid.Inside(w.goal), limit)
	}
	return true
}

func (p *Paths) followPath(e *entity.Entity) {
	c := p.movement.courses.Of(e)
	c.walk.wanted = false
	if _, found := p.finder.Length(); found {
		c.path = c.path[:0]
		if !p.z.Map.Grid.Free(c.walk.goal) {
			c.path = append(c.path, c.walk.goal)
		}
		c.heading, c.path = geom.Point{}, p.finder.AppendPath(c.path)
		p.movement.startLeg(e, c, p.z.Now)
		return
	}
	p.movement.stop(e, c)
	if e.Mob != nil {
		p.MobFoundNone.Publish(e)
	} else {
		p.views.Fail(e, c.walk.seq, proto.Reason_NO_PATH)
	}
}

func (p *Paths) showWay(e *entity.Entity) {
	query := p.routes.Of(e)
	query.asked = false
	length, found := p.finder.Length()
	if !found {
		p.views.Fail(e, query.seq, proto.Reason_NO_PATH)
		return
	}
	cell := p.finder.Waypoint()
	p.views.Tell(e, &proto.Event{What: &proto.Event_Waypoint{Waypoint: &proto.Waypoint{
		Seq: query.seq, Cell: &proto.Cell{X: cell.X, Y: cell.Y}, Distance: float32(length.Cells()),
	}}})
}
