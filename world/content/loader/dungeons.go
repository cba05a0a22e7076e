package loader

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
)

// dungeonLinker applies the [map.NAME] tables of world.toml, and finds the entrance of each private map.
type dungeonLinker struct{ *state }

// mapRules is a table [map.NAME] of world.toml.
type mapRules struct {
	content.Formerly
	Private  bool             `toml:"private"`
	PvP      bool             `toml:"pvp"`
	Entrance content.Location `toml:"entrance"`
}

func (l dungeonLinker) applyMapRules() {
	for _, m := range l.world.Maps {
		m.PvP = l.world.Player.PvP
	}
	written, _ := l.manifest.document.Values["map"].(map[string]any)
	seen := map[*content.Map]bool{}
	for _, name := range slices.Sorted(maps.Keys(l.manifest.Map)) {
		m, rules, at := l.maps.findMap(name), l.manifest.Map[name], l.manifest.at("map", name)
		switch {
		case m == nil && l.maps.mayBeUnread(name):
		case m == nil:
			l.report.add(Error, at, "there is no map %q%s", name, l.maps.suggestMap(name))
		case seen[m]:
			l.report.add(Error, at, "the map %q has two tables", m.Name)
		case rules.Private && !l.report.unread["start"] && m.Index == l.world.Start.Map:
			l.report.add(Error, at, "the map %q has the world's start, so it cannot be private", m.Name)
		case !rules.Private && rules.Entrance.Map != "":
			l.report.add(Error, at, "the map %q has an entrance, which needs private = true", m.Name)
		default:
			if table, _ := written[name].(map[string]any); table["pvp"] != nil {
				m.PvP = rules.PvP
			}
			m.Private, seen[m] = rules.Private, true
			l.names.noteOldNames(content.MapThing, m.Name, rules.Was, l.manifest.at("map", name, "was"))
		}
	}
}

// findEntrances gives each private map the one that world.toml names, or else its nearest way out,
// or else the start.
func (l dungeonLinker) findEntrances() {
	ways := l.publicExits()
	for _, name := range slices.Sorted(maps.Keys(l.manifest.Map)) {
		m, entrance, at := l.maps.findMap(name), l.manifest.Map[name].Entrance, l.manifest.at("map", name, "entrance")
		if m == nil || !m.Private {
			continue
		}
		m.Entrance = l.world.Start
		if way, found := ways[m]; found {
			m.Entrance = way
		}
		if entrance.Map == "" || l.report.unread["map"] {
			continue
		}
		if place, ok := l.maps.require(entrance, at, "the entrance"); ok && l.world.Maps[place.Map].Private {
			l.report.add(Error, at, "the entrance of %q is on the private map %q; it must be outside",
				m.Name, entrance.Map)
		} else if ok {
			m.Entrance = place
		}
	}
}

// publicExits returns where the fewest warps lead from each private map to a public one, if any do.
// Of two ways that are as short, it takes the one by the earlier warp.
func (l dungeonLinker) publicExits() map[*content.Map]nav.Place {
	all := l.world.Maps
	before := make([][]*content.Map, len(all)) // by index: the private maps with a warp to it
	distance := map[*content.Map]int{}         // in warps, to a public map
	var queue []*content.Map
	for _, m := range all {
		if !m.Private {
			queue, distance[m] = append(queue, m), 0
			continue
		}
		for _, warp := range m.Grid.Exits() {
			before[warp.To.Map] = append(before[warp.To.Map], m)
		}
	}
	ways := map[*content.Map]nav.Place{}
	for i := 0; i < len(queue); i++ {
		m := queue[i]
		for _, earlier := range before[m.Index] {
			if _, seen := distance[earlier]; !seen {
				queue, distance[earlier] = append(queue, earlier), distance[m]+1
			}
		}
		for _, warp := range slices.Backward(m.Grid.Exits()) {
			switch d, seen := distance[all[warp.To.Map]]; {
			case !seen || d != distance[m]-1:
			case d == 0:
				ways[m] = warp.To
			default:
				ways[m] = ways[all[warp.To.Map]]
			}
		}
	}
	return ways
}
