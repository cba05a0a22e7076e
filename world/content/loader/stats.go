package loader

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/formula"
)

// maxStats keeps a character's sheet within a frame.
const maxStats = 64

// statKind is a name that a formula can hold.
var statKind = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// readStats adds the world's own stats to the built-in ones, and compiles the formulas of both.
func (r kindReader) readStats() {
	table, places := &r.world.Stats, map[content.StatID]locator{}
	*table = content.BuiltInStats()
	for _, s := range table.All {
		r.names.add("stat", s.Kind)
	}
	readKinds(r, "stat", r.manifest.Stats, func(kind string, s *content.Stat, at locator) {
		r.names.noteOldNames("stat", kind, s.Was, at("was"))
		r.report.checkLength(s.Name, maxKindSize, at("name"))
		s.Kind = content.Key(kind)
		id, builtIn := table.Find(s.Kind)
		if builtIn {
			r.extendBuiltIn(table.All[id], s, at)
		} else {
			id, s.Name = content.StatID(len(table.All)), cmp.Or(s.Name, kind)
			table.Add(s)
		}
		places[id], table.AnyShown = at, table.AnyShown || s.Shown
		switch {
		case !statKind.MatchString(s.Kind) || s.Kind == "level":
			r.report.add(Error, at(), `%s: a stat's kind starts with a letter, has only a to z, digits and "_", `+
				`and is not "level"; any other text can be its name`, kind)
		case table.All[id].Min > table.All[id].Max:
			r.report.add(Error, at(), "%s: min (%v) is above max (%v)", kind, table.All[id].Min, table.All[id].Max)
		case len(table.All) == maxStats+1:
			r.report.add(Error, at(), "%s: a world has at most %d stats, with the built-in ones", kind, maxStats)
		}
	})
	r.compileFormulas(places)
}

// extendBuiltIn gives a built-in stat what a world has said of it. Its bounds can only narrow.
func (r kindReader) extendBuiltIn(builtIn, said *content.Stat, at locator) {
	if said.Base != 0 || said.PerLevel != 0 {
		r.report.add(Error, at(), "%s is built in, so its base and growth are under [player] in world.toml; "+
			`to add to those, write a formula such as plus = "2 * (level - 1)"`, said.Kind)
	}
	builtIn.Name, builtIn.Shown = cmp.Or(said.Name, builtIn.Name), said.Shown
	builtIn.Plus, builtIn.Times, builtIn.Min = said.Plus, said.Times, max(builtIn.Min, said.Min)
	if said.Max < content.MaxStat {
		builtIn.Max = min(builtIn.Max, said.Max)
	}
}

func (r kindReader) compileFormulas(places map[content.StatID]locator) {
	table := &r.world.Stats
	sources := make([][]content.StatID, len(table.All))
	for i, s := range table.All {
		resolve := func(name string) (int, error) {
			source, found := table.Find(name)
			switch {
			case name == "level":
				return len(table.All), nil
			case !found:
				return 0, fmt.Errorf("there is no stat %q%s", name, r.names.suggest(name, r.names.kinds["stat"]))
			}
			sources[i] = append(sources[i], source)
			return int(source), nil
		}
		compile := func(key, text string) formula.Formula {
			if strings.TrimSpace(text) == "" {
				return nil
			}
			compiled, err := formula.Parse(text, resolve)
			if err != nil && !r.report.unread["stat"] {
				r.report.add(Error, places[content.StatID(i)](key), "%s: %s = %q: %v", s.Kind, key, text, err)
			}
			return compiled
		}
		s.Addend, s.Factor = compile("plus", s.Plus), compile("times", s.Times)
	}
	r.orderStats(sources, places)
}

// orderStats puts each stat after its sources, and reports those that derive from themselves.
func (r kindReader) orderStats(sources [][]content.StatID, places map[content.StatID]locator) {
	table := &r.world.Stats
	table.Order = nil
	var visit func(id content.StatID, path []string)
	visit = func(id content.StatID, path []string) {
		kind := table.All[id].Kind
		if at := slices.Index(path, kind); at >= 0 {
			circle := strings.Join(append(slices.Clone(path[at:]), kind), " needs ")
			r.report.add(Error, places[id](), "%s derives from itself: %s", kind, circle)
		} else if !slices.Contains(table.Order, id) {
			for _, source := range slices.Compact(slices.Sorted(slices.Values(sources[id]))) {
				visit(source, append(path, kind))
			}
			table.Order = append(table.Order, id)
		}
	}
	for id := range table.All {
		visit(content.StatID(id), nil)
	}
}

// checkAmounts turns the keys of a table of stats into kinds, and reports those that are none.
func (r kindReader) checkAmounts(amounts *map[string]float64, at locator, path ...string) {
	if len(*amounts) == 0 {
		return
	}
	byKind := map[string]float64{}
	for _, typed := range slices.Sorted(maps.Keys(*amounts)) {
		kind, place := typed, at(append(slices.Clone(path), typed)...)
		r.names.checkReference("stat", &kind, place)
		if _, twice := byKind[kind]; twice {
			r.report.add(Error, place, "the stat %q is named twice", kind)
		}
		byKind[kind] = (*amounts)[typed]
	}
	*amounts = byKind
}

// checkModifiers checks the keys plus and times of the table at a path.
func (r kindReader) checkModifiers(m *content.Modifiers, at locator, path ...string) {
	r.checkAmounts(&m.Plus, at, append(slices.Clone(path), "plus")...)
	r.checkAmounts(&m.Times, at, append(slices.Clone(path), "times")...)
}

// checkRequirements checks the key requires.
func (r kindReader) checkRequirements(requires *content.Requirements, at locator) {
	r.checkAmounts(&requires.Stats, at, "requires", "stats")
	for i := range requires.Classes {
		r.names.checkReference("class", &requires.Classes[i], at("requires", "classes"))
	}
	if requires.Level > r.world.Player.MaxLevel {
		r.report.add(Warning, at("requires", "level"), "no character will ever have level %d", requires.Level)
	}
}

func (r kindReader) checkMobStats(mob *content.Mob, at locator) {
	r.checkAmounts(&mob.Bases, at, "stats")
	for _, kind := range []string{"health", "min_damage", "max_damage", "cooldown", "regen", "reach", "speed"} {
		if _, found := mob.Bases[kind]; found {
			r.report.add(Error, at("stats", kind), "a mob's %s is a key of its own, and does not go in stats", kind)
		}
	}
}
