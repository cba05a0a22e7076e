package realmio

import (
	"time"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/saved"
)

const (
	// ListingsOnPage is how many one search reads.
	ListingsOnPage = 20
	// MaxSearchPages is how far a search may go.
	MaxSearchPages = 100
)

// OfferGoods is the operation that puts a parcel of one kind of item on the market.
type OfferGoods struct {
	Parcel     Parcel
	Price, Fee int64
	Lasts      time.Duration
	// Limit is how many listings the seller may have.
	Limit int
}

// Kind implements [Message].
func (OfferGoods) Kind() string { return "offer_goods" }

// BuyListing is the operation that pays for a listing with a parcel of gold.
type BuyListing struct {
	Listing int64
	Parcel  Parcel
}

// Kind implements [Message].
func (BuyListing) Kind() string { return "buy_listing" }

// CancelListing is the operation by which a seller takes a listing back.
type CancelListing struct{ Listing int64 }

// Kind implements [Message].
func (CancelListing) Kind() string { return "cancel_listing" }

// SearchMarket is the question of what is for sale. Its outcome has a list of [Listing], with one more than a page if
// another page follows.
type SearchMarket struct {
	// Items is the kinds that Text has matched, by all names that they have had. Without Text, any kind will do.
	Text  string
	Items []string
	Mine  bool
	Page  uint32
}

// Kind implements [Message].
func (SearchMarket) Kind() string { return "search_market" }

// Listing is a parcel that is for sale. It never changes, and no id is given twice.
type Listing struct {
	ID         int64
	Seller     saved.CharacterID
	SellerName string
	Parcel     Parcel
	Price, Fee int64
	Expires    clock.Time
}
