package loader

import (
	"io/fs"
	"strconv"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
)

// Check reports what [Load] does, and also what does not keep a world from running but
// takes long to find: all that [LoadDraft] finds, damaged art, places that nobody can walk to, warps that
// arrive inside others, and quests that cannot be finished.
func Check(files fs.FS) *Report {
	l := newLoader(files)
	l.checking = true
	l.run()
	checker(l).run()
	return l.report
}

// LoadDraft is [Load] for a world that is being edited. It adds the checks that are quick enough to run at each save:
// for files that are not read, and for wrong names in scripts.
func LoadDraft(files fs.FS) (*content.World, *Report) {
	l := newLoader(files)
	l.run()
	checker(l).runQuickChecks()
	return l.result()
}

// checker looks for the problems that [Load] does not report, in a world that has been read.
type checker struct{ *state }

func (c checker) runQuickChecks() {
	if c.manifest.document != nil {
		c.checkStrayFiles()
	}
	if !c.report.failed() {
		c.checkScriptNames()
	}
}

func (c checker) run() {
	c.runQuickChecks()
	c.checkPictures()
	c.suggestCollisionRules()
	c.checkArrivals()
	lacksMaps := len(c.maps.unread) > 0 || c.maps.unreadLayout
	if c.manifest.document == nil || c.report.unread["start"] || c.report.unread["warp"] || lacksMaps {
		return
	}
	c.checkUnlistedLayouts()
	c.checkUnusedDoors()
	c.checkPatternIsUsed()
	entrances := c.resolveEntrances()
	c.checkReachability(entrances)
	if !c.report.failed() {
		c.checkObjects()
		c.checkQuests(entrances)
	}
}

// resolveEntrances returns the start, and the places that world.toml lists under entrances.
func (c checker) resolveEntrances() []nav.Place {
	entrances := []nav.Place{c.world.Start}
	for i, at := range c.manifest.Entrances {
		if place, ok := c.maps.require(at, c.manifest.at("entrances", strconv.Itoa(i+1), "map"), "an entrance"); ok {
			entrances = append(entrances, place)
		}
	}
	return entrances
}

// checkReachability warns of maps that nobody can reach, and of places where the dead have no
// corpse run. A world with no graveyard at all has chosen to have none.
func (c checker) checkReachability(entrances []nav.Place) {
	w := c.world
	walkable := w.Atlas.Catchment(entrances)
	reached, stranded := make([]bool, len(w.Maps)), make([][]nav.Cell, len(w.Maps))
	for p := range walkable.Places {
		reached[p.Map] = true
		if _, _, ok := w.Graveyard(p); !ok && len(w.Graveyards) > 0 && !w.Death.Restarts() {
			stranded[p.Map] = append(stranded[p.Map], p.Cell)
		}
	}
	for i, m := range w.Maps {
		at := source{m.File, c.maps.drafts[i].Line}
		if !reached[i] {
			c.report.add(Warning, at, "the map %q cannot be reached from the start; add a warp to it, "+
				"or if a script sends players there, list that place under entrances", m.Name)
		} else if cells := stranded[i]; len(cells) > 0 {
			x, y := m.Coordinates(cells[len(cells)/2])
			c.report.add(Warning, at, "there is no way back from a graveyard to %d cells of %q, such as (%d, %d), "+
				"so whoever dies there revives at the start; add a graveyard, or a warp that leads there",
				len(cells), m.Name, x, y)
		}
		if reached[i] {
			c.checkPosts(m, walkable)
			c.checkPlacements(m, walkable)
		}
	}
}

func (c checker) checkPosts(m *content.Map, walkable *nav.Catchment) {
	for _, post := range m.Posts {
		if !reachesInto(walkable, m, aroundCells(content.TalkReach, post.Cell)) {
			c.report.add(Warning, source{m.File, post.Line},
				"nobody can walk near enough to the NPC %q to talk; move it, or open a way", post.NPC.Kind)
		}
	}
}
