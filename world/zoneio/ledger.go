package zoneio

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/saved"
)

// HolderKind is what kind of account of the ledger a [Holder] is.
type HolderKind string

// The kinds of account.
const (
	// Nowhere is what goods are made from, and destroyed to.
	Nowhere HolderKind = ""
	InBag   HolderKind = "character"
	// InContainer is all of a character's containers other than its bag.
	InContainer HolderKind = "container"
	// InHolding is all that a character has put in the mail or on the market, until somebody takes it.
	InHolding HolderKind = "holding"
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
	At clock.Time
	// Goods is zero in the entry that writes off all that is on a ground.
	saved.Goods
	From, To Holder
	Cause    string
}

// WriteOff returns the entry that gives up for lost all that is on a shard's ground.
func WriteOff(at clock.Time, shard int64, cause string) Entry {
	return Entry{At: at, From: Holder{OnGround, shard}, To: Holder{Kind: Lost}, Cause: cause}
}
