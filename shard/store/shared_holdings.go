package store

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
)

// expiriesAtOnce is how many letters one round ends, and also how many listings.
const expiriesAtOnce = 200

// saveHoldings is the part of a batch that makes and ends holdings. Only one zone ever has a holding in its hands.
func saveHoldings(tx *stmt.Tx, outbox realmio.Outbox) {
	for _, p := range outbox.Held {
		tx.Add(stmt.New(`INSERT INTO holdings VALUES (?, ?, ?, ?)`,
			p.Holding, p.Source, (*stacks)(&p.Goods), p.Edition))
	}
	for _, id := range outbox.Emptied {
		tx.Add(stmt.New(`DELETE FROM holdings WHERE id = ?`, id))
	}
}

// hand leaves a handover for a character. If that has been deleted, it has the goods destroyed.
func (r *round) hand(to world.CharacterID, h realmio.Handover) error {
	id, err := r.deliver(to, h)
	if err != nil || id != 0 {
		return err
	}
	return r.discard(h.Parcel)
}

func (r *round) discard(p realmio.Parcel) (err error) {
	if p.Holding != "" {
		_, err = r.deliver(0, realmio.Discard{Parcel: p})
	}
	return err
}

// parcelIn returns the parcel of any operation or delivery, which is empty if it has none.
func parcelIn(data string) realmio.Parcel {
	var m struct{ Parcel realmio.Parcel }
	_ = json.Unmarshal([]byte(data), &m) // What is no such object has no parcel.
	return m.Parcel
}

// returnHolding gives a character back what was in an operation that could not be carried out.
func (r *round) returnHolding(op realmio.Payload) error {
	deed, hasParcel := map[string]proto.Receipt_Deed{
		realmio.SendLetter{}.Kind(): proto.Receipt_SEND, realmio.KeepParcel{}.Kind(): proto.Receipt_KEEP,
		realmio.OfferGoods{}.Kind(): proto.Receipt_LIST, realmio.BuyListing{}.Kind(): proto.Receipt_BUY,
	}[op.Kind]
	if !hasParcel {
		return nil
	}
	answer := realmio.Handover{Deed: deed, Refusal: proto.Reason_SERVER_ERROR, Parcel: parcelIn(op.Data)}
	return r.hand(r.character, answer)
}

// releaseHoldings returns to their senders the letters of a deleted character, and has its own goods destroyed.
func (r *round) releaseHoldings(id world.CharacterID) error {
	var (
		letters    []realmio.Letter
		listings   []realmio.Listing
		deliveries []string
	)
	err := r.tx.Run(selectLetters(&letters, `recipient_id = ? ORDER BY mail.id`, id),
		selectListings(&listings, `seller_id = ? ORDER BY listings.id`, id),
		stmt.New(`SELECT data FROM deliveries WHERE character_id = ? ORDER BY id`, id).Each(stmt.AppendTo(&deliveries)),
		stmt.New(`DELETE FROM mail WHERE recipient_id = ?`, id),
		stmt.New(`DELETE FROM listings WHERE seller_id = ?`, id))
	if err != nil {
		return err
	}
	var own []realmio.Parcel
	for _, l := range letters {
		if !l.GoesBack() {
			own = append(own, l.Parcel)
		} else if err := r.sendBack(l); err != nil {
			return err
		}
	}
	for _, l := range listings {
		own = append(own, l.Parcel)
	}
	for _, data := range deliveries {
		own = append(own, parcelIn(data))
	}
	for _, parcel := range own {
		if err := r.discard(parcel); err != nil {
			return err
		}
	}
	return nil
}

// Parcels returns the goods in each character's mailbox and listings.
func (s *SharedState) Parcels(ctx context.Context) (map[world.CharacterID][]realmio.Parcel, error) {
	all := map[world.CharacterID][]realmio.Parcel{}
	query := stmt.New(`SELECT owner, goods, edition FROM holdings JOIN (
			SELECT recipient_id AS owner, holding FROM mail UNION ALL SELECT seller_id, holding FROM listings
		) AS owned ON holding = id
		UNION ALL SELECT recipient_id, promised, edition FROM mail WHERE promised <> '[]'`)
	err := s.general.Read(ctx, query.Each(func(r stmt.Row) error {
		var (
			owner  world.CharacterID
			parcel realmio.Parcel
		)
		err := r.Scan(&owner, (*stacks)(&parcel.Goods), &parcel.Edition)
		all[owner] = append(all[owner], parcel)
		return err
	}))
	return all, err
}

// rewindHoldings corrects the times of letters and listings. Each keeps its remaining time.
func rewindHoldings(tx *stmt.Tx, j jump) {
	for _, c := range [][2]string{{"mail", "sent"}, {"mail", "expires"}, {"listings", "expires"}} {
		tx.Add(stmt.New(fmt.Sprintf(`UPDATE %s SET %s = %[2]s - ? WHERE %[2]s >= ? AND %[2]s <> ?`, c[0], c[1]),
			int64(j.last-j.now), j.threshold(), world.Never))
	}
}

// auditHoldings finds each holding that does not belong to exactly one thing.
func auditHoldings(read func(stmt.Statement) error) (faults []string, err error) {
	exists, owners := map[string]bool{}, map[string][]string{}
	const withParcels = ` WHERE data LIKE '%"Holding":%'`
	err = read(stmt.New(`SELECT '', CAST(0 AS BIGINT), id FROM holdings
		UNION ALL SELECT 'letter', id, holding FROM mail WHERE holding <> ''
		UNION ALL SELECT 'listing', id, holding FROM listings
		UNION ALL SELECT 'operation', id, data FROM operations` + withParcels + `
		UNION ALL SELECT 'delivery', id, data FROM deliveries` + withParcels + ` ORDER BY 1, 2`,
	).Each(func(r stmt.Row) error {
		var (
			owner, holding string
			id             int64
		)
		err := r.Scan(&owner, &id, &holding)
		if owner == "operation" || owner == "delivery" {
			holding = parcelIn(holding).Holding
		}
		if owner == "" {
			exists[holding] = true
		} else if holding != "" {
			owners[holding] = append(owners[holding], fmt.Sprint(owner, " ", id))
		}
		return err
	}))
	for _, id := range slices.Sorted(maps.Keys(owners)) {
		if !exists[id] {
			faults = append(faults, fmt.Sprintf("holdings: %s is missing, and belongs to %q", id, owners[id]))
		} else if len(owners[id]) > 1 {
			faults = append(faults, fmt.Sprintf("holdings: %s belongs to each of %q", id, owners[id]))
		}
		delete(exists, id)
	}
	for _, id := range slices.Sorted(maps.Keys(exists)) {
		faults = append(faults, fmt.Sprintf("holdings: %s belongs to nothing, so nobody can take it", id))
	}
	return faults, err
}
