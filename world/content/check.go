package content

import (
	"io/fs"
	"strconv"

	"github.com/tickhold/tickhold/world/nav"
)

// Check reports what [Load] does, and also what does not keep a world from running but
// takes long to find: damaged art, places that nobody can walk to, warps that arrive inside
// others, and quests that cannot be finished.
func Check(files fs.FS) *Report {
	l := load(files, true)
	for _, d := range l.drafts {
		if len(d.Faults) == 0 {
			l.checkArt(d)
		}
	}
	l.suggestCollisionRules()
	l.checkArrivals()
	if l.document == nil || l.unread["start"] || l.unread["warp"] || len(l.unreadMaps) > 0 || l.unreadLayout {
		return l.report
	}
	l.checkUnlistedLayouts()
	l.checkUnusedDoors()
	l.checkPatternIsUsed()
	entrances := l.resolveEntrances()
	l.checkWays(entrances)
	if !l.report.failed() {
		l.checkQuests(entrances)
	}
	return l.report
}

// resolveEntrances returns the start, and the places that world.toml lists under entrances.
func (l *loader) resolveEntrances() []nav.Place {
	entrances := []nav.Place{l.world.Start}
	for i, at := range l.manifest.Entrances {
		if place, ok := l.require(at, l.inManifest("entrances", strconv.Itoa(i+1), "map"), "an entrance"); ok {
			entrances = append(entrances, place)
		}
	}
	return entrances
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
func (l *loader) checkWays(entrances []nav.Place) {
	w := l.world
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
		if !reachesNear(walkable, m, []nav.Cell{post.Cell}, TalkReach) {
			l.report.add(Warning, source{m.File, post.line}, "nobody can walk near enough to the NPC %q to talk; move it, or open a way", post.NPC.Kind)
		}
	}
}
