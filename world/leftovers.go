package world

import (
	"slices"

	"github.com/tickhold/tickhold/world/nav"
)

// drainCause is that of the entries in the ledger that move loot between shards.
const drainCause = "drain"

func (z *Zone) doHandOver(o HandOver) {
	left := Leftovers{From: z.config.ID, Edition: z.world.Edition()}
	for e := range z.entities.all {
		if e.loot == nil || e.gone {
			continue
		}
		x, y := z.area.Coordinates(e.position.Cell())
		left.Loot = append(left.Loot, Heap{e.loot.Goods, x, y, e.loot.owners, e.loot.freeAt, e.timers[thinkTimer].at})
		z.book(e.loot.Goods, z.ground(), Holder{InTransit, left.From}, drainCause)
		z.removeLoot(e)
	}
	left.Timers = z.scripts.timers.export(func(p *pendingTimer) bool {
		isHere := func(n NamedEntity) bool { return z.character(n.Character) != nil || n.Character == 0 && !n.Foreign }
		stays := slices.ContainsFunc(p.Entities, isHere) || p.Chain != nil && z.character(p.Chain.Character) != nil
		return o.Final || !stays || p.fromStart() && p.drivesChain()
	})
	z.handedOver = o.Final
	z.report(0, HandedOver{left, o.Final})
}

func (z *Zone) doTakeOver(o TakeOver) {
	if !z.populated {
		z.populate()
		z.tellScripts() // so that the timers of "start" are there to be merged
	}
	z.scripts.timers.inherit(z, o.Leftovers.Timers)
	for _, heap := range o.Leftovers.Loot {
		z.book(heap.Goods, Holder{InTransit, o.Leftovers.From}, z.ground(), drainCause)
		cell, found := nearestFree(z.area.Grid, z.area.Cell(heap.X, heap.Y))
		if found && z.floor.heaps < maxLoot {
			l := &loot{heap.Goods, heap.Owners, heap.FreeAt}
			renameHeap(z, l, o.Leftovers.Edition)
			z.putDownUntil(heap.Expires, Centre(cell), l)
		} else {
			z.book(heap.Goods, z.ground(), Holder{Kind: Lost}, drainCause)
		}
	}
	z.report(0, TakenOver{o.Number})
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
