package game

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/saved"
)

// ledgerCause is that of the entries that handlers make in the ledger.
const ledgerCause = "script"

// Give makes items or "gold" in a character's bag, and writes that to the ledger.
func (tx *Tx) Give(id ID, item string, count int64) error {
	r := tx.open()
	goods, err := r.goods(item, count, nil)
	e := r.find(id, isCharacter)
	if err != nil || e == nil {
		return cmp.Or(err, ErrGone)
	}
	return errorOf(r.features.Items.Exchange(e, nil, goods, ledgerCause))
}

// Take destroys items or "gold" that are not worn: all of them, or none.
func (tx *Tx) Take(id ID, item string, count int64) error {
	r := tx.open()
	e := r.find(id, isCharacter)
	goods, err := r.goods(item, count, e)
	if err != nil || e == nil {
		return cmp.Or(err, ErrGone)
	}
	return errorOf(r.features.Items.Exchange(e, goods, nil, ledgerCause))
}

// Count returns how many of an item a character has that are not worn, and whether it wears one.
func (tx *Tx) Count(id ID, item string) (count int64, worn bool, err error) {
	r := tx.open()
	e := r.find(id, isCharacter)
	goods, err := r.goods(item, 1, e)
	if err != nil || e == nil {
		return 0, false, cmp.Or(err, ErrGone)
	}
	bag, item := e.Player.Bag, goods[0].Item
	worn = slices.ContainsFunc(bag.Stacks, func(s saved.Stack) bool { return s.Worn && s.Item == item })
	return bag.Count(item), worn, nil
}

// goods checks what a handler names. It takes an item that the world no longer has only if a holder has some.
func (r *Registry) goods(item string, count int64, holder *entity.Entity) ([]saved.Goods, error) {
	w, item := r.z.World, content.Key(item)
	switch {
	case item != content.Gold && w.Item(item) == nil && (holder == nil || holder.Player.Bag.Count(item) == 0):
		return nil, unknown("item", item, w.Items, func(i *content.Item) string { return i.Kind })
	case count < 1 || count > saved.MaxGold:
		return nil, fmt.Errorf("the count must be from 1 to %d, not %d", int64(saved.MaxGold), count)
	}
	return []saved.Goods{{Item: item, Count: count}}, nil
}
