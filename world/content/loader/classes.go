package loader

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/tickhold/tickhold/world/content"
)

// These keep the Welcome and a character's sheet within a frame.
const (
	maxClasses, maxFactions = 32, 64
	maxClassDescription     = 400
)

func (r kindReader) readFactions() {
	factions, places := r.world.Factions, map[string]locator{}
	readKinds(r, "faction", r.manifest.Factions, func(kind string, f *content.Faction, at locator) {
		r.names.noteOldNames("faction", kind, f.Was, at("was"))
		f.Kind, f.Name = content.Key(kind), cmp.Or(f.Name, kind)
		r.report.checkLength(f.Name, maxKindSize, at("name"))
		if len(factions) == maxFactions {
			r.report.add(Error, at(), "%s: a world has at most %d factions", kind, maxFactions)
		}
		factions[f.Kind], places[f.Kind] = f, at
	})
	for _, kind := range slices.Sorted(maps.Keys(factions)) {
		for i := range factions[kind].Enemies {
			r.names.checkReference("faction", &factions[kind].Enemies[i], places[kind]("enemies"))
		}
	}
	for kind, f := range factions {
		for _, enemy := range f.Enemies {
			if other := factions[enemy]; other != nil && !other.Fights(kind) {
				other.Enemies = append(other.Enemies, kind)
			}
		}
	}
	for _, f := range factions {
		f.Enemies = slices.Compact(slices.Sorted(slices.Values(f.Enemies)))
	}
	if r.world.Player.Faction != "" {
		r.names.checkReference("faction", &r.world.Player.Faction, r.manifest.at("player", "faction"))
	}
}

func (r kindReader) readClasses() {
	readKinds(r, "class", r.manifest.Classes, func(kind string, c *content.Class, at locator) {
		r.names.noteOldNames("class", kind, c.Was, at("was"))
		c.Kind, c.Name, c.Choice = content.Key(kind), cmp.Or(c.Name, kind), content.Key(c.Choice)
		r.report.checkLength(c.Name, maxKindSize, at("name"))
		r.report.checkLength(c.Choice, maxKindSize, at("choice"))
		r.report.checkLength(c.Look, maxNameSize, at("look"))
		r.report.checkLength(c.Description, maxClassDescription, at("description"))
		r.checkModifiers(&c.Modifiers, at)
		r.checkAmounts(&c.PerLevel, at, "per_level")
		if c.Faction != "" {
			r.names.checkReference("faction", &c.Faction, at("faction"))
		}
		if len(r.world.Classes) == maxClasses {
			r.report.add(Error, at(), "%s: a world has at most %d classes", kind, maxClasses)
		}
		r.world.Classes[c.Kind], r.names.sources[c] = c, at
	})
}

// checkClassKits makes sure that the world's kit fits in a bag with the largest of each choice.
func (r kindReader) checkClassKits() {
	economy, largest := &r.world.Economy, map[string]int{}
	taken := r.slotsOf(economy.Kit)
	for _, kind := range slices.Sorted(maps.Keys(r.world.Classes)) {
		c := r.world.Classes[kind]
		at := r.names.sources[c]
		for i := range c.Kit {
			r.names.checkReference("item", &c.Kit[i].Item, at("kit", strconv.Itoa(i+1), "item"))
		}
		if more := r.slotsOf(c.Kit) - largest[c.Choice]; more > 0 {
			taken, largest[c.Choice] = taken+more, largest[c.Choice]+more
			if taken > economy.BagSlots {
				r.report.add(Error, at("kit"), "%s: with this kit a new character may need %d slots, and a bag has %d",
					kind, taken, economy.BagSlots)
			}
		}
	}
}
