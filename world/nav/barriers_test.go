package nav

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// barredGrids returns a random grid with barriers, and one that has walls in their place.
func barredGrids(random *rand.Rand) (barred, walled *Grid) {
	const side = 14
	walls, all := make([]bool, side*side), make([]bool, side*side)
	var barriers []uint32
	for i := range walls {
		roll := random.IntN(100)
		walls[i], all[i] = roll < 15, roll < 27
		if all[i] && !walls[i] {
			barriers = append(barriers, uint32(i))
		}
	}
	warps := []Warp{{Area: Rect{random.Int32N(side), random.Int32N(side), 2, 1}}}
	return NewGrid(side, side, walls, warps).WithBarriers(barriers), NewGrid(side, side, all, warps)
}

func finish(f *Finder) (Length, bool) {
	for done := false; !done; {
		_, done = f.Run(7)
	}
	return f.Length()
}

func TestABarrierIsAWallToPathsAndSight(t *testing.T) {
	random, detours, cutOff := rand.New(rand.NewPCG(1, 2)), 0, 0
	var f Finder
	for range 3000 {
		barred, walled := barredGrids(random)
		from, to := Cell{random.Int32N(14), random.Int32N(14)}, Cell{random.Int32N(14), random.Int32N(14)}
		if !walled.Free(from) || !walled.Free(to) {
			continue
		}
		if barred.Clear(from, to) != walled.Clear(from, to) {
			t.Fatalf("the sight from %v to %v differs from that among walls", from, to)
		}
		f.StartPath(barred.WithoutBarriers(), from, to, math.MaxInt)
		open, foundOpen := finish(&f)
		f.StartPath(walled, from, to, math.MaxInt)
		want, wanted := finish(&f)
		f.StartPath(barred, from, to, math.MaxInt)
		if got, found := finish(&f); got != want || found != wanted {
			t.Fatalf("the walk from %v to %v is %v, and among walls it is %v", from, to, got.Cells(), want.Cells())
		}
		if wanted && want > open {
			detours++
		}

		f.StartPathThrough(barred, from, to, math.MaxInt)
		if _, found := finish(&f); !found {
			continue
		}
		barrier, before, passes := f.FirstBarrier()
		firstInTheWay := barred.Barred(barrier) && walled.Connected(from, before)
		if passes == wanted || !foundOpen || passes && !firstInTheWay {
			t.Fatalf("from %v to %v the first barrier is %v after %v (%v)", from, to, barrier, before, passes)
		}
		if passes {
			cutOff++
		}
	}
	if detours < 100 || cutOff < 20 {
		t.Errorf("only %d walks had a detour, and only %d were cut off", detours, cutOff)
	}
}

func TestTheWayOutOfABarrierLeadsThroughNoWall(t *testing.T) {
	// The cell below the first barrier is a wall, and the free cell beyond that is nearer than the end of the row.
	g := NewGrid(4, 3, []bool{false, false, false, false, true, true, true, true, false, false, false, false}, nil)
	if got := g.WithBarriers([]uint32{0, 1, 2}).WaysOut(Cell{}); !slices.Equal(got, []Cell{{3, 0}}) {
		t.Errorf("the ways out are %v", got)
	}
	if got := g.WithBarriers([]uint32{0, 1, 2, 3}).WaysOut(Cell{}); got != nil {
		t.Errorf("a space that is full of barriers has the ways out %v", got)
	}
}
