package game

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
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

// Take destroys items or "gold" that are not worn: all of them, or none. It takes instances last.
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

// DropOptions is what [Tx.Drop] may be told beside the goods and the cell.
type DropOptions struct {
	// Owner, if set, is the character for whom the loot is kept for a while.
	Owner ID `json:"owner"`
	// Instance, if set, makes it an instance with these fields. The count must then be 1.
	Instance *InstanceFields `json:"instance"`
}

// Drop makes loot on a cell, and writes that to the ledger. It refuses in a wall, and if the ground is full.
func (tx *Tx) Drop(item string, count int64, x, y int, options DropOptions) error {
	r := tx.open()
	goods, err := r.goods(item, count, nil)
	if err == nil && options.Instance != nil {
		goods[0], err = r.newInstance(item, *options.Instance)
	}
	err = cmp.Or(err, tx.checkPost(options.Instance.hasText()))
	cell, owner := r.z.Map.Cell(x, y), r.read(options.Owner)
	switch {
	case err != nil:
		return err
	case options.Instance != nil && count != 1:
		return fmt.Errorf("an instance is one item, so the count must be 1, not %d", count)
	case r.z.Handlers.Deciding():
		return errRuleWaits
	case !r.z.Map.Grid.Free(cell):
		return Refusal(proto.Reason_BLOCKED)
	}
	var owners []string
	if owner != nil && r.z.Master(owner).Player != nil {
		owners = []string{r.z.Master(owner).Name}
	}
	return errorOf(r.features.Loot.Make(goods[0], geom.Centre(cell), owners, ledgerCause))
}

// OpenContainer opens one of a living character's containers, until it walks away or the host goes. That may be 0.
func (tx *Tx) OpenContainer(id ID, container string, host ID) error {
	r := tx.open()
	kind, err := kindIn(r.z.World.Containers, "container", container)
	e, at := r.find(id, isCharacter), r.read(host)
	switch {
	case err != nil:
		return err
	case e == nil || host != 0 && at == nil:
		return ErrGone
	case !e.Alive():
		return Refusal(proto.Reason_DEAD)
	}
	r.features.Containers.Open(e, r.z.World.Containers[kind], at)
	return nil
}
