package loader

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/content"
)

// kindReader reads the TOML files of items, mobs, skills, NPCs and quests.
type kindReader struct{ *state }

// maxWares, sold and bought together, keeps a shop within a frame.
const maxWares = 32

// locator returns the line of a key, within one table of a file.
type locator func(path ...string) source

// readKinds reads the files that have a table for each kind of a thing, and calls take
// with each. The kind is as the file spells it.
func readKinds[T any](r kindReader, thing string, patterns []string, take func(kind string, value *T, at locator)) {
	definedIn := map[string]string{}
	for _, file := range r.files.glob(content.Plural(thing), patterns) {
		var kinds map[string]T
		doc, _ := r.files.readTOML(file, &kinds)
		r.report.unread[thing] = r.report.unread[thing] || doc == nil
		for _, kind := range slices.Sorted(maps.Keys(kinds)) {
			value, key := kinds[kind], content.Key(kind)
			at := func(path ...string) source { return source{file, doc.Line(append([]string{kind}, path...))} }
			switch other, twice := definedIn[key]; {
			case twice:
				r.report.add(Error, at(), "%s %q is already defined in %s", thing, kind, other)
			case key == "" || len(key) > maxKindSize:
				r.report.add(Error, at(), "the name of this %s's table must have 1 to %d bytes", thing, maxKindSize)
			default:
				definedIn[key] = file
				r.names.add(thing, key)
				take(kind, &value, at)
			}
		}
	}
}

// maxKindSize, in bytes, keeps a whole bag or journal within a frame.
const maxKindSize = 60

func (r kindReader) readMobs() {
	readKinds(r, "mob", r.manifest.Mobs, func(kind string, mob *content.Mob, at locator) {
		r.names.noteOldNames("mob", kind, mob.Was, at("was"))
		r.report.checkStats(mob.Stats, at(), kind)
		r.checkLoot(mob.Loot, at)
		r.checkMobStats(mob, at)
		if mob.Faction != "" {
			r.names.checkReference("faction", &mob.Faction, at("faction"))
		}
		mob.Kind, mob.Name = content.Key(kind), cmp.Or(mob.Name, kind)
		if max(len(mob.Name), len(mob.Look)) > maxNameSize {
			r.report.add(Error, at(), "a mob's name and look each have at most %d bytes", maxNameSize)
		}
		r.world.Mobs[mob.Kind] = mob
	})
}

func (r kindReader) checkShop(npc *content.NPC, at locator) {
	if n := len(npc.Sells) + len(npc.Buys); n > maxWares {
		r.report.add(Error, at(), "%s sells and buys %d items, and may list %d", npc.Kind, n, maxWares)
	}
	for _, list := range []struct {
		key   string
		wares []content.Ware
	}{{"sells", npc.Sells}, {"buys", npc.Buys}} {
		listed := map[string]bool{}
		for i := range list.wares {
			ware, at := &list.wares[i], at(list.key, strconv.Itoa(i+1), "item")
			r.names.checkReference("item", &ware.Item, at)
			if ware.Item == content.Gold {
				r.report.add(Error, at, "a shop cannot sell or buy gold, because prices are in gold")
			} else if listed[ware.Item] {
				r.report.add(Error, at, "%s %s %q twice", npc.Kind, list.key, ware.Item)
			}
			listed[ware.Item] = true
		}
	}
}

func (r kindReader) readQuests() {
	readKinds(r, "quest", r.manifest.Quests, func(kind string, q *content.Quest, at locator) {
		r.names.noteOldNames("quest", kind, q.Was, at("was"))
		q.Kind, q.Name = content.Key(kind), cmp.Or(q.Name, kind)
		r.report.checkLength(q.Name, maxKindSize, at("name"))
		r.report.checkLength(q.Accept, content.MaxLine, at("accept"))
		r.report.checkLength(q.Decline, content.MaxLine, at("decline"))
		r.report.checkLength(q.Offer, content.MaxSpeech, at("offer"))
		r.report.checkLength(q.Thanks, content.MaxSpeech, at("thanks"))
		r.world.Quests, r.names.sources[q] = append(r.world.Quests, q), at
	})
	slices.SortFunc(r.world.Quests, func(a, b *content.Quest) int { return strings.Compare(a.Kind, b.Kind) })
}
