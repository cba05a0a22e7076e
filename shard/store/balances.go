package store

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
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
	// Instances has the item of each instance that lies in each shard.
	Instances map[int64]map[saved.InstanceID]string
}

// Post adds an entry, and appends to rows the lines that it makes in the ledger:
// the entry itself, or for a write-off, one for each instance and each other item on that ground.
func (b *Balances) Post(rows []zoneio.Entry, e zoneio.Entry) []zoneio.Entry {
	if b.Totals == nil {
		b.Totals = map[string]Balance{}
	}
	if e.Item == "" {
		instances := b.Instances[e.From.ID]
		for _, id := range slices.Sorted(maps.Keys(instances)) {
			e.Goods = world.Goods{Item: instances[id], Count: 1, Instance: &saved.Instance{ID: id}}
			rows = b.Post(rows, e)
		}
		ground := b.Grounds[e.From.ID]
		for _, item := range slices.Sorted(maps.Keys(ground)) {
			e.Goods = world.Goods{Item: item, Count: ground[item]}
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
	if e.Instance != nil && e.From.Kind == zoneio.OnGround {
		delete(b.Instances[e.From.ID], e.Instance.ID)
	}
	if e.Instance != nil && e.To.Kind == zoneio.OnGround {
		b.putOnGround(e.To.ID, e.Instance.ID, e.Item)
	}
	return append(rows, e)
}

func (b *Balances) putOnGround(shard int64, id saved.InstanceID, item string) {
	if b.Instances == nil {
		b.Instances = map[int64]map[saved.InstanceID]string{}
	}
	if b.Instances[shard] == nil {
		b.Instances[shard] = map[saved.InstanceID]string{}
	}
	b.Instances[shard][id] = item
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

// FinalEntries returns the entries that destroy all that a deleted character had.
func FinalEntries(now world.Time, c *world.Character) (entries []zoneio.Entry) {
	destroy := func(all []world.Goods, kind zoneio.HolderKind) {
		from := zoneio.Holder{Kind: kind, ID: int64(c.ID)}
		for _, goods := range all {
			entries = append(entries, zoneio.Entry{At: now, Goods: goods, From: from, Cause: "delete"})
		}
	}
	destroy(c.Bag.Goods(), zoneio.InBag)
	destroy(c.StoredGoods(), zoneio.InContainer)
	return entries
}

func bagOf(id world.CharacterID) zoneio.Holder {
	return zoneio.Holder{Kind: zoneio.InBag, ID: int64(id)}
}
