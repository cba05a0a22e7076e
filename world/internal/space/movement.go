// Package space moves entities over a map: by steering, and along paths that it searches for.
package space

import (
	"math"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// MaxSpeed is the most cells a second that anyone moves.
	MaxSpeed = 32
	// maxUnchecked is the longest that anyone moves unchecked. At MaxSpeed that is under a cell, so no wall or warp
	// is jumped.
	maxUnchecked clock.Time = 25
	// minSpeed is the least at which a velocity in any direction is not zero.
	minSpeed = 2
)

// Movement moves the entities of one zone.
type Movement struct {
	// EnteredCell comes when a character has walked into another cell, or has been put anywhere.
	EnteredCell zone.Event[CellChange]
	// CrossEdge is called when a character is about to walk off the map, to a cell just beyond it. It reports
	// whether the character has set out for another map.
	CrossEdge func(e *entity.Entity, beyond nav.Cell) bool
	Paths     *Paths
	Barriers  *Barriers

	z       *zone.State
	courses *entity.Component[course]
	movers  []entity.ID
}

// CellChange is a character, and the cell where it was.
type CellChange struct {
	Entity *entity.Entity
	From   nav.Cell
	Walked bool
}

// course is why an entity has its velocity.
type course struct {
	heading geom.Point // the velocity that it steers at; a wall may allow less
	path    []nav.Cell // or the cells that it walks through, the next one last
	walk    walk
}

// New adds movement and its commands to a zone. A step's searches may visit so many cells.
func New(z *zone.State, views *view.Views, commands *command.Router, searchBudget int) *Movement {
	m := &Movement{z: z, courses: entity.NewComponent[course](z.Entities)}
	const flags = command.WhileAlive | command.WhileGhost | command.NoHandlers
	m.Paths = newPaths(m, views, commands, searchBudget)
	m.Barriers = newBarriers(m, views)
	commands.HandleFrequent(zoneio.Steer, m.steer, flags)
	commands.HandleFrequent(zoneio.Walk, func(e *entity.Entity, c *zoneio.Command) zone.Refusal {
		return m.Paths.Walk(e, c.Goal, c.Seq)
	}, flags)
	command.Handle(commands, func(r command.Request, c *proto.Command_Face) zone.Refusal {
		m.Halt(r.Actor)
		m.Face(r.Actor, geom.Point{X: c.Face.X, Y: c.Face.Y})
		return zone.Accepted
	}, flags)
	z.On.Interrupted.Subscribe(m.Halt)
	z.On.Leaving.Subscribe(m.Halt)
	return m
}

// Advance brings the zone's time, and everyone who is moving, to the time until.
func (m *Movement) Advance(until clock.Time) {
	z := m.z
	for len(m.movers) > 0 && z.Now < until {
		z.Now = min(z.Now+maxUnchecked, until)
		m.movers = slices.DeleteFunc(m.movers, func(id entity.ID) bool {
			b := z.Entities.Body(id)
			if b == nil {
				return true
			}
			next := b.Origin.After(b.Velocity, z.Now-b.Since)
			if z.Now < b.Turns && b.Moving() && next.Cell() == b.Position.Cell() {
				b.Position = next
				z.Grid.Touch(b)
				return false
			}
			m.advance(b.Entity, m.courses.Find(b))
			b.IsMover = b.Moving()
			return !b.IsMover
		})
	}
	z.Now = until
}

func (m *Movement) advance(e *entity.Entity, c *course) {
	for len(c.path) > 0 && e.Turns <= m.z.Now {
		m.walkTo(e, c, geom.Centre(c.path[len(c.path)-1]))
		if len(c.path) > 0 { // or a warp or a barrier has ended the walk
			c.path = c.path[:len(c.path)-1]
			m.startLeg(e, c, e.Turns)
		}
	}
	if !e.Moving() {
		return
	}
	next := e.Origin.After(e.Velocity, m.z.Now-e.Since)
	if len(c.path) > 0 {
		m.walkTo(e, c, next)
		return
	}
	from, to := e.Position.Cell(), next.Cell()
	free := from == to || m.gridFor(e).CanStep(from, to)
	if free {
		m.stepTo(e, next)
	}
	if !free || e.Velocity != c.heading {
		m.followHeading(e, c)
	}
}

// gridFor returns what blocks e. Ghosts pass through barriers, so that none is kept from its corpse.
func (m *Movement) gridFor(e *entity.Entity) *nav.Grid {
	if e.Life.Ghostly() {
		return m.z.Map.Grid.WithoutBarriers()
	}
	return m.z.Map.Grid
}

// walkTo moves e a short way along its path. If a barrier has closed there since, e looks for another path.
func (m *Movement) walkTo(e *entity.Entity, c *course, to geom.Point) {
	if !m.gridFor(e).BarsStep(e.Position.Cell(), to.Cell()) {
		m.stepTo(e, to)
		return
	}
	m.stop(e, c)
	m.Paths.walkAgain(e, c)
}

// stepTo moves e a short way.
func (m *Movement) stepTo(e *entity.Entity, to geom.Point) {
	from := e.Position.Cell()
	m.z.Grid.Touch(e.Body)
	e.Position = to
	if to.Cell() == from {
		return
	}
	m.z.Moved(e)
	if e.IsCharacter {
		m.EnteredCell.Publish(CellChange{e, from, true})
	}
}

