package store

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Balance is the totals of one kind of item, or of gold.
type Balance struct {
	Item      string `json:"item"`
	Made      int64  `json:"made"`
	Destroyed int64  `json:"destroyed"`
	Lost      int64  `json:"lost"`
	Held      int64  `json:"held"`
	Ground    int64  `json:"ground"`
}

// Excess returns how many more exist than the ledger accounts for. It is 0 if all is well.
func (b Balance) Excess() int64 { return b.Held + b.Ground - (b.Made - b.Destroyed - b.Lost) }

// Balances sums up entries of the ledger. The zero value is empty.
type Balances struct {
	// Totals has what was made, destroyed and lost, by item.
	Totals map[string]Balance
	// Grounds has what lies in each shard, by item.
	Grounds map[int64]map[string]int64
}

// Post adds an entry, and appends to rows the lines that it makes in the ledger:
// the entry itself, or for a write-off, one for each item on that ground.
func (b *Balances) Post(rows []zoneio.Entry, e zoneio.Entry) []zoneio.Entry {
	if b.Totals == nil {
		b.Totals = map[string]Balance{}
	}
	if e.Item == "" {
		ground := b.Grounds[e.From.ID]
		for _, item := range slices.Sorted(maps.Keys(ground)) {
			e.Item, e.Count = item, ground[item]
			rows = b.Post(rows, e)
		}
		return rows
	}
	total := b.Totals[e.Item]
	switch {
	case e.From.Kind == zoneio.Nowhere:
		total.Made += e.Count
	case e.To.Kind == zoneio.Nowhere:
		total.Destroyed += e.Count
	case e.To.Kind == zoneio.Lost, e.To.Kind == zoneio.InTransit:
		total.Lost += e.Count
	case e.From.Kind == zoneio.InTransit:
		total.Lost -= e.Count
	}
	b.Totals[e.Item] = total
	b.addToGround(e.From, e.Item, -e.Count)
	b.addToGround(e.To, e.Item, e.Count)
	return append(rows, e)
}

func (b *Balances) addToGround(on zoneio.Holder, item string, count int64) {
	if on.Kind != zoneio.OnGround {
		return
	}
	if b.Grounds == nil {
		b.Grounds = map[int64]map[string]int64{}
	}
	if b.Grounds[on.ID] == nil {
		b.Grounds[on.ID] = map[string]int64{}
	}
	ground := b.Grounds[on.ID]
	ground[item] += count
	if ground[item] == 0 {
		delete(ground, item)
	}
}

// StartingEntries returns the entries that create what is in a new character's bag.
func StartingEntries(now world.Time, c *world.Character) (entries []zoneio.Entry) {
	for _, goods := range c.Bag.Goods() {
		entries = append(entries, zoneio.Entry{At: now, Goods: goods, To: bagOf(c.ID), Cause: "kit"})
	}
	return entries
}

func bagOf(id world.CharacterID) zoneio.Holder {
	return zoneio.Holder{Kind: zoneio.InBag, ID: int64(id)}
}
