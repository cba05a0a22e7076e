package content

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/tomlfile"
)

func (l *loader) readMobs() {
	definedIn := map[string]string{}
	for _, file := range l.glob("mobs", l.manifest.Mobs) {
		var kinds map[string]Mob
		doc := l.readTOML(file, &kinds)
		for _, kind := range slices.Sorted(maps.Keys(kinds)) {
			mob, key, at := kinds[kind], strings.ToLower(kind), source{file, doc.Line(tomlfile.Path{kind})}
			if other, ok := definedIn[key]; ok {
				l.report.add(Error, at, "mob %q is already defined in %s", kind, other)
			}
			l.checkStats(mob.Stats, at, kind)
			l.checkLoot(mob.Loot, func(path ...string) source { return source{file, doc.Line(append([]string{kind}, path...))} })
			if mob.Name = cmp.Or(mob.Name, kind); max(len(mob.Name), len(mob.Look)) > maxNameSize {
				l.report.add(Error, at, "a mob's name and look each have at most %d bytes", maxNameSize)
			}
			l.mobs[key], definedIn[key] = &mob, file
		}
	}
}

func (l *loader) checkStats(s Stats, at source, whose string) {
	if s.MinDamage > s.MaxDamage {
		l.report.add(Error, at, "%s: min_damage (%d) is above max_damage (%d)", whose, s.MinDamage, s.MaxDamage)
	}
}

// mob returns a kind of mob. One with no definition gets the default stats, and
// the name of the first spawn area that uses it.
func (l *loader) mob(kind, areaName string) *Mob {
	key := strings.ToLower(kind)
	if l.mobs[key] == nil {
		mob := new(Mob)
		mob.SetDefaults()
		mob.Name = cmp.Or(areaName, kind)
		mob.Name = strings.ToValidUTF8(mob.Name[:min(len(mob.Name), maxNameSize)], "")
		l.mobs[key], l.undefined = mob, append(l.undefined, kind)
	}
	return l.mobs[key]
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
