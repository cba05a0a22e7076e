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

// TakeOver puts down the loot that another shard has handed over.
func (r *Rules) TakeOver(left *zoneio.Leftovers) {
	z := r.z
	for _, one := range left.Loot {
		z.Book(one.Goods, zoneio.Holder{Kind: zoneio.InTransit, ID: left.From}, z.Ground(), drainCause)
		cell, found := nearestFree(z.Map.Grid, z.Map.Cell(one.X, one.Y))
		if !found || r.totals.heaps == maxHeaps {
			z.Book(one.Goods, z.Ground(), zoneio.Holder{Kind: zoneio.Lost}, drainCause)
			continue
		}
		h := heap{one.Goods, one.Owners, one.FreeAt, one.Expires}
		r.rename(&h, left.Edition)
		r.put(h, geom.Centre(cell))
	}
}

// nearestFree returns the closest cell to c that can be stood on, for a map whose walls have moved.
func nearestFree(grid *nav.Grid, c nav.Cell) (nav.Cell, bool) {
	bounds := grid.Bounds()
	c = nav.Cell{X: min(max(c.X, 0), bounds.Width-1), Y: min(max(c.Y, 0), bounds.Height-1)}
	for radius := range max(bounds.Width, bounds.Height) {
		for along := range radius + 1 {
			for _, d := range [...]nav.Cell{{X: radius, Y: along}, {X: along, Y: radius}} {
				for _, sign := range [...]nav.Cell{{X: 1, Y: 1}, {X: -1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: -1}} {
					if near := (nav.Cell{X: c.X + sign.X*d.X, Y: c.Y + sign.Y*d.Y}); grid.Free(near) {
						return near, true
					}
				}
			}
		}
	}
	return c, false
}
