package loader

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/content"
)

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
