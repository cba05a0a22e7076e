package loot

import (
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/zoneio"
)

// drainCause is that of the entries in the ledger that move loot between shards.
const drainCause = "drain"

// HandOver takes all loot off the ground, for another shard.
func (r *Rules) HandOver() (all []zoneio.Heap) {
	z := r.z
	for _, e := range r.all() {
		h := r.heaps.Of(e)
		x, y := z.Map.Coordinates(e.Position.Cell())
		all = append(all, zoneio.Heap{
			Goods: h.Goods, X: x, Y: y, Owners: h.owners, FreeAt: h.freeAt, Expires: h.expires,
		})
		z.Book(h.Goods, z.Ground(), zoneio.Holder{Kind: zoneio.InTransit, ID: z.ShardID}, drainCause)
		r.remove(e)
	}
	return all
}

// TakeOver puts down the loot that another shard has handed over, on the nearest free cell if walls have moved.
func (r *Rules) TakeOver(left *zoneio.Leftovers) {
	z, grid := r.z, r.z.Map.Grid
	anywhere := grid.Bounds().Width + grid.Bounds().Height
	for _, one := range left.Loot {
		z.Book(one.Goods, zoneio.Holder{Kind: zoneio.InTransit, ID: left.From}, z.Ground(), drainCause)
		free := nav.Nearest(grid.Inside(z.Map.Cell(one.X, one.Y)), anywhere, grid.Free)
		if free == nil || r.totals.heaps == maxHeaps {
			z.Book(one.Goods, z.Ground(), zoneio.Holder{Kind: zoneio.Lost}, drainCause)
			continue
		}
		h := heap{one.Goods, one.Owners, one.FreeAt, one.Expires}
		r.rename(&h, left.Edition)
		r.put(h, geom.Centre(free[len(free)-1]))
	}
}
