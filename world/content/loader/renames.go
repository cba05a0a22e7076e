package loader

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/world/content"
)

// renameLinker records which names the world has changed or removed.
type renameLinker struct{ *state }

// oldName is one entry of a "was".
type oldName struct {
	content.Name
	typed, now string
	at         source
}

// linkOldNames checks each "was" and the table [removed], once all kinds are known.
func (l renameLinker) linkOldNames() {
	was, removed := content.Renames{}, map[content.Name]bool{}
	for _, old := range l.names.oldNames {
		switch other, claimed := was[old.Key()]; {
		case old.Kind == "":
			l.report.add(Error, old.at, "%s: was has an empty name", old.now)
		case old.Kind == old.now: // only its spelling has changed
		case l.world.Has(old.Name):
			l.report.add(Error, old.at,
				`%s lists %q in "was", but the world still has the %s %q; rename or remove that everywhere`,
				old.now, old.typed, old.Thing, old.Kind)
		case claimed && other != old.now:
			l.report.add(Error, old.at, `%s and %s both list %q in "was"; only one can take over its saved data`,
				other, old.now, old.typed)
		default:
			was[old.Key()] = old.now
		}
	}
	r := l.manifest.Removed
	lists := map[string][]string{
		content.ItemThing: r.Items, content.MapThing: r.Maps, content.MobThing: r.Mobs,
		content.QuestThing: r.Quests, content.SkillThing: r.Skills, content.StatThing: r.Stats,
		content.ClassThing: r.Classes, content.FactionThing: r.Factions, content.RecipeThing: r.Recipes,
		content.ContainerThing: r.Containers,
	}
	for _, thing := range slices.Sorted(maps.Keys(lists)) {
		for _, typed := range lists[thing] {
			name := content.Name{Thing: thing, Kind: content.Key(typed)}
			l.checkRemoval(name, was)
			removed[name] = true
		}
	}
	l.world.SetOldNames(was, removed)
}

func (l renameLinker) checkRemoval(n content.Name, was content.Renames) {
	at := l.manifest.at("removed", content.Plural(n.Thing))
	if l.world.Has(n) {
		l.report.add(Error, at, "the %s %q is listed as removed, but the world has it", n.Thing, n.Kind)
	} else if now, renamed := was[n.Key()]; renamed {
		l.report.add(Error, at,
			`the %s %q is listed as removed, but %s lists it in "was"; keep only one of the two`,
			n.Thing, n.Kind, now)
	}
}
