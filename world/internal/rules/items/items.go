// Package items is bags, and using and wearing what is in them. Every change of a bag goes through it, and is
// written to the ledger.
package items

import (
	"math"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Rules is the bags of one zone's characters.
type Rules struct {
	BagChanged zone.Event[*entity.Entity]
	// BagEdited comes before an edit of the world changes a bag.
	BagEdited zone.Event[*entity.Entity]

	z       *rules.Zone
	stats   *stats.Rules
	section view.Section
	changes *entity.Component[change]
	details view.Section
	told    *entity.Component[told]
	// made counts the instances that the zone has made. A rollback does not lower it.
	made uint64
}

// change is set from when a bag changes until its client is told, in the same step.
type change struct {
	happened bool
	before   saved.Bag
}

// New adds bags to a zone.
func New(z *rules.Zone, stats *stats.Rules) *Rules {
	r := &Rules{z: z, stats: stats, changes: entity.NewComponent[change](z.Entities)}
	r.told, r.details = entity.NewComponent[told](z.Entities), z.Views.NewSection(r.writeDetails)
	r.section = z.Views.NewSection(r.writeBag)
	command.Handle(z.Commands, r.use, command.WhileAlive|command.MovesValue)
	command.Handle(z.Commands, r.useInstance, command.WhileAlive|command.MovesValue)
	command.Handle(z.Commands, r.destroy, command.WhileAlive|command.MovesValue)
	command.Handle(z.Commands, r.equipInstance, command.WhileAlive)
	command.Handle(z.Commands, r.equip, command.WhileAlive)
	command.Handle(z.Commands, r.unequip, command.WhileAlive)
	command.Handle(z.Commands, r.conjure, command.WhileAlive|command.MovesValue|command.ForTests)
	stats.Computing.Subscribe(r.addWorn)
	z.On.ClientAttached.Subscribe(r.resend)
	z.On.Visited.Subscribe(r.describeWares)
	z.On.EntityReloaded.Subscribe(func(reload zone.EntityReload) {
		if reload.Entity.Player != nil {
			r.describeAgain(reload.Entity)
		}
	})
	return r
}

// SetBag is the only way that a bag changes. The caller must book the difference.
func (r *Rules) SetBag(e *entity.Entity, bag saved.Bag) {
	if c := r.changes.Of(e); !c.happened {
		*c = change{true, e.Player.Bag}
	}
	e.Player.Bag = bag
	r.z.Saves.ThisStep(e)
	r.section.Flush(e) // in the step that saves it, so that the client knows the bag of every revision
	r.details.Resend(e)
	r.BagChanged.Publish(e)
}

// Give puts goods from an account in e's bag, if they fit.
func (r *Rules) Give(e *entity.Entity, goods saved.Goods, from zoneio.Holder, cause string) zone.Refusal {
	bag, reason := e.Player.Bag.With(r.z.World, goods)
	if reason == proto.Reason_NONE {
		r.SetBag(e, bag)
		r.z.Book(goods, from, zone.BagOf(e), cause)
		r.Identify(e)
	}
	return zone.Refuse(reason)
}

// Exchange destroys some goods of e's and makes it others: all of that, or nothing.
func (r *Rules) Exchange(e *entity.Entity, less, more []saved.Goods, cause string) zone.Refusal {
	bag, taken, reason := e.Player.Bag.Take(less...)
	if reason != proto.Reason_NONE || len(less)+len(more) == 0 {
		return zone.Refuse(reason)
	}
	made, fits := r.Make(more...)
	bag, reason = bag.With(r.z.World, made...)
	switch {
	case !fits || reason != proto.Reason_NONE:
		return zone.Refuse(proto.Reason_BAG_FULL)
	case r.z.Settings.Frozen:
		return zone.Refuse(proto.Reason_SAVES_BEHIND)
	}
	r.SetBag(e, bag)
	r.Book(taken, zone.BagOf(e), zone.Nowhere, cause)
	r.Book(made, zone.Nowhere, zone.BagOf(e), cause)
	return zone.Accepted
}

// Sell destroys goods of e's, and pays for each a price that its quality multiplies.
func (r *Rules) Sell(e *entity.Entity, goods saved.Goods, price int) zone.Refusal {
	_, taken, reason := e.Player.Bag.Take(goods)
	if reason != proto.Reason_NONE {
		return zone.Refuse(reason)
	}
	gold := saved.Goods{Item: content.Gold}
	for _, one := range taken {
		gold.Count += one.Count * max(int64(math.Round(float64(price)*one.Instance.Worth())), 1)
	}
	return r.Exchange(e, taken, []saved.Goods{gold}, "sell")
}

// Book writes an entry of the ledger for each of some goods.
func (r *Rules) Book(all []saved.Goods, from, to zoneio.Holder, cause string) {
	for _, goods := range all {
		r.z.Book(goods, from, to, cause)
	}
}

// CanMake reports whether goods are some of what the world has.
func (r *Rules) CanMake(goods saved.Goods) bool {
	return goods.Count > 0 && (goods.Item == content.Gold || r.z.World.Item(goods.Item) != nil)
}

// FollowEdit books what an edit of the world has already done to what e owns.
func (r *Rules) FollowEdit(e *entity.Entity, before saved.Bag, edits *saved.Edits) {
	if after := e.Player.Bag; !slices.Equal(before.Stacks, after.Stacks) {
		r.BagEdited.Publish(e)
		e.Player.Bag = before
		r.SetBag(e, after)
	}
	for _, one := range edits.Renamed {
		r.BookRename(one, zone.BagOf(e))
	}
	for _, one := range edits.RenamedStored {
		r.BookRename(one, ContainersOf(e))
		r.z.Saves.ThisStep(e)
	}
	r.Identify(e)
	r.shortenCooldowns(e)
}

// BookRename destroys goods under their old name, and makes them under the new.
func (r *Rules) BookRename(renamed saved.RenamedGoods, holder zoneio.Holder) {
	const cause = "rename"
	r.z.Book(renamed.Goods, holder, zone.Nowhere, cause)
	renamed.Item = renamed.To
	r.z.Book(renamed.Goods, zone.Nowhere, holder, cause)
}

// ContainersOf returns the account in the ledger of all of e's containers other than its bag.
func ContainersOf(e *entity.Entity) zoneio.Holder {
	return zoneio.Holder{Kind: zoneio.InContainer, ID: int64(e.Player.ID)}
}
