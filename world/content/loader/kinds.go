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

// These limits keep a skillbook and a shop within a frame.
const (
	maxSkills = 64
	maxWares  = 32 // sold and bought together
)

// locator returns the line of a key, within one table of a file.
type locator func(path ...string) source

// readKinds reads the files that have a table for each kind of a thing, and calls take
// with each. The kind is as the file spells it.
func readKinds[T any](r kindReader, thing string, patterns []string, take func(kind string, value *T, at locator)) {
	definedIn := map[string]string{}
	for _, file := range r.files.glob(thing+"s", patterns) {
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
				r.report.add(Error, at(), "a kind of %s has 1 to %d bytes", thing, maxKindSize)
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

func (r kindReader) readItems() {
	r.names.add("item", content.Gold)
	readKinds(r, "item", r.manifest.Items, func(kind string, item *content.Item, at locator) {
		r.names.noteOldNames("item", kind, item.Was, at("was"))
		item.Kind, item.Name, item.Slot = content.Key(kind), cmp.Or(item.Name, kind), content.Key(item.Slot)
		switch {
		case item.Kind == content.Gold:
			r.report.add(Error, at(), "item %q is already defined in the server", kind)
		case max(len(item.Name), len(item.Slot)) > maxKindSize:
			r.report.add(Error, at(), "an item's name and slot each have at most %d bytes", maxKindSize)
		case item.Slot != "" && item.Stack > 1:
			r.report.add(Error, at(), "%s: an item that is worn cannot stack", kind)
		case item.Slot == "" && (item.Health+item.Damage+item.Regen > 0 || item.Reach > 0):
			r.report.add(Error, at(), "%s: health, damage, regen and reach need a slot to be worn in", kind)
		}
		r.world.Items = append(r.world.Items, item)
	})
	slices.SortFunc(r.world.Items, func(a, b *content.Item) int { return strings.Compare(a.Kind, b.Kind) })
}

func (r kindReader) checkLoot(loot []content.Drop, at locator) {
	for i := range loot {
		d, at := &loot[i], at("loot", strconv.Itoa(i+1), "item")
		r.names.checkReference("item", &d.Item, at)
		if d.Max != 0 && d.Max < d.Count {
			r.report.add(Error, at, "%s: max (%d) is below count (%d)", d.Item, d.Max, d.Count)
		}
	}
}

func (r kindReader) checkKit() {
	economy, slots := &r.world.Economy, 0
	for i := range economy.Kit {
		share := &economy.Kit[i]
		r.names.checkReference("item", &share.Item, r.manifest.at("economy", "kit", strconv.Itoa(i+1), "item"))
		if item := r.world.Item(share.Item); item != nil {
			slots += (share.Count + item.Stack - 1) / item.Stack
		}
	}
	if slots > economy.BagSlots {
		r.report.add(Error, r.manifest.at("economy", "kit"),
			"the kit takes %d slots, and a bag has %d", slots, economy.BagSlots)
	}
}

func (r kindReader) readMobs() {
	readKinds(r, "mob", r.manifest.Mobs, func(kind string, mob *content.Mob, at locator) {
		r.names.noteOldNames("mob", kind, mob.Was, at("was"))
		r.report.checkStats(mob.Stats, at(), kind)
		r.checkLoot(mob.Loot, at)
		mob.Kind, mob.Name = content.Key(kind), cmp.Or(mob.Name, kind)
		if max(len(mob.Name), len(mob.Look)) > maxNameSize {
			r.report.add(Error, at(), "a mob's name and look each have at most %d bytes", maxNameSize)
		}
		r.world.Mobs[mob.Kind] = mob
	})
}

func (r kindReader) readNPCs() {
	readKinds(r, "npc", r.manifest.NPCs, func(kind string, npc *content.NPC, at locator) {
		r.names.noteOldNames("npc", kind, npc.Was, at("was"))
		npc.Kind, npc.Name = content.Key(kind), cmp.Or(npc.Name, kind)
		r.report.checkLength(npc.Name, maxKindSize, at("name"))
		r.report.checkLength(npc.Look, maxNameSize, at("look"))
		r.checkShop(npc, at)
		r.world.NPCs[npc.Kind], r.names.sources[npc] = npc, at
	})
}

func (r kindReader) checkShop(npc *content.NPC, at locator) {
	if n := len(npc.Sells) + len(npc.Buys); n > maxWares {
		r.report.add(Error, at(), "%s sells and buys %d wares, and may have %d", npc.Kind, n, maxWares)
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
				r.report.add(Error, at, "gold is what wares are paid with, and cannot be one")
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

func (r kindReader) readSkills() {
	readKinds(r, "skill", r.manifest.Skills, func(kind string, s *content.Skill, at locator) {
		r.names.noteOldNames("skill", kind, s.Was, at("was"))
		s.Kind, s.Name, s.MaxDamage = content.Key(kind), cmp.Or(s.Name, kind), cmp.Or(s.MaxDamage, s.MinDamage)
		r.report.checkStats(content.Stats{MinDamage: s.MinDamage, MaxDamage: s.MaxDamage}, at(), kind)
		switch player := &r.world.Player; {
		case len(r.world.Skills) == maxSkills:
			r.report.add(Error, at(), "%s: a world has at most %d skills", kind, maxSkills)
		case len(s.Name) > maxKindSize:
			r.report.add(Error, at("name"), "a skill's name has at most %d bytes", maxKindSize)
		case s.Friendly() && s.MaxDamage+s.Buff.Hurts > 0:
			r.report.add(Error, at(), `%s: a skill with affects = "friends" cannot hurt`, kind)
		case !s.Friendly() && s.Heals+s.Buff.Heals > 0:
			r.report.add(Error, at(), `%s: a skill that heals needs affects = "friends"`, kind)
		case !s.Friendly() && s.Range+s.Radius == 0:
			r.report.add(Error, at(), `%s: a skill for enemies needs a range or a radius; `+
				`for one that is cast on oneself, write affects = "friends"`, kind)
		case s.Level > player.MaxLevel || s.Cost > player.Mana+(player.MaxLevel-1)*player.ManaPerLevel:
			r.report.add(Warning, at(), "%s: no character will ever have the level or the mana to cast it", kind)
		}
		r.world.Skills = append(r.world.Skills, s)
	})
	slices.SortStableFunc(r.world.Skills, func(a, b *content.Skill) int { return a.Level - b.Level })
}
