// Package items is bags, and using and wearing what is in them. Every change of a bag goes through it, and is
// written to the ledger.
package items

import (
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
}

// change is set from when a bag changes until its client is told, in the same step.
type change struct {
	happened bool
	before   saved.Bag
}

// New adds bags to a zone.
func New(z *rules.Zone, stats *stats.Rules) *Rules {
	r := &Rules{z: z, stats: stats, changes: entity.NewComponent[change](z.Entities)}
	r.section = z.Views.NewSection(r.writeBag)
	command.Handle(z.Commands, r.use, command.WhileAlive|command.MovesValue)
	command.Handle(z.Commands, r.equip, command.WhileAlive)
	command.Handle(z.Commands, r.unequip, command.WhileAlive)
	command.Handle(z.Commands, r.conjure, command.WhileAlive|command.MovesValue|command.ForTests)
	stats.Computing.Subscribe(r.addWorn)
	z.On.ClientAttached.Subscribe(r.section.Resend)
	z.On.EntityReloaded.Subscribe(func(reload zone.EntityReload) {
		if reload.Entity.Player != nil {
			r.section.Resend(reload.Entity)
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
	r.BagChanged.Publish(e)
}

// Give puts goods from an account in e's bag, if they fit.
func (r *Rules) Give(e *entity.Entity, goods saved.Goods, from zoneio.Holder, cause string) zone.Refusal {
	bag, reason := e.Player.Bag.With(r.z.World, goods)
	if reason == proto.Reason_NONE {
		r.SetBag(e, bag)
		r.z.Book(goods, from, zone.BagOf(e), cause)
	}
	return zone.Refuse(reason)
}

// Take moves goods from e's bag to an account, if e has them.
func (r *Rules) Take(e *entity.Entity, goods saved.Goods, to zoneio.Holder, cause string) zone.Refusal {
	bag, reason := e.Player.Bag.Without(goods)
	if reason == proto.Reason_NONE {
		r.SetBag(e, bag)
		r.z.Book(goods, zone.BagOf(e), to, cause)
	}
	return zone.Refuse(reason)
}

// Exchange destroys some goods of e's and makes it others: all of that, or nothing.
func (r *Rules) Exchange(e *entity.Entity, less, more []saved.Goods, cause string) zone.Refusal {
	bag, reason := e.Player.Bag.Exchanged(r.z.World, less, more)
	if reason != proto.Reason_NONE || len(less)+len(more) == 0 {
		return zone.Refuse(reason)
	}
	if r.z.Settings.Frozen {
		return zone.Refuse(proto.Reason_SAVES_BEHIND)
	}
	r.SetBag(e, bag)
	for _, goods := range less {
		r.z.Book(goods, zone.BagOf(e), zone.Nowhere, cause)
	}
	for _, goods := range more {
		r.z.Book(goods, zone.Nowhere, zone.BagOf(e), cause)
	}
	return zone.Accepted
}

// CanMake reports whether goods are some of what the world has.
func (r *Rules) CanMake(goods saved.Goods) bool {
	return goods.Count > 0 && (goods.Item == content.Gold || r.z.World.Item(goods.Item) != nil)
}

// FollowEdit books what an edit of the world has already done to e's bag.
func (r *Rules) FollowEdit(e *entity.Entity, before saved.Bag, renamed []saved.RenamedGoods) {
	if after := e.Player.Bag; !slices.Equal(before.Stacks, after.Stacks) {
		r.BagEdited.Publish(e)
		e.Player.Bag = before
		r.SetBag(e, after)
	}
	for _, one := range renamed {
		r.BookRename(one, zone.BagOf(e))
	}
}

// BookRename destroys goods under their old name, and makes them under the new.
func (r *Rules) BookRename(renamed saved.RenamedGoods, holder zoneio.Holder) {
	const cause = "rename"
	r.z.Book(renamed.Goods, holder, zone.Nowhere, cause)
	r.z.Book(saved.Goods{Item: renamed.To, Count: renamed.Count}, zone.Nowhere, holder, cause)
}
