package sim

import (
	"maps"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// books is the server's books, and besides, what the ledger says is in each bag and container.
type books struct {
	store.Balances
	// held is by the account of a bag, or of a character's other containers or of its holdings.
	held map[zoneio.Holder]map[string]int64
	// transit is what has left each shard that closed, and has not arrived in another.
	transit map[int64]map[string]int64
}

func (b *books) post(entries ...zoneio.Entry) {
	for _, e := range entries {
		b.Post(nil, e)
		b.credit(e.From, keyOf(e.Goods), -e.Count)
		b.credit(e.To, keyOf(e.Goods), e.Count)
	}
}

func (b *books) credit(to zoneio.Holder, item string, count int64) {
	if to.Kind == zoneio.InTransit {
		b.creditTransit(to.ID, item, count)
	}
	if to.Kind != zoneio.InBag && to.Kind != zoneio.InContainer && to.Kind != zoneio.InHolding {
		return
	}
	if b.held == nil {
		b.held = map[zoneio.Holder]map[string]int64{}
	}
	if b.held[to] == nil {
		b.held[to] = map[string]int64{}
	}
	b.held[to][item] += count
	if b.held[to][item] == 0 {
		delete(b.held[to], item)
	}
}

// keyOf tells each instance from all other goods of its kind.
func keyOf(g world.Goods) string {
	if g.Instance == nil {
		return g.Item
	}
	return g.Item + " " + string(g.Instance.ID)
}

// possession is one of a character's accounts, and what the character really has there.
type possession struct {
	account zoneio.Holder
	goods   []world.Goods
}

func possessionsOf(c *world.Character) []possession {
	return []possession{
		{zoneio.Holder{Kind: zoneio.InBag, ID: int64(c.ID)}, c.Bag.Goods()},
		{zoneio.Holder{Kind: zoneio.InContainer, ID: int64(c.ID)}, c.StoredGoods()},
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

// copyBag takes up what other books say is in a character's bag and containers.
func (b *books) copyBag(id world.CharacterID, from *books) {
	if b.held == nil {
		b.held = map[zoneio.Holder]map[string]int64{}
	}
	for _, h := range possessionsOf(&world.Character{ID: id}) {
		b.held[h.account] = maps.Clone(from.held[h.account])
	}
}

func sum(all []world.Goods) map[string]int64 {
	counts := map[string]int64{}
	for _, g := range all {
		counts[g.Item] += g.Count
	}
	return counts
}
