package world

import (
	"math"
	"slices"

	"github.com/tickhold/tickhold/world/nav"
)

// slice is the longest that anyone moves unchecked. At the highest speed that a
// world may set it is under a cell, so no wall or warp is jumped.
const slice Time = 25

// motion is why an entity's body has its course.
type motion struct {
	heading Point      // the velocity that it steers at; a wall may allow less
	path    []nav.Cell // or the cells that it walks through, the next one last

	warp int // the one that it stands in
}

func (e *body) moving() bool { return e.velocity != Point{} }

// move brings everyone to where they are at the time until.
func (z *Zone) move(until Time) {
	for len(z.movers) > 0 && z.now < until {
		z.now = min(z.now+slice, until)
		z.movers = slices.DeleteFunc(z.movers, func(id EntityID) bool {
			b := z.entities.find(id)
			if b == nil {
				return true
			}
			if next := b.origin.After(b.velocity, z.now-b.since); z.now < b.turns && b.moving() && next.Cell() == b.position.Cell() {
				b.position = next
				z.interest.touch(b)
				return false
			}
			z.advance(b.entity)
			b.listed = b.moving()
			return !b.listed
		})
	}
	z.now = until
}

func (z *Zone) advance(e *entity) {
	for len(e.path) > 0 && e.turns <= z.now {
		if z.stepTo(e, Centre(e.path[len(e.path)-1])); len(e.path) > 0 {
			e.path = e.path[:len(e.path)-1]
			z.startLeg(e, e.turns)
		}
	}
	if !e.moving() {
		return
	}
	next := e.origin.After(e.velocity, z.now-e.since)
	if len(e.path) > 0 {
		z.stepTo(e, next)
		return
	}
	from, to := e.position.Cell(), next.Cell()
	free := from == to || z.area.Grid.CanStep(from, to)
	if free {
		z.stepTo(e, next)
	}
	if !free || e.velocity != e.heading {
		z.followHeading(e)
	}
}

// stepTo moves e a short way, and into any warp that is there.
func (z *Zone) stepTo(e *entity, to Point) {
	from := e.position.Cell()
	z.interest.touch(e.body)
	if e.position = to; to.Cell() == from {
		return
	}
	z.refile(e)
	if e.player != nil {
		z.crossRegions(e, from)
		z.crossWarps(e)
	}
}

// put stands e anywhere on the map. A warp there does not fire.
func (z *Zone) put(e *entity, at Point) {
	z.halt(e)
	from := e.position.Cell()
	e.position, e.warp = at, z.area.Grid.WarpAt(at.Cell())
	z.refile(e)
	if z.changedMotion(e); e.player != nil {
		z.crossRegions(e, from)
	}
}

// steer sends e in a direction at its own speed.
func (z *Zone) steer(e *entity, direction Point) {
	z.dropErrand(e)
	e.path, e.heading = e.path[:0], direction.Scaled(units(e.stats.Speed))
	z.followHeading(e)
}

// followHeading moves e along its heading, over the map's edge, or along the wall that is in the way.
func (z *Zone) followHeading(e *entity) {
	h := e.heading
	choices := [3]Point{h, {h.X, 0}, {0, h.Y}}
	if max(h.Y, -h.Y) > max(h.X, -h.X) {
		choices[1], choices[2] = choices[2], choices[1]
	}
	for _, v := range choices {
		here, ahead := e.position.Cell(), e.position.After(v, slice).Nudged(v).Cell()
		if here != ahead && z.area.Grid.Inside(ahead) == here && z.crossEdge(e, ahead) {
			return
		}
		if v != (Point{}) && (here == ahead || z.area.Grid.CanStep(here, ahead)) {
			if e.turns = Never; v != h {
				e.turns = z.now // it slides, and looks for the end of the wall at every step
			}
			if v != e.velocity {
				z.setCourse(e, v, z.now)
			}
			return
		}
	}
	z.stop(e)
}

// startLeg sends e, from the time since, to the next cell of its path.
func (z *Zone) startLeg(e *entity, since Time) {
	for ; len(e.path) > 0; e.path = e.path[:len(e.path)-1] {
		if next := e.path[len(e.path)-1]; !z.area.Grid.Free(next) {
			z.crossEdge(e, next) // only the goal can be off the map
			break
		}
		if leg := Centre(e.path[len(e.path)-1]).Minus(e.position); leg != (Point{}) {
			speed := units(e.stats.Speed)
			e.turns = since + Time(math.Ceil(leg.Length()*1000/float64(speed)))
			z.setCourse(e, leg.Scaled(speed), since)
			return
		}
	}
	z.stop(e)
}

func (z *Zone) setCourse(e *entity, velocity Point, since Time) {
	e.origin, e.velocity, e.since = e.position, velocity, since
	if !e.listed {
		e.listed = true
		z.movers = append(z.movers, e.id)
	}
	z.changedMotion(e)
}

// stop ends e's course.
func (z *Zone) stop(e *entity) {
	e.path, e.heading = e.path[:0], Point{}
	if e.moving() {
		e.facing, e.velocity = e.velocity.Facing(), Point{}
		z.changedMotion(e)
		z.changedStatus(e)
	}
}

// halt ends e's course, and any walk whose path it is waiting for.
func (z *Zone) halt(e *entity) {
	z.dropErrand(e)
	z.stop(e)
}

func (z *Zone) face(e *entity, direction Point) {
	if facing := direction.Facing(); direction != (Point{}) && facing != e.facing {
		e.facing = facing
		z.changedStatus(e)
	}
}

// freeze stops the mobs of a zone that has no characters, so that it can sleep.
func (z *Zone) freeze() {
	for _, id := range z.movers {
		if e := z.entities.get(id); e != nil {
			z.stop(e)
			e.listed = false
		}
	}
	z.movers = z.movers[:0]
}
