package world

import (
	"cmp"

	"github.com/tickhold/tickhold/proto"
)

// HolderKind is what kind of account of the ledger a [Holder] is.
type HolderKind string

// The kinds of account.
const (
	// Nowhere is what goods are made from, and destroyed to.
	Nowhere HolderKind = ""
	InBag   HolderKind = "character"
	// OnGround is the ground of one shard.
	OnGround HolderKind = "ground"
	// InTransit is loot on its way from a shard that closes. It counts as lost until it arrives,
	// so the books are right wherever a crash ends its way.
	InTransit HolderKind = "transit"
	// Lost is where a ground is written off to.
	Lost HolderKind = "lost"
)

// Holder is an account of the ledger: a kind, and the id of a character or a shard.
type Holder struct {
	Kind HolderKind
	ID   int64
}

// Entry is a line of the ledger. It is saved in the same commit as the bags that
// it changed.
type Entry struct {
	At Time
	// Goods is zero in the entry that writes off all that is on a ground.
	Goods
	From, To Holder
	Cause    string
}

// WriteOff returns the entry that gives up for lost all that is on a shard's ground.
func WriteOff(at Time, shard int64, cause string) Entry {
	return Entry{At: at, From: Holder{OnGround, shard}, To: Holder{Kind: Lost}, Cause: cause}
}

var nowhere Holder

func (e *entity) holder() Holder { return Holder{InBag, int64(e.player.ID)} }
func (z *Zone) ground() Holder   { return Holder{OnGround, z.config.ID} }

func (z *Zone) book(goods Goods, from, to Holder, cause string) {
	z.out.Ledger = append(z.out.Ledger, Entry{z.now, goods, from, to, cause})
}

// setBag is the only way that a bag changes.
func (z *Zone) setBag(e *entity, bag Bag) {
	if !e.player.bagChanged {
		e.player.bagBefore = e.player.Bag
	}
	e.player.Bag, e.player.newBag, e.player.bagChanged = bag, true, true
	z.save(e)
	if z.hurry(e); z.collects(e) {
		z.changedJournal(e)
	}
}

// give puts goods from an account in e's bag, if they fit.
func (z *Zone) give(e *entity, goods Goods, from Holder, cause string) refusal {
	bag, reason := e.player.Bag.with(z.world, goods)
	if reason == proto.Reason_NONE {
		z.setBag(e, bag)
		z.book(goods, from, e.holder(), cause)
	}
	return refuse(reason)
}

// take moves goods from e's bag to an account, if e has them.
func (z *Zone) take(e *entity, goods Goods, to Holder, cause string) refusal {
	bag, reason := e.player.Bag.without(goods)
	if reason == proto.Reason_NONE {
		z.setBag(e, bag)
		z.book(goods, e.holder(), to, cause)
	}
	return refuse(reason)
}

// barter destroys some goods of e's and makes it others: all of that, or nothing.
func (z *Zone) barter(e *entity, less, more []Goods, cause string) refusal {
	bag, short := e.player.Bag.without(less...)
	bag, full := bag.with(z.world, more...)
	switch reason := cmp.Or(short, full); {
	case reason != proto.Reason_NONE || len(less)+len(more) == 0:
		return refuse(reason)
	case z.config.Frozen:
		return refuse(proto.Reason_SAVES_BEHIND)
	}
	z.setBag(e, bag)
	for _, goods := range less {
		z.book(goods, e.holder(), nowhere, cause)
	}
	for _, goods := range more {
		z.book(goods, nowhere, e.holder(), cause)
	}
	return accepted
}
