package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// minBucket bounds the number of buckets on a large map with short sight.
const minBucket = 8 * proto.UnitsPerCell

// interest finds the entities near a point. It divides the map into square
// buckets of whole cells, at least as wide as a character sees.
type interest struct {
	size, columns, rows int32
	buckets             []bucket
	step                step
}

type bucket struct {
	bodies     []*body
	corpses    []*corpse
	characters int // among the bodies
	// A bucket looks as it did when it was last touched, so a viewer among quiet
	// ones costs nothing.
	touched step
}

func newInterest(bounds nav.Rect, sight int32) interest {
	cells := (max(sight, minBucket) + proto.UnitsPerCell - 1) / proto.UnitsPerCell
	g := interest{size: cells * proto.UnitsPerCell, columns: bounds.Width/cells + 1, rows: bounds.Height/cells + 1}
	g.buckets = make([]bucket, g.columns*g.rows)
	return g
}

func (g *interest) bucketAt(p Point) int32 { return p.Y/g.size*g.columns + p.X/g.size }

func (g *interest) add(e *entity) {
	e.bucket = g.bucketAt(e.position)
	b := &g.buckets[e.bucket]
	e.inBucket, b.bodies = int32(len(b.bodies)), append(b.bodies, e.body)
	if e.player != nil {
		b.characters++
	}
	g.touch(e.body)
}

func (g *interest) remove(e *entity) {
	g.touch(e.body)
	b := &g.buckets[e.bucket]
	if e.player != nil {
		b.characters--
	}
	end := len(b.bodies) - 1
	last := b.bodies[end]
	b.bodies[e.inBucket], last.entity.inBucket = last, e.inBucket
	b.bodies[end], b.bodies = nil, b.bodies[:end]
}

// refile files e under its new position.
func (z *Zone) refile(e *entity) {
	if g := &z.interest; g.bucketAt(e.position) != e.bucket {
		g.remove(e)
		g.add(e)
		z.enteredBucket(e)
	}
}

// hasCharactersAround reports whether p's bucket or one beside it has any.
func (g *interest) hasCharactersAround(p Point) bool {
	for b := range g.around(p, g.size) {
		if b.characters > 0 {
			return true
		}
	}
	return false
}

func (g *interest) touch(e *body) { g.buckets[e.bucket].touched = g.step }

// around yields the buckets that reach within radius of p.
func (g *interest) around(p Point, radius int32) func(yield func(*bucket) bool) {
	return func(yield func(*bucket) bool) {
		left, right := max(p.X-radius, 0)/g.size, min((p.X+radius)/g.size, g.columns-1)
		top, bottom := max(p.Y-radius, 0)/g.size, min((p.Y+radius)/g.size, g.rows-1)
		for y := top; y <= bottom; y++ {
			for x := left; x <= right; x++ {
				if !yield(&g.buckets[y*g.columns+x]) {
					return
				}
			}
		}
	}
}

// near yields the entities at most radius from p along each axis. The caller
// must not add, move or remove any meanwhile.
func (g *interest) near(p Point, radius int32) func(yield func(*entity) bool) {
	return func(yield func(*entity) bool) {
		for b := range g.around(p, radius) {
			for _, e := range b.bodies {
				if p.InSquare(e.position, radius) && !yield(e.entity) {
					return
				}
			}
		}
	}
}

// stirred reports whether anything within radius of p may have changed since a step.
func (g *interest) stirred(p Point, radius int32, since step) bool {
	for b := range g.around(p, radius) {
		if b.touched > since {
			return true
		}
	}
	return false
}

// sees reports whether viewer's client may know of e.
func (z *Zone) sees(viewer, e *entity) bool { return z.inSight(viewer.body, e.body) }

func (z *Zone) inSight(viewer, e *body) bool {
	return viewer.position.InSquare(e.position, z.sight) && (!e.life.Ghostly() || viewer.life.Ghostly())
}
