package space

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
)

// Barriers is the cells that are blocked in one zone alone. While there are any, the zone's Map is a copy whose
// grid has them, so every rule that asks that grid respects them. A change makes a new copy.
type Barriers struct {
	z        *zone.State
	movement *Movement
	section  view.Section
	// told has the barriers that each client knows.
	told *entity.Component[[]uint32]
	// grid is the latest that was given barriers.
	grid *nav.Grid
}

func newBarriers(m *Movement, views *view.Views) *Barriers {
	z := m.z
	b := &Barriers{z: z, movement: m, told: entity.NewComponent[[]uint32](z.Entities), grid: z.Map.Grid}
	b.section = views.NewSection(b.write)
	z.On.ClientAttached.Subscribe(func(e *entity.Entity) {
		if told := b.told.Find(e.Body); told != nil {
			*told = nil
		}
		if len(b.grid.Barriers()) > 0 {
			b.section.Resend(e)
		}
	})
	z.On.Reloading.Subscribe(func(*content.World) { b.set(b.grid.Barriers()) }) // the walls are the same
	z.On.Arrived.Subscribe(func(a zone.Arrival) { b.moveOut(a.Entity) })
	z.On.LifeChanged.Subscribe(b.undoTrespass)
	z.On.EnteredBucket.Subscribe(func(e *entity.Entity) {
		if !e.IsCharacter { // which is not loaded yet when it is added
			b.moveOut(e)
		}
	})
	return b
}

// Block adds a barrier to each cell of an area that is no wall, and moves aside whoever is there.
func (b *Barriers) Block(area nav.Rect, gaps nav.Gaps) {
	barriers := slices.Clone(b.grid.Barriers())
	for _, index := range b.indexes(area, gaps) {
		at, _ := slices.BinarySearch(barriers, index)
		barriers = slices.Insert(barriers, at, index)
	}
	b.change(barriers)
	corner, inArea := geom.Centre(nav.Cell{X: area.X, Y: area.Y}), func(e *entity.Entity) bool {
		return area.Holds(e.Position.Cell(), gaps)
	}
	for _, e := range b.z.Nearest(corner, float64(area.Width+area.Height), inArea) {
		b.moveOut(b.z.Entities.Of(e.Body))
	}
}

// Unblock takes back one call of Block. A cell that several have blocked stays so until the last.
func (b *Barriers) Unblock(area nav.Rect, gaps nav.Gaps) {
	barriers := slices.Clone(b.grid.Barriers())
	for _, index := range b.indexes(area, gaps) {
		at, _ := slices.BinarySearch(barriers, index)
		barriers = slices.Delete(barriers, at, at+1)
	}
	b.change(barriers)
}

func (b *Barriers) indexes(area nav.Rect, gaps nav.Gaps) (all []uint32) {
	walls := b.grid.WithoutBarriers()
	for c := range area.Cells {
		if area.Holds(c, gaps) && walls.Free(c) {
			all = append(all, walls.Index(c))
		}
	}
	return all
}

func (b *Barriers) change(barriers []uint32) {
	b.set(barriers)
	for _, id := range b.z.Characters {
		b.section.Resend(b.z.Entities.Body(id).Entity)
	}
}

func (b *Barriers) set(barriers []uint32) {
	z := b.z
	undo.Save(z.Undo, &z.Map)
	undo.Save(z.Undo, &b.grid)
	z.Map = z.World.Maps[z.Map.Index]
	b.grid = z.Map.Grid.WithBarriers(barriers)
	if len(barriers) > 0 {
		z.Map = new(*z.Map)
		z.Map.Grid = b.grid
	}
}

// moveOut puts e beside the barrier that it is in, if it is in one.
func (b *Barriers) moveOut(e *entity.Entity) {
	if len(b.grid.Barriers()) == 0 || e.Object != nil {
		return
	}
	if to := outsideBarriers(b.movement.gridFor(e), e.Position); to != e.Position {
		b.movement.Put(e, to)
	}
}

// FreeCell returns a cell, or if a barrier blocks that, the one where [Movement.Put] stands a mob instead.
func (b *Barriers) FreeCell(c nav.Cell) nav.Cell {
	return outsideBarriers(b.grid, geom.Centre(c)).Cell()
}

// outsideBarriers returns a point, or if a barrier blocks that, the middle of the nearest cell to step out to.
func outsideBarriers(grid *nav.Grid, at geom.Point) geom.Point {
	if !grid.Barred(at.Cell()) {
		return at
	}
	ways := grid.WaysOut(at.Cell())
	if len(ways) == 0 {
		return at
	}
	return geom.Centre(slices.MinFunc(ways, func(a, b nav.Cell) int {
		return cmp.Compare(at.Distance(geom.Centre(a)), at.Distance(geom.Centre(b)))
	}))
}

// undoTrespass keeps a death from being a way past a door. A ghost may revive some cells from its corpse or from a
// graveyard. If it cannot see any of those from there, it comes back on the nearest.
func (b *Barriers) undoTrespass(e *entity.Entity) {
	z := b.z
	if len(b.grid.Barriers()) == 0 || e.Player == nil || !e.Alive() {
		return
	}
	var places []geom.Point
	if death := &e.Player.Death; death.Map == z.Map.Name {
		places = append(places, geom.Centre(death.Position.Cell()))
	}
	for _, graveyard := range z.World.Graveyards {
		if graveyard.Map == z.Map.Index {
			places = append(places, geom.Centre(graveyard.Cell))
		}
	}
	places = slices.DeleteFunc(places, func(p geom.Point) bool {
		return !e.Position.Within(z.World.Death.Radius, p) || !b.grid.WithoutBarriers().Free(p.Cell())
	})
	inSight := func(p geom.Point) bool { return b.grid.Free(p.Cell()) && b.grid.Clear(e.Position.Cell(), p.Cell()) }
	switch {
	case len(places) == 0:
		b.moveOut(e)
	case b.grid.Barred(e.Position.Cell()) || !slices.ContainsFunc(places, inSight):
		b.movement.Put(e, slices.MinFunc(places, func(p, q geom.Point) int {
			return cmp.Compare(e.Position.Distance(p), e.Position.Distance(q))
		}))
	}
}

// write tells a client how the barriers differ from those that it knows.
func (b *Barriers) write(f view.Frame) {
	told, now := b.told.Of(f.Entity), b.grid.Barriers()
	change := &proto.Barriers{Blocked: missingFrom(*told, now), Freed: missingFrom(now, *told)}
	*told = now
	if len(change.Blocked)+len(change.Freed) > 0 {
		f.Add(&proto.View{Barriers: change})
	}
}

// missingFrom returns, once each, the wanted numbers that a list lacks. Both are in order.
func missingFrom(list, wanted []uint32) (missing []uint32) {
	for _, n := range wanted {
		for len(list) > 0 && list[0] < n {
			list = list[1:]
		}
		if len(list) == 0 || list[0] != n {
			missing = append(missing, n)
		}
	}
	return slices.Compact(missing)
}
