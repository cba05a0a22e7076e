package content

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/tickhold/tickhold/world/tomlfile"
)

func (l *loader) readMobs() {
	readKinds(l, "mob", l.manifest.Mobs, func(kind string, mob *Mob, at locator) {
		l.checkStats(mob.Stats, at(), kind)
		l.checkLoot(mob.Loot, at)
		if mob.Kind, mob.Name = Key(kind), cmp.Or(mob.Name, kind); max(len(mob.Name), len(mob.Look)) > maxNameSize {
			l.report.add(Error, at(), "a mob's name and look each have at most %d bytes", maxNameSize)
		}
		l.world.Mobs[mob.Kind] = mob
	})
	l.definedMobs = l.kinds["mob"]
}

func (l *loader) checkStats(s Stats, at source, whose string) {
	if s.MinDamage > s.MaxDamage {
		l.report.add(Error, at, "%s: min_damage (%d) is above max_damage (%d)", whose, s.MinDamage, s.MaxDamage)
	}
}

// mob returns a kind of mob. One with no definition gets the default stats, and
// the name of the first spawn area that uses it.
func (l *loader) mob(kind, areaName string, at source) *Mob {
	key := Key(kind)
	if known := l.world.Mobs[key]; known != nil {
		return known
	}
	mob := new(Mob)
	mob.SetDefaults()
	mob.Kind, mob.Name = key, clipped(cmp.Or(areaName, kind), maxNameSize)
	nearest, near := "", false
	if l.mayCompare(len(l.definedMobs)) {
		nearest, near = tomlfile.Nearest(kind, l.definedMobs)
	}
	switch {
	case l.unread["mob"]:
	case near && strings.ContainsFunc(kind, unicode.IsLetter):
		l.report.add(Warning, at, "the mob kind %q has no definition, and gets the default stats; did you mean %q?", kind, nearest)
	default:
		l.undefined = append(l.undefined, kind)
	}
	l.world.Mobs[key], l.kinds["mob"] = mob, append(l.kinds["mob"], key)
	return mob
}

func clipped(text string, size int) string {
	return strings.ToValidUTF8(text[:min(len(text), size)], "")
}

func (l *loader) warnOfUndefinedMobs() {
	const shown = 8
	switch kinds := l.undefined; {
	case len(kinds) == 1:
		l.report.add(Warning, l.inManifest("mobs"), "the mob kind %q has no definition, and gets the default stats", kinds[0])
	case len(kinds) > 1:
		list := strings.Trim(fmt.Sprintf("%q", kinds[:min(len(kinds), shown)]), "[]")
		if len(kinds) > shown {
			list += fmt.Sprintf(" and %d more", len(kinds)-shown)
		}
		l.report.add(Warning, l.inManifest("mobs"), "%d mob kinds have no definition, and get the default stats: %s", len(kinds), list)
	}
}
