package loader

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/content"
)

// healingGroup is the cooldown that items which heal share, unless they name another.
const healingGroup = "healing"

func (r kindReader) readItems() {
	r.names.add("item", content.Gold)
	readKinds(r, "item", r.manifest.Items, func(kind string, item *content.Item, at locator) {
		r.names.noteOldNames("item", kind, item.Was, at("was"))
		item.Kind, item.Name, item.Slot = content.Key(kind), cmp.Or(item.Name, kind), content.Key(item.Slot)
		r.report.checkLength(item.Description, content.MaxItemDescription, at("description"))
		r.report.checkLength(item.Look, maxNameSize, at("look"))
		r.report.checkLength(item.CooldownGroup, maxKindSize, at("cooldown_group"))
		r.checkModifiers(&item.Modifiers, at)
		r.checkRequirements(&item.Requires, at)
		r.checkRolls(item, at)
		r.checkItemKeys(kind, item, at)
		completeItem(item)
		r.world.Items = append(r.world.Items, item)
		if item.Ammo != "" {
			r.links = append(r.links, func() { r.checkAmmo(item, at("ammo")) })
		}
	})
	slices.SortFunc(r.world.Items, func(a, b *content.Item) int { return strings.Compare(a.Kind, b.Kind) })
}

// checkItemKeys reports keys that do not go together.
func (r kindReader) checkItemKeys(kind string, item *content.Item, at locator) {
	needsSlot := !item.Empty() || len(item.Rolls) > 0 || item.Ammo != "" || item.Binds == content.OnEquip ||
		item.WearsOn != "" && item.WearsOn != content.OnUse
	switch {
	case item.Kind == content.Gold:
		r.report.add(Error, at(), "item %q is built in; remove this table", kind)
	case max(len(item.Name), len(item.Slot)) > maxKindSize:
		r.report.add(Error, at(), "an item's name and slot each have at most %d bytes", maxKindSize)
	case item.Slot != "" && item.Stack > 1:
		r.report.add(Error, at(), "%s: an item that is worn cannot stack", kind)
	case item.Slot == "" && (item.Health+item.Damage+item.Regen > 0 || item.Reach > 0):
		r.report.add(Error, at(), "%s: health, damage, regen and reach need a slot to be worn in", kind)
	case item.Slot == "" && needsSlot:
		r.report.add(Error, at(), `%s: plus, times, rolls, ammo, binds = "equip" and wearing on blows or hits `+
			`need a slot to be worn in, such as slot = "weapon"`, kind)
	case item.Durability > 0 && item.Stack > 1:
		r.report.add(Error, at("durability"), "%s: an item with durability cannot stack; remove one of the two", kind)
	case item.Durability == 0 && (item.Fragile || item.WearsOn != ""):
		r.report.add(Error, at(), "%s: fragile and wears_on need a durability, such as durability = 100", kind)
	}
}

// completeItem fills in the keys whose defaults follow from others.
func completeItem(item *content.Item) {
	group, wearsOn := item.Kind, content.OnHits
	if item.Heals > 0 {
		group = healingGroup
	}
	_, rollsDamage := item.Rolls["damage"]
	if item.Slot == "" {
		wearsOn = content.OnUse
	} else if item.Damage > 0 || item.Plus["damage"] > 0 || rollsDamage || item.Reach > 0 || item.Ammo != "" {
		wearsOn = content.OnBlows
	}
	item.CooldownGroup, item.WearsOn = cmp.Or(content.Key(item.CooldownGroup), group), cmp.Or(item.WearsOn, wearsOn)
}

// checkRolls turns the keys of an item's rolls into the kinds of stats.
func (r kindReader) checkRolls(item *content.Item, at locator) {
	if len(item.Rolls) > content.MaxRolls {
		r.report.add(Error, at("rolls"), "%s has %d rolls, and may have %d",
			item.Kind, len(item.Rolls), content.MaxRolls)
	}
	byKind := map[string]content.Roll{}
	for _, typed := range slices.Sorted(maps.Keys(item.Rolls)) {
		stat, roll, place := typed, item.Rolls[typed], at("rolls", typed)
		r.names.checkReference("stat", &stat, place)
		if _, twice := byKind[stat]; twice {
			r.report.add(Error, place, "the stat %q is named twice", stat)
		} else if roll.Min > roll.Max {
			r.report.add(Error, place, "%s: min (%v) is above max (%v)", typed, roll.Min, roll.Max)
		}
		byKind[stat] = roll
	}
	item.Rolls = byKind
}

func (r kindReader) checkAmmo(weapon *content.Item, at source) {
	r.names.checkReference("item", &weapon.Ammo, at)
	if weapon.Ammo == weapon.Kind {
		r.report.add(Error, at, "%s cannot be its own ammo, as what is worn does not stack; "+
			"make the ammo another item, with a stack", weapon.Kind)
	}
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
	economy := &r.world.Economy
	for i := range economy.Kit {
		share := &economy.Kit[i]
		r.names.checkReference("item", &share.Item, r.manifest.at("economy", "kit", strconv.Itoa(i+1), "item"))
	}
	if slots := r.slotsOf(economy.Kit); slots > economy.BagSlots {
		r.report.add(Error, r.manifest.at("economy", "kit"),
			"the kit takes %d slots, and a bag has %d", slots, economy.BagSlots)
	}
}

// slotsOf returns how many slots of a bag some items take.
func (r kindReader) slotsOf(shares []content.Share) (slots int) {
	for _, share := range shares {
		if item := r.world.Item(share.Item); item != nil {
			slots += (share.Count + item.Stack - 1) / item.Stack
		}
	}
	return slots
}
