package space

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
)

// The most cells that a search for one path visits before it gives up.
const (
	characterPathLimit = 250_000
	mobPathLimit       = 2_000
)

// Paths finds the paths of a zone's walks, a budget of cells in each step.
type Paths struct {
	// MobFoundNone comes when a mob's search has failed. A character's client is told instead.
	MobFoundNone zone.Event[*entity.Entity]

	z        *zone.State
	movement *Movement
	views    *view.Views
	searches *searchQueues
	budget   int
}

// walk is where an entity has been sent.
type walk struct {
	goal   nav.Cell
	seq    uint32
	search ticket
}

func newPaths(m *Movement, views *view.Views, commands *command.Router, budget int) *Paths {
	searches := &searchQueues{entities: m.z.Entities, undo: m.z.Undo}
	p := &Paths{z: m.z, movement: m, views: views, searches: searches, budget: budget}
	searches.assign(characterWalk, p)
	searches.assign(mobWalk, p)
	searches.assign(route, newRoutes(m.z, views, commands, searches))
	m.z.On.Reloading.Subscribe(func(*content.World) { searches.forgetWorld() })
	return p
}

// Walk sends e along the shortest path to goal, once that is found. A goal beyond an edge leads over it.
// seq is the command that asks for it, if one does.
func (p *Paths) Walk(e *entity.Entity, goal nav.Cell, seq uint32) zone.Refusal {
	grid := p.movement.gridFor(e)
	goal = grid.Toward(goal)
	_, overEdge := grid.Beyond(goal)
	switch {
	case e.Stunned:
		return zone.Refuse(proto.Reason_STUNNED)
	case e.Rooted:
		return zone.Refuse(proto.Reason_ROOTED)
	case !grid.Free(goal) && !overEdge, grid.Barred(grid.Inside(goal)):
		return zone.Refuse(proto.Reason_BLOCKED)
	case !grid.Connected(e.Position.Cell(), grid.Inside(goal)) || geom.Units(e.Stats.Speed) < minSpeed:
		return zone.Refuse(proto.Reason_NO_PATH)
	}
	w, kind := &p.movement.courses.Of(e).walk, characterWalk
	if e.Player == nil {
		kind = mobWalk
	}
	w.goal, w.seq = goal, seq
	p.searches.add(kind, e, &w.search)
	return zone.Accepted
}

// walkAgain looks for another path to e's goal, unless e already waits for a path.
func (p *Paths) walkAgain(e *entity.Entity, c *course) {
	if c.walk.search.wanted {
		return
	}
	if refused := p.Walk(e, c.walk.goal, c.walk.seq); refused != zone.Accepted && e.Player != nil {
		p.views.Fail(e, c.walk.seq, refused.Reason) // any other finds that it stands when it next thinks
	}
}

// WalksTo reports whether e is on its way to a goal, or waits for the path there.
func (p *Paths) WalksTo(e *entity.Entity, goal nav.Cell) bool {
	c := p.movement.courses.Of(e)
	return c.walk.goal == goal && (c.walk.search.wanted || len(c.path) > 0)
}

// Search spends the step's budget on the searches that wait. Whoever's path is then half found stands still, as it
// will start from where they are.
func (p *Paths) Search() {
	p.searches.run(p.budget)
	for _, kind := range [...]searchKind{characterWalk, mobWalk} {
		for level := range allowances {
			if e := p.searches.underWay(p.searches.queue(kind, level)); e != nil {
				p.movement.stop(e, p.movement.courses.Of(e))
			}
		}
	}
}

func (p *Paths) ticket(e *entity.Entity) *ticket { return &p.movement.courses.Of(e).walk.search }

func (p *Paths) start(e *entity.Entity, f *nav.Finder) {
	grid, limit := p.movement.gridFor(e), characterPathLimit
	if e.Mob != nil {
		limit = mobPathLimit
	}
	f.StartPath(grid, e.Position.Cell(), grid.Inside(p.movement.courses.Of(e).walk.goal), limit)
}

func (p *Paths) finish(e *entity.Entity, f *nav.Finder) {
	c := p.movement.courses.Of(e)
	if _, found := f.Length(); found {
		c.path = c.path[:0]
		if !p.z.Map.Grid.WithoutBarriers().Free(c.walk.goal) {
			c.path = append(c.path, c.walk.goal)
		}
		c.heading, c.path = geom.Point{}, f.AppendPath(c.path)
		p.movement.startLeg(e, c, p.z.Now)
		return
	}
	p.movement.stop(e, c)
	if e.Mob != nil {
		p.MobFoundNone.Publish(e)
	} else if e.Player != nil {
		p.views.Fail(e, c.walk.seq, proto.Reason_NO_PATH)
	}
}
