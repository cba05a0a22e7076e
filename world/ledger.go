package world

import (
	"cmp"

	"github.com/tickhold/tickhold/proto"
)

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
	bag, reason := e.player.Bag.With(z.world, goods)
	if reason == proto.Reason_NONE {
		z.setBag(e, bag)
		z.book(goods, from, e.holder(), cause)
	}
	return refuse(reason)
}

// take moves goods from e's bag to an account, if e has them.
func (z *Zone) take(e *entity, goods Goods, to Holder, cause string) refusal {
	bag, reason := e.player.Bag.Without(goods)
	if reason == proto.Reason_NONE {
		z.setBag(e, bag)
		z.book(goods, e.holder(), to, cause)
	}
	return refuse(reason)
}

// barter destroys some goods of e's and makes it others: all of that, or nothing.
func (z *Zone) barter(e *entity, less, more []Goods, cause string) refusal {
	bag, short := e.player.Bag.Without(less...)
	bag, full := bag.With(z.world, more...)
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
