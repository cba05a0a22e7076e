package sim

import (
	"context"
	"maps"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// readHoldings runs after each commit or round that may have changed them. Each must belong to exactly one letter,
// listing, operation or delivery.
func (d *disk) readHoldings() {
	all, faults, err := d.shared.Holdings(context.Background())
	if err != nil || len(faults) > 0 {
		fail("holdings", "%v %q", err, faults)
	}
	d.holdings = all
}

// heldGoods lists what is in all holdings.
func (d *disk) heldGoods() (all []world.Goods) {
	for _, parcel := range d.holdings {
		for _, s := range parcel.Goods {
			all = append(all, s.Goods())
		}
	}
	return all
}

// checkHoldings compares the holdings from each character with its account in the ledger.
func (d *disk) checkHoldings() {
	got := map[world.CharacterID]map[string]int64{}
	for _, parcel := range d.holdings {
		if got[parcel.Source] == nil {
			got[parcel.Source] = map[string]int64{}
		}
		for _, s := range parcel.Goods {
			got[parcel.Source][keyOf(s.Goods())] += s.Count
		}
	}
	for id := range d.lastID + 1 {
		if want := d.books.held[zoneio.Holder{Kind: zoneio.InHolding, ID: int64(id)}]; !maps.Equal(got[id], want) {
			fail("holdings", "those from character %d have %v, and the ledger says %v", id, got[id], want)
		}
	}
}

func (r *runner) countHoldings(out *shard.Output) {
	for _, e := range out.Ledger {
		switch {
		case e.From.Kind == zoneio.InHolding && e.Cause == "delete":
			r.node.tally["held goods of deleted characters"]++
		case e.From.Kind == zoneio.InHolding && e.Instance != nil:
			r.node.tally["instances out of holdings"]++
		case e.From.Kind == zoneio.Nowhere && e.Cause == "mail":
			r.node.tally["promised goods taken"]++
		}
	}
}
