package bot

import (
	"math/rand/v2"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// random makes a bot's random choices, from its seed.
type random struct{ *rand.Rand }

// between returns a random duration.
func (r random) between(least, most time.Duration) time.Duration {
	return least + time.Duration(r.Int64N(int64(most-least)))
}

// cellNear returns a cell to stand in that can be reached from another, within
// a radius of it. If it finds none it returns that other.
func (r random) cellNear(grid *nav.Grid, from nav.Cell, radius int32) (cell nav.Cell, found bool) {
	for range 32 {
		cell = nav.Cell{X: from.X + r.Int32N(2*radius+1) - radius, Y: from.Y + r.Int32N(2*radius+1) - radius}
		if standable(grid, from, cell) {
			return cell, true
		}
	}
	return from, false
}

// anyCell returns any cell to stand in that can be reached from another.
func (r random) anyCell(grid *nav.Grid, from nav.Cell) nav.Cell {
	bounds := grid.Bounds()
	for range 1000 {
		cell := nav.Cell{X: r.Int32N(bounds.Width), Y: r.Int32N(bounds.Height)}
		if standable(grid, from, cell) {
			return cell
		}
	}
	return from
}

func standable(grid *nav.Grid, from, cell nav.Cell) bool {
	return grid.Connected(from, cell) && grid.WarpAt(cell) == nav.NoWarp
}

// goodsFrom returns some of what is in the bag, which may be no gold.
func (r random) goodsFrom(bag *proto.Bag) *proto.Goods {
	if i := r.IntN(len(bag.Stacks) + 1); i < len(bag.Stacks) && !bag.Stacks[i].Worn {
		return &proto.Goods{Item: bag.Stacks[i].Item, Count: 1 + r.Int64N(int64(bag.Stacks[i].Count))}
	}
	return &proto.Goods{Item: gold, Count: int64(min(bag.Gold, 1+r.Uint64N(20)))}
}

func oneOf[T any](b *Bot, all ...T) T { return all[b.random.IntN(len(all))] }
