package loader

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/internal/mapfile"
	"github.com/tickhold/tickhold/world/nav"
)

// require resolves a place without which the world cannot run.
func (x *mapIndex) require(at content.Location, from source, what string) (place nav.Place, ok bool) {
	place, err := x.resolve(at)
	if err != nil && !errors.Is(err, errReported) {
		x.report.add(Error, from, "%s is at %v", what, err)
	}
	return place, err == nil
}

// resolve returns the free cell that at names. Its error continues a sentence
// such as "the warp leads to".
func (x *mapIndex) resolve(at content.Location) (nav.Place, error) {
	m := x.findMap(at.Map)
	if m == nil {
		return nav.Place{}, x.noSuchMap(at.Map)
	}
	d, cell := x.drafts[m.Index], m.Cell(at.X, at.Y)
	if d.free(cell) {
		return nav.Place{Map: m.Index, Cell: cell}, nil
	}
	hint := ""
	if near := nav.Nearest(cell, suggestionRange, d.free); near != nil {
		x, y := m.Coordinates(near[0])
		hint = fmt.Sprintf("; (%d, %d) is free", x, y)
	}
	if !d.bounds().Holds(cell, nil) {
		return nav.Place{}, fmt.Errorf("(%d, %d), which is off the %d×%d map %q%s",
			at.X, at.Y, d.Width, d.Height, m.Name, hint)
	}
	return nav.Place{}, fmt.Errorf("(%d, %d) of %q, which is a wall%s", at.X, at.Y, m.Name, hint)
}

func (x *mapIndex) noSuchMap(name string) error {
	if x.mayBeUnread(name) {
		return errReported
	}
	return fmt.Errorf("%q, which is not a map%s", name, x.suggestMap(name))
}

// suggestionRange is how many cells away a free one is still worth naming.
const suggestionRange = 5

func (x *mapIndex) mayBeUnread(name string) bool {
	return len(x.drafts) == 0 || x.unreadLayout ||
		slices.Contains(x.unread, content.Key(name)) || slices.Contains(x.unread, content.Key(mapfile.Stem(name))) ||
		len(x.unread) > 0 && x.manifest.Tiled.Maps.NameProperty != ""
}
