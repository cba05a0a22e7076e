// Package interest finds the entities near a point.
package interest

import (
	"iter"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/nav"
)

// minBucket bounds the number of buckets on a large map with short sight.
const minBucket = 8 * proto.UnitsPerCell

// Grid divides a map into square buckets of whole cells, each at least as wide as a character sees.
type Grid struct {
	// Step is the zone's present step.
	Step entity.Step

	undo                *undo.Log
	size, columns, rows int32
	buckets             []Bucket
}

// Bucket is the entities in one square.
type Bucket struct {
	Bodies []*entity.Body
	// Characters is how many of those are characters.
	Characters int32
	Index      int32
	// changed is the latest step in which anything in it changed, so a viewer among quiet buckets costs nothing.
	changed entity.Step
}

// NewGrid returns an empty grid.
func NewGrid(bounds nav.Rect, sight int32, log *undo.Log) *Grid {
	cells := (max(sight, minBucket) + proto.UnitsPerCell - 1) / proto.UnitsPerCell
	g := &Grid{undo: log, size: cells * proto.UnitsPerCell}
	g.columns, g.rows = bounds.Width/cells+1, bounds.Height/cells+1
	g.buckets = make([]Bucket, g.columns*g.rows)
	for i := range g.buckets {
		g.buckets[i].Index = int32(i)
	}
	return g
}

// Len returns the number of buckets.
func (g *Grid) Len() int { return len(g.buckets) }

// BucketAt returns the index of the bucket that p lies in.
func (g *Grid) BucketAt(p geom.Point) int32 { return p.Y/g.size*g.columns + p.X/g.size }

// Add files e under its position.
func (g *Grid) Add(e *entity.Entity) {
	bucket := g.BucketAt(e.Position)
	g.insert(e, bucket, int32(len(g.buckets[bucket].Bodies)))
	if g.undo.Open() {
		g.undo.Add(func() { g.Remove(e) })
	}
}

// insert puts e at an index of a bucket, and whoever was there at the end. That is the exact reverse of Remove.
func (g *Grid) insert(e *entity.Entity, bucket, index int32) {
	b := &g.buckets[bucket]
	b.Bodies = append(b.Bodies, e.Body)
	end, other := len(b.Bodies)-1, b.Bodies[index]
	b.Bodies[end], other.Entity.IndexInBucket = other, int32(end)
	b.Bodies[index], e.IndexInBucket, e.Bucket = e.Body, index, bucket
	if e.IsCharacter {
		b.Characters++
	}
	g.Touch(e.Body)
}

// Remove takes e out.
func (g *Grid) Remove(e *entity.Entity) {
	bucket, index := e.Bucket, e.IndexInBucket
	if g.undo.Open() {
		g.undo.Add(func() { g.insert(e, bucket, index) })
	}
	g.Touch(e.Body)
	b := &g.buckets[bucket]
	if e.IsCharacter {
		b.Characters--
	}
	end := len(b.Bodies) - 1
	last := b.Bodies[end]
	b.Bodies[index], last.Entity.IndexInBucket = last, index
	b.Bodies[end], b.Bodies = nil, b.Bodies[:end]
}

// Touch notes that a body has changed in this step.
func (g *Grid) Touch(b *entity.Body) { g.buckets[b.Bucket].changed = g.Step }

// These are functions so that their callers import this package. The compiler does not otherwise inline them, and
// each loop would allocate.

// Around yields the buckets that reach within radius of p.
func Around(g *Grid, p geom.Point, radius int32) iter.Seq[*Bucket] {
	return func(yield func(*Bucket) bool) {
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

// Neighbours yields p's bucket and those beside it.
func Neighbours(g *Grid, p geom.Point) iter.Seq[*Bucket] { return Around(g, p, g.size) }

// Near yields the bodies at most radius from p along each axis. The caller must not add, move or remove any meanwhile.
func Near(g *Grid, p geom.Point, radius int32) iter.Seq[*entity.Body] {
	return func(yield func(*entity.Body) bool) {
		for b := range Around(g, p, radius) {
			for _, body := range b.Bodies {
				if p.InSquare(body.Position, radius) && !yield(body) {
					return
				}
			}
		}
	}
}

// ChangedSince reports whether anything within radius of p may have changed after a step.
func (g *Grid) ChangedSince(p geom.Point, radius int32, step entity.Step) bool {
	for b := range Around(g, p, radius) {
		if b.changed > step {
			return true
		}
	}
	return false
}
