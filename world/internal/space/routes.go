package space

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
)

// routes answers clients who ask the way to a place on any map.
type routes struct {
	z        *zone.State
	views    *view.Views
	queries  *entity.Component[routeQuery]
	searches *searchQueues
}

// routeQuery is a client's question about the way.
type routeQuery struct {
	to     nav.Place
	seq    uint32
	search ticket
	// answer is set once the route is found, while a second search looks for a barrier on the way to its waypoint.
	answer *proto.Waypoint
}

func newRoutes(z *zone.State, views *view.Views, commands *command.Router, searches *searchQueues) *routes {
	r := &routes{z: z, views: views, queries: entity.NewComponent[routeQuery](z.Entities), searches: searches}
	command.Handle(commands, r.askWay, command.Always|command.NoHandlers)
	z.On.ClientAttached.Subscribe(func(e *entity.Entity) {
		if query := r.queries.Find(e.Body); query != nil {
			query.seq = 0 // it was the former client's
		}
	})
	z.On.EntityReloaded.Subscribe(r.reloadQuery)
	return r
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

func (r *routes) askWay(request command.Request, c *proto.Command_AskWay) zone.Refusal {
	to, refused := FindPlace(r.z.World, c.AskWay)
	query := r.queries.Of(request.Actor)
	switch {
	case refused != zone.Accepted:
		return refused
	case query.search.wanted:
		return zone.Refuse(proto.Reason_BUSY)
	}
	query.to, query.seq, query.answer = to, request.Seq, nil
	r.searches.add(route, request.Actor, &query.search)
	return zone.Accepted
}

func (r *routes) reloadQuery(reload zone.EntityReload) {
	query := r.queries.Find(reload.Entity.Body)
	if query == nil || !query.search.wanted || query.to.Map < 0 {
		return
	}
	was := reload.From.Maps[query.to.Map]
	query.to.Map = -1
	if m := r.z.World.CurrentMap(was.Name, reload.From.Edition()); m != nil {
		query.to = nav.Place{Map: m.Index, Cell: m.Cell(was.Coordinates(query.to.Cell))}
	}
}

func (r *routes) ticket(e *entity.Entity) *ticket { return &r.queries.Of(e).search }

func (r *routes) start(e *entity.Entity, f *nav.Finder) {
	if answer, grid := r.queries.Of(e).answer, r.z.Map.Grid; answer != nil {
		waypoint := grid.Inside(nav.Cell{X: answer.Cell.X, Y: answer.Cell.Y})
		f.StartPathThrough(grid, e.Position.Cell(), waypoint, characterPathLimit)
		return
	}
	f.StartRoute(r.z.World.Atlas, nav.Place{Map: r.z.Map.Index, Cell: e.Position.Cell()}, r.queries.Of(e).to)
}

func (r *routes) finish(e *entity.Entity, f *nav.Finder) {
	query := r.queries.Of(e)
	length, found := f.Length()
	switch {
	case query.answer == nil && !found:
		r.views.Fail(e, query.seq, proto.Reason_NO_PATH)
		return
	case query.answer == nil:
		query.answer = &proto.Waypoint{Cell: cellMessage(f.Waypoint()), Distance: float32(length.Cells())}
		if len(r.z.Map.Grid.Barriers()) > 0 && !e.Life.Ghostly() {
			r.searches.add(route, e, &query.search)
			return
		}
	case found:
		if barrier, before, barred := f.FirstBarrier(); barred {
			query.answer.Cell, query.answer.Barrier = cellMessage(before), cellMessage(barrier)
		}
	}
	query.answer.Seq = query.seq
	r.views.Tell(e, &proto.Event{What: &proto.Event_Waypoint{Waypoint: query.answer}})
}

func cellMessage(c nav.Cell) *proto.Cell { return &proto.Cell{X: c.X, Y: c.Y} }
