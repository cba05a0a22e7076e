package sim

import (
	"maps"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// books is the server's books, and besides, what the ledger says is in each bag.
type books struct {
	store.Balances
	bags map[world.CharacterID]map[string]int64
	// transit is what has left each shard that closed, and has not arrived in another.
	transit map[int64]map[string]int64
}

func (b *books) post(entries ...zoneio.Entry) {
	for _, e := range entries {
		b.Post(nil, e)
		b.credit(e.From, e.Item, -e.Count)
		b.credit(e.To, e.Item, e.Count)
	}
}

func (b *books) credit(to zoneio.Holder, item string, count int64) {
	if to.Kind == zoneio.InTransit {
		b.creditTransit(to.ID, item, count)
	}
	if to.Kind != zoneio.InBag {
		return
	}
	id := world.CharacterID(to.ID)
	if b.bags == nil {
		b.bags = map[world.CharacterID]map[string]int64{}
	}
	if b.bags[id] == nil {
		b.bags[id] = map[string]int64{}
	}
	b.bags[id][item] += count
	if b.bags[id][item] == 0 {
		delete(b.bags[id], item)
	}
}

func (b *books) creditTransit(from int64, item string, count int64) {
	if b.transit == nil {
		b.transit = map[int64]map[string]int64{}
	}
	if b.transit[from] == nil {
		b.transit[from] = map[string]int64{}
	}
	b.transit[from][item] += count
	if b.transit[from][item] == 0 {
		delete(b.transit[from], item)
	}
}

// copyBag takes up what other books say is in a bag.
func (b *books) copyBag(id world.CharacterID, from *books) {
	if b.bags == nil {
		b.bags = map[world.CharacterID]map[string]int64{}
	}
	b.bags[id] = maps.Clone(from.bags[id])
}

func sum(all []world.Goods) map[string]int64 {
	counts := map[string]int64{}
	for _, g := range all {
		counts[g.Item] += g.Count
	}
	return counts
}