// Put stands e anywhere on the map, or beside the barrier that is there.
func (m *Movement) Put(e *entity.Entity, at geom.Point) {
	m.Halt(e)
	m.disturb(e)
	from := e.Position.Cell()
	e.Position = outsideBarriers(m.gridFor(e), at)
	m.z.Moved(e)
	m.z.MotionChanged(e)
	if e.IsCharacter {
		m.EnteredCell.Publish(CellChange{e, from, false})
	}
}

// steer sends e in a direction at its own speed.
func (m *Movement) steer(e *entity.Entity, steer *zoneio.Command) zone.Refusal {
	if e.Rooted && !steer.Stops() {
		return zone.Refuse(proto.Reason_ROOTED)
	}
	c := m.courses.Of(e)
	c.walk.search.wanted = false
	c.path, c.heading = c.path[:0], steer.Direction.Scaled(geom.Units(e.Stats.Speed))
	m.followHeading(e, c)
	return zone.Accepted
}

// followHeading moves e along its heading, over the map's edge, or along the wall that is in the way.
func (m *Movement) followHeading(e *entity.Entity, c *course) {
	h, grid := c.heading, m.gridFor(e)
	choices := [3]geom.Point{h, {X: h.X}, {Y: h.Y}}
	if max(h.Y, -h.Y) > max(h.X, -h.X) {
		choices[1], choices[2] = choices[2], choices[1]
	}
	for _, v := range choices {
		here, ahead := e.Position.Cell(), e.Position.After(v, maxUnchecked).Nudged(v).Cell()
		if here != ahead && grid.Inside(ahead) == here && m.CrossEdge(e, ahead) {
			return
		}
		if v == (geom.Point{}) || here != ahead && !grid.CanStep(here, ahead) {
			continue
		}
		e.Turns = clock.Never
		if v != h {
			e.Turns = m.z.Now // it slides, and looks for the end of the wall at every step
		}
		if v != e.Velocity {
			m.setVelocity(e, v, m.z.Now)
		}
		return
	}
	m.stop(e, c)
}

// startLeg sends e, from the time since, to the next cell of its path.
func (m *Movement) startLeg(e *entity.Entity, c *course, since clock.Time) {
	for ; len(c.path) > 0; c.path = c.path[:len(c.path)-1] {
		next := c.path[len(c.path)-1]
		if !m.z.Map.Grid.WithoutBarriers().Free(next) {
			m.CrossEdge(e, next) // only the goal can be off the map
			break
		}
		if leg := geom.Centre(next).Minus(e.Position); leg != (geom.Point{}) {
			speed := geom.Units(e.Stats.Speed)
			e.Turns = since + clock.Time(math.Ceil(leg.Length()*1000/float64(speed)))
			m.setVelocity(e, leg.Scaled(speed), since)
			return
		}
	}
	m.stop(e, c)
}

func (m *Movement) setVelocity(e *entity.Entity, velocity geom.Point, since clock.Time) {
	e.Origin, e.Velocity, e.Since = e.Position, velocity, since
	if !e.IsMover {
		e.IsMover = true
		undo.Append(m.z.Undo, &m.movers, e.ID)
	}
	m.z.MotionChanged(e)
	m.disturb(e)
}

func (m *Movement) disturb(e *entity.Entity) {
	if e.Busy {
		m.z.On.Disturbed.Publish(e)
	}
}

// SpeedChanged has e go on at the speed that its stats now give.
func (m *Movement) SpeedChanged(e *entity.Entity) {
	c, speed := m.courses.Of(e), geom.Units(e.Stats.Speed)
	switch {
	case speed < minSpeed:
		m.Halt(e)
	case len(c.path) > 0:
		m.startLeg(e, c, m.z.Now)
	case e.Moving():
		c.heading = c.heading.Scaled(speed)
		m.followHeading(e, c)
	}
}

// stop ends e's course.
func (m *Movement) stop(e *entity.Entity, c *course) {
	c.path, c.heading = c.path[:0], geom.Point{}
	if e.Moving() {
		e.Facing, e.Velocity = e.Velocity.Facing(), geom.Point{}
		m.z.MotionChanged(e)
		m.z.StatusChanged(e)
	}
}

// Halt ends e's course, and any walk whose path it is waiting for.
func (m *Movement) Halt(e *entity.Entity) {
	if c := m.courses.Find(e.Body); c != nil {
		c.walk.search.wanted = false
		m.stop(e, c)
	}
}

// Face turns e in a direction, unless that is none.
func (m *Movement) Face(e *entity.Entity, direction geom.Point) {
	if facing := direction.Facing(); direction != (geom.Point{}) && facing != e.Facing {
		e.Facing = facing
		m.z.StatusChanged(e)
	}
}

// PathEnd returns the last cell of the path that e is on, if it is on one.
func (m *Movement) PathEnd(e *entity.Entity) (nav.Cell, bool) {
	if c := m.courses.Of(e); len(c.path) > 0 {
		return c.path[0], true
	}
	return nav.Cell{}, false
}

// StopAll stops the mobs of a zone that has no characters, so that it can sleep.
func (m *Movement) StopAll() {
	for _, id := range m.movers {
		if e := m.z.Entities.Get(id); e != nil {
			m.stop(e, m.courses.Of(e))
			e.IsMover = false
		}
	}
	m.movers = m.movers[:0]
}
