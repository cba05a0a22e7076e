package client

import (
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
)

// sliceMS is the longest that the server moves anyone without looking for walls.
const sliceMS world.Time = 25

// Body moves as the server moves a character that steers, so that a client can predict where its own will be.
// A copy goes on by itself. docs/protocol.md has the rules.
type Body struct {
	walls                               *nav.Grid
	position, velocity, heading, origin world.Point
	elapsed                             world.Time // since it was at origin
}

// NewBody returns a body that is at a position, and keeps a velocity until it is steered or meets a wall.
// [View.Walls] returns the walls for the client's own character.
func NewBody(walls *nav.Grid, position, velocity world.Point) Body {
	return Body{walls: walls, position: position, velocity: velocity, heading: velocity, origin: position}
}

// Position returns where the body is.
func (b *Body) Position() world.Point { return b.position }

// Velocity returns how fast the body moves, which along a wall is less than its speed.
func (b *Body) Velocity() world.Point { return b.velocity }

// Steer does what a steer command does to a character with a speed.
func (b *Body) Steer(direction world.Point, speed int32) {
	b.heading = direction.Scaled(speed)
	b.chooseVelocity()
}

// Advance moves the body on by so many milliseconds.
func (b *Body) Advance(ms world.Time) {
	for ; ms > 0 && b.velocity != (world.Point{}); ms -= sliceMS {
		b.elapsed += min(ms, sliceMS)
		next := b.origin.After(b.velocity, b.elapsed)
		free := b.canStepTo(next)
		if free {
			b.position = next
		}
		if !free || b.velocity != b.heading {
			b.chooseVelocity()
		}
	}
}

func (b *Body) canStepTo(p world.Point) bool {
	return p.Cell() == b.position.Cell() || b.walls.CanStep(b.position.Cell(), p.Cell())
}

// chooseVelocity follows the heading, or slides along the wall that is in its way, or stops.
func (b *Body) chooseVelocity() {
	h := b.heading
	choices := [3]world.Point{h, {X: h.X}, {Y: h.Y}}
	if max(h.Y, -h.Y) > max(h.X, -h.X) {
		choices[1], choices[2] = choices[2], choices[1]
	}
	for _, v := range choices {
		if v == (world.Point{}) || !b.canStepTo(b.position.After(v, sliceMS).Nudged(v)) {
			continue
		}
		if v != b.velocity {
			b.velocity, b.origin, b.elapsed = v, b.position, 0
		}
		return
	}
	b.velocity, b.heading = world.Point{}, world.Point{}
}
