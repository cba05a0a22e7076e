package content

import (
	"io/fs"
	"slices"
	"strconv"

	"github.com/tickhold/tickhold/world/nav"
)

// Check reports what [Load] does, and also what does not keep a world from running but
// takes long to find: damaged art, and places that nobody can walk to.
func Check(files fs.FS) *Report {
	l := load(files, true)
	for _, d := range l.drafts {
		if len(d.Faults) == 0 {
			l.checkArt(d)
		}
	}
	if l.document != nil && !l.unread["start"] && !l.unread["warp"] && len(l.unreadMaps) == 0 {
		l.checkWays()
	}
	return l.report
}

func (l *loader) checkArt(d *draft) {
	l.addFaults(Warning, d.TilesetFaults()...)
	for _, layer := range d.Layers {
		_, err := layer.FlippedTiles()
		l.addFaults(Warning, err)
	}
}

// checkWays warns of maps that nobody can reach, and of places where the dead have no
// corpse run. A world with no graveyard at all has chosen to have none.
func (l *loader) checkWays() {
	w, entrances := l.world, []nav.Place{l.world.Start}
	for i, at := range l.manifest.Entrances {
		if place, ok := l.require(at, l.inManifest("entrances", strconv.Itoa(i+1), "map"), "an entrance"); ok {
			entrances = append(entrances, place)
		}
	}
	walkable := w.Atlas.Catchment(entrances)
	reached, stranded := make([]bool, len(w.Maps)), make([][]nav.Cell, len(w.Maps))
	for p := range walkable.Places {
		reached[p.Map] = true
		if _, _, ok := w.Graveyard(p); !ok && len(w.Graveyards) > 0 && !w.Death.Restarts() {
			stranded[p.Map] = append(stranded[p.Map], p.Cell)
		}
	}
	for i, m := range w.Maps {
		at := source{m.File, l.drafts[i].Line}
		if !reached[i] {
			l.report.add(Warning, at, "the map %q cannot be reached from the start; add a warp to it, or if a script sends players there, list that place under entrances", m.Name)
		} else if cells := stranded[i]; len(cells) > 0 {
			x, y := m.Coordinates(cells[len(cells)/2])
			l.report.add(Warning, at, "there is no way back from a graveyard to %d cells of %q, such as (%d, %d), so whoever dies there revives at the start; add a graveyard, or a warp that leads there", len(cells), m.Name, x, y)
		}
		if reached[i] {
			l.checkPosts(m, walkable)
		}
	}
}

func (l *loader) checkPosts(m *Map, walkable *nav.Catchment) {
	for _, post := range m.Posts {
		around := nav.Rect{X: post.Cell.X - TalkReach, Y: post.Cell.Y - TalkReach, Width: 2*TalkReach + 1, Height: 2*TalkReach + 1}
		if !slices.ContainsFunc(slices.Collect(around.Cells), func(c nav.Cell) bool {
			_, _, ok := walkable.Nearest(nav.Place{Map: m.Index, Cell: c})
			return ok
		}) {
			l.report.add(Warning, source{m.File, post.line}, "nobody can walk near enough to the NPC %q to talk; move it, or open a way", post.NPC.Kind)
		}
	}
}
