package realmio

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/saved"
)

// Parcel is goods that are in no bag. It never changes: to take a part of it is to end it, and to make
// another of the rest.
type Parcel struct {
	// Holding names it for good, if its goods exist. Without one they are promised, and made as they are taken.
	Holding string `json:",omitempty"`
	// Source is the character that its goods have come from, whose holdings are one account of the ledger.
	Source saved.CharacterID `json:",omitempty"`
	Goods  []saved.Stack     `json:",omitempty"`
	// Edition is that of the names in Goods.
	Edition int `json:",omitempty"`
}

// Empty reports whether it has no goods.
func (p Parcel) Empty() bool { return len(p.Goods) == 0 }

// Handover is the delivery that tells a character what has become of its mail or its trade, with any goods for it.
type Handover struct {
	Deed    proto.Receipt_Deed
	Refusal proto.Reason `json:",omitempty"`
	// ID is the letter or the listing.
	ID     int64  `json:",omitempty"`
	Parcel Parcel `json:",omitzero"`
	// Fee is how much of the parcel's gold the market keeps.
	Fee int64 `json:",omitempty"`
	// Sold is what the gold of a sale is for, with no holding.
	Sold Parcel `json:",omitzero"`
}

// Kind implements [Message].
func (Handover) Kind() string { return "handover" }

// Discard is the delivery by which the realm destroys a holding whose owner has been deleted. Only a zone writes to
// the ledger.
type Discard struct{ Parcel Parcel }

// Kind implements [Message].
func (Discard) Kind() string { return "discard" }
