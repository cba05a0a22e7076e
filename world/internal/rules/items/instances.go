package items

import (
	"maps"
	"math"
	"slices"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// NewInstance returns one with a new id and its kind's rolls. It is nowhere until the caller books it.
func (r *Rules) NewInstance(item *content.Item) *saved.Instance {
	r.made++
	instance := &saved.Instance{ID: saved.NewInstanceID(r.z.ShardID, r.made)}
	for _, stat := range slices.Sorted(maps.Keys(item.Rolls)) {
		if amount := r.roll(item.Rolls[stat]); amount != 0 {
			if instance.Rolls == nil {
				instance.Rolls = map[string]float64{}
			}
			instance.Rolls[stat] = amount
		}
	}
	return instance
}

func (r *Rules) roll(roll content.Roll) float64 {
	if r.z.Random.Float64() >= roll.Chance {
		return 0
	}
	steps := 100.0 // in each 1
	if roll.Min == math.Trunc(roll.Min) && roll.Max == math.Trunc(roll.Max) {
		steps = 1
	}
	least, most := int64(math.Round(roll.Min*steps)), int64(math.Round(roll.Max*steps))
	return float64(least+r.z.Random.Int64N(most-least+1)) / steps
}

// Make returns new goods with an instance for each item that must be one. It reports false, and stops, at more
// instances than any bag holds.
func (r *Rules) Make(all ...saved.Goods) (made []saved.Goods, ok bool) {
	for _, goods := range all {
		item := r.z.World.Item(goods.Item)
		if goods.Instance != nil || item == nil || !item.AlwaysInstance() {
			made = append(made, goods)
			continue
		}
		for n := range goods.Count {
			if n == content.MaxSlots {
				return made, false
			}
			made = append(made, saved.Goods{Item: goods.Item, Count: 1, Instance: r.NewInstance(item)})
		}
	}
	return made, true
}

// Identify makes an instance of each item in e's bag that should be one and is not: one from a kit, or from before an
// edit of its kind.
func (r *Rules) Identify(e *entity.Entity) {
	const cause = "identify"
	for at, s := range e.Player.Bag.Stacks {
		if s.Instance != nil || s.Count != 1 {
			continue
		}
		if item := r.z.World.Item(s.Item); item != nil && item.AlwaysInstance() {
			r.z.Book(s.Goods(), zone.BagOf(e), zone.Nowhere, cause)
			s.Instance = r.NewInstance(item)
			r.z.Book(s.Goods(), zone.Nowhere, zone.BagOf(e), cause)
			r.SetBag(e, e.Player.Bag.Replaced(at, s))
		}
	}
}

// SetInstance replaces the instance in a slot of e's bag with a changed copy.
func (r *Rules) SetInstance(e *entity.Entity, at int, changed *saved.Instance) {
	s := e.Player.Bag.Stacks[at]
	was := s.Instance
	s.Instance = changed
	r.SetBag(e, e.Player.Bag.Replaced(at, s))
	if item := r.z.World.Item(s.Item); item != nil && changed.Broken(item) && !was.Broken(item) {
		r.broke(e, at, item)
	}
	if s.Worn {
		r.stats.Refresh(e)
	}
}

// Destroy destroys what is in a slot of e's bag, worn or not.
func (r *Rules) Destroy(e *entity.Entity, at int, cause string) {
	bag := e.Player.Bag
	s := bag.Stacks[at]
	bag.Stacks = slices.Delete(slices.Clone(bag.Stacks), at, at+1)
	r.SetBag(e, bag)
	r.z.Book(s.Goods(), zone.BagOf(e), zone.Nowhere, cause)
	if s.Worn {
		r.stats.Refresh(e)
	}
}
