package store

import (
	"cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
)

const nextListingExpiry = `SELECT MIN(expires) FROM listings`

// selectListings leaves the seller's name empty if that has been deleted.
func selectListings(into *[]realmio.Listing, which string, args ...any) stmt.Statement {
	return stmt.New(`SELECT listings.id, seller_id, COALESCE(characters.name, ''), holding, source, goods,
			holdings.edition, price, fee, expires
		FROM listings JOIN holdings ON holdings.id = holding LEFT JOIN characters ON characters.id = seller_id
		WHERE `+which, args...).Each(stmt.Collect(into, func(l *realmio.Listing) []any {
		p := &l.Parcel
		return []any{
			&l.ID, &l.Seller, &l.SellerName, &p.Holding, &p.Source, (*stacks)(&p.Goods), &p.Edition,
			&l.Price, &l.Fee, &l.Expires,
		}
	}))
}

func searchMarket(r reader, q realmio.SearchMarket) (any, error) {
	which, args := `TRUE`, []any{}
	if q.Mine {
		which, args = `seller_id = ?`, append(args, r.asker)
	}
	if q.Text != "" {
		which, args = which+` AND item `+r.dialect.inJSONTexts, append(args, (*jsonList[string])(&q.Items))
	}
	// The page is picked from the indexes of listings alone, so that no row that it skips is joined.
	page := `listings.id IN (SELECT id FROM listings WHERE ` + which + ` ORDER BY rate, id LIMIT ? OFFSET ?)`
	args = append(args, realmio.ListingsOnPage+1, int64(q.Page)*realmio.ListingsOnPage)
	var found []realmio.Listing
	err := r.read(selectListings(&found, page+` ORDER BY rate, listings.id`, args...))
	return found, err
}

func offerGoods(r *round, op realmio.OfferGoods) (any, error) {
	var listed int
	r.tx.Add(stmt.New(`SELECT COUNT(*) FROM listings WHERE seller_id = ?`, r.character).Into(&listed))
	own, err := r.ownMailbox()
	answer := realmio.Handover{Deed: proto.Receipt_LIST, Parcel: op.Parcel}
	switch {
	case err != nil:
	case own.owner == 0:
		answer.Refusal = proto.Reason_NO_SUCH_CHARACTER
	case listed >= op.Limit:
		answer.Refusal = proto.Reason_TOO_MANY_LISTINGS
	case own.letters >= realmio.MaxLetters: // That is where it would go if nobody bought it.
		answer.Refusal = proto.Reason_OWN_MAILBOX_FULL
	default:
		goods := op.Parcel.Goods[0]
		answer.Parcel = realmio.Parcel{}
		err = r.tx.Run(stmt.New(`INSERT INTO listings (seller_id, holding, item, price, fee, rate, expires)
			VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id`, r.character, op.Parcel.Holding, goods.Item, op.Price, op.Fee,
			op.Price*1000/goods.Count, r.now.Add(op.Lasts)).Into(&answer.ID))
	}
	if err != nil {
		return nil, err
	}
	return nil, r.hand(r.character, answer)
}

// findListing returns the zero value if there is none with that id.
func (r *round) findListing(id int64) (realmio.Listing, error) {
	var found []realmio.Listing
	err := r.tx.Run(selectListings(&found, `listings.id = ?`, id))
	return append(found, realmio.Listing{})[0], err
}

func (r *round) deleteListing(id int64) { r.tx.Add(stmt.New(`DELETE FROM listings WHERE id = ?`, id)) }

// buyListing makes one sale however many buy at once, as a realm has one round at a time.
func buyListing(r *round, op realmio.BuyListing) (any, error) {
	own, ownErr := r.ownMailbox()
	l, err := r.findListing(op.Listing)
	answer := realmio.Handover{Deed: proto.Receipt_BUY, ID: op.Listing, Parcel: op.Parcel}
	switch {
	case ownErr != nil || err != nil:
		return nil, cmp.Or(ownErr, err)
	case l.SellerName == "" || l.Expires <= r.now || l.Price != op.Parcel.Goods[0].Count:
		answer.Refusal = proto.Reason_NO_SUCH_LISTING
	case own.owner == 0:
		answer.Refusal = proto.Reason_NO_SUCH_CHARACTER
	case own.letters >= realmio.MaxLetters:
		answer.Refusal = proto.Reason_OWN_MAILBOX_FULL
	default:
		r.deleteListing(l.ID)
		answer.Parcel = l.Parcel
		sold := realmio.Parcel{Goods: l.Parcel.Goods, Edition: l.Parcel.Edition}
		sale := realmio.Handover{Deed: proto.Receipt_SALE, ID: l.ID, Parcel: op.Parcel, Fee: l.Fee, Sold: sold}
		if err := r.hand(l.Seller, sale); err != nil {
			return nil, err
		}
	}
	return nil, r.hand(r.character, answer)
}

func cancelListing(r *round, op realmio.CancelListing) (any, error) {
	l, err := r.findListing(op.Listing)
	if err != nil {
		return nil, err
	}
	answer := realmio.Handover{Deed: proto.Receipt_CANCEL, ID: op.Listing}
	if l.Seller == r.character {
		r.deleteListing(l.ID)
		answer.Parcel = l.Parcel
	} else {
		answer.Refusal = proto.Reason_NO_SUCH_LISTING
	}
	return nil, r.hand(r.character, answer)
}

// expireListings mails unsold goods to their sellers. A deleted seller's mailbox is cleared by the operation that its
// deletion has left, which can only be a later one.
func expireListings(r *round) error {
	var due []realmio.Listing
	err := r.tx.Run(selectListings(&due, `expires <= ? ORDER BY expires, listings.id LIMIT ?`, r.now, expiriesAtOnce))
	for _, l := range due {
		if err != nil {
			break
		}
		r.deleteListing(l.ID)
		words := realmio.Words{From: "Market", Subject: "Not sold"}
		err = r.deliverLetter(l.Seller, realmio.Letter{Words: words, Parcel: l.Parcel, Expires: world.Never})
	}
	return err
}
