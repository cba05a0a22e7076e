package nav

// Beside returns the cell in or next to an area that is nearest to another, of those that are free, in no warp, not
// walled off from that other, and in sight of the area.
func (g *Grid) Beside(area Rect, from Cell) (cell Cell, found bool) {
	for c := range (Rect{area.X - 1, area.Y - 1, area.Width + 2, area.Height + 2}).Cells {
		inside := Cell{min(max(c.X, area.X), area.X+area.Width-1), min(max(c.Y, area.Y), area.Y+area.Height-1)}
		suits := g.Free(c) && g.WarpAt(c) == NoWarp && g.Connected(from, c) && g.ClearBetween(c, inside)
		if suits && (!found || octile(from, c) < octile(from, cell)) {
			cell, found = c, true
		}
	}
	return cell, found
}
