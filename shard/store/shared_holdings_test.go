package store

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// hold commits a new holding of goods that it makes, and the operation that op returns for that.
func (f *follower) hold(by world.CharacterID, id string, goods saved.Stack, op func(realmio.Parcel) realmio.Message) {
	f.t.Helper()
	parcel := realmio.Parcel{Holding: id, Source: by, Goods: []saved.Stack{goods}}
	must(f.t, f.db.Characters.Save(f.t.Context(), 1, Batch{
		Ledger: []zoneio.Entry{{Goods: goods.Goods(), To: zoneio.Holder{Kind: zoneio.InHolding, ID: int64(by)}}},
		Outbox: realmio.Outbox{Held: []realmio.Parcel{parcel}, Operations: []realmio.Operation{behalf(by, op(parcel))}},
	}))
}

func behalf(of world.CharacterID, m realmio.Message) realmio.Operation {
	return realmio.Operation{Payload: realmio.Pack(m), For: realmio.Address{Character: of}}
}

func letterTo(name string) func(realmio.Parcel) realmio.Message {
	return func(p realmio.Parcel) realmio.Message {
		return realmio.SendLetter{To: name, Parcel: p, Lasts: time.Minute, Limit: 100}
	}
}

func offerAtTen(p realmio.Parcel) realmio.Message {
	return realmio.OfferGoods{Parcel: p, Price: 10, Lasts: time.Minute, Limit: 100}
}

// waitingFor returns each holding in a delivery for a character or the realm, with any refusal.
func (f *follower) waitingFor(now world.Time, id world.CharacterID) (all []string) {
	f.t.Helper()
	f.next.Claim = f.db.Leases != nil
	done := f.sync(now, id)
	if len(done.Faults) > 0 {
		f.t.Fatal(done.Faults)
	}
	for _, d := range done.Fetched[id] {
		h, _ := realmio.Unpack[realmio.Handover](d.Payload)
		if holding := parcelIn(d.Data).Holding; holding != "" {
			all = append(all, holding+" "+h.Refusal.String())
		}
	}
	return all
}

func (r realm) expectFaults(t *testing.T, want ...string) {
	t.Helper()
	_, got, err := r.audit(t.Context())
	if must(t, err); !slices.Equal(got, want) {
		t.Errorf("the audit finds %q, and not %q", got, want)
	}
}

var (
	heldSword = saved.Stack{Item: "sword", Count: 1, Instance: &saved.Instance{ID: "1-1-1"}}
	heldGold  = saved.Stack{Item: "gold", Count: 10}
)

func TestTwoWhoBuyAtOnceMakeOneSale(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		f := &follower{db: r.open(t), t: t}
		ada, bo, cy := create(t, f.db, "Ada").ID, create(t, f.db, "Bo").ID, create(t, f.db, "Cy").ID
		f.hold(ada, "sword", heldSword, offerAtTen)
		f.sync(1)
		search := realmio.SearchMarket{Text: "s", Items: []string{"axe", "sword"}, Mine: true}
		found, err := f.db.SharedState.Ask(t.Context(), 1, ada, realmio.Pack(search))
		if must(t, err); len(found.Data) < 100 {
			t.Errorf("a search finds %+v", found)
		}
		other := f.db
		if r.url != "" {
			other = r.open(t)
		}
		var nodes sync.WaitGroup
		for buyer, db := range map[world.CharacterID]*DB{bo: f.db, cy: other} {
			nodes.Go(func() {
				node := &follower{db: db, t: t}
				node.hold(buyer, fmt.Sprint("gold", buyer), heldGold, func(p realmio.Parcel) realmio.Message {
					return realmio.BuyListing{Listing: 1, Parcel: p}
				})
				node.sync(2)
			})
		}
		nodes.Wait()
		if f.waitingFor(3, cy)[0] == "sword NONE" {
			bo, cy = cy, bo
		}
		got := slices.Concat(f.waitingFor(3, ada), f.waitingFor(3, bo), f.waitingFor(3, cy))
		want := []string{fmt.Sprint("gold", bo, " NONE"), "sword NONE", fmt.Sprint("gold", cy, " NO_SUCH_LISTING")}
		if !slices.Equal(got, want) {
			t.Errorf("they get %q, and not %q", got, want)
		}
		r.expectFaults(t)
	})
}

func TestADeletedCharacterCostsOthersNothing(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		f := &follower{db: r.open(t), t: t}
		ada, bo := create(t, f.db, "Ada").ID, create(t, f.db, "Bo").ID
		f.hold(ada, "to bo", heldSword, letterTo("Bo"))
		f.hold(bo, "to ada", heldGold, letterTo("Ada"))
		f.hold(bo, "listed", saved.Stack{Item: "ore", Count: 2}, offerAtTen)
		f.hold(bo, "refused", heldGold, letterTo("Nobody"))
		f.sync(1)
		must(t, f.db.Characters.Delete(t.Context(), bo))
		if got, want := f.waitingFor(2, 0), []string{"listed NONE", "refused NONE"}; !slices.Equal(got, want) {
			t.Errorf("%q are to be destroyed, and not %q", got, want)
		}
		f.sync(world.Time(1).Add(time.Hour))
		r.expectColumn(t, fmt.Sprint(`SELECT holding FROM mail WHERE recipient_id = `, ada, ` ORDER BY id`),
			"to ada", "to bo")
		if parcels, err := f.db.SharedState.Parcels(t.Context()); err != nil || len(parcels[ada]) != 2 {
			t.Errorf("the parcels are %v: %v", parcels, err)
		}
		r.expectFaults(t)
		f.submit(behalf(ada, realmio.HandleLetter{Deed: proto.Receipt_TAKE, Letter: 2}))
		if got := f.waitingFor(world.Time(2).Add(time.Hour), ada); !slices.Equal(got, []string{"to ada NONE"}) {
			t.Errorf("Ada takes %q", got)
		}
		f.submit(behalf(ada, realmio.KeepParcel{Parcel: realmio.Parcel{Goods: []saved.Stack{heldGold}}, Letter: 2}),
			behalf(0, realmio.PostLetter{To: realmio.Address{Character: ada}, Lasts: time.Hour}))
		f.waitingFor(world.Time(3).Add(time.Hour), ada)
		r.expectColumn(t, `SELECT id FROM mail WHERE promised <> '[]' OR sender_id = 0 ORDER BY id`, 2, 4)
	})
}

func (f *follower) run(text string) {
	f.t.Helper()
	must(f.t, f.db.general.Transact(f.t.Context(), stmt.New(text).Run))
}

func TestAnOperationThatFailsGivesItsHoldingBack(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		f := &follower{db: r.open(t), t: t, next: shard.Sync{Isolate: true}}
		ada := create(t, f.db, "Ada").ID
		f.run(`ALTER TABLE listings RENAME COLUMN rate TO broken`)
		f.hold(ada, "sword", heldSword, offerAtTen)
		f.sync(1)
		if got := f.waitingFor(2, ada); !slices.Equal(got, []string{"sword SERVER_ERROR"}) {
			t.Errorf("Ada gets %q", got)
		}
		r.expectFaults(t)
	})
}

func TestAnAuditFindsAHoldingThatIsLostOrHasTwoOwners(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		f := &follower{db: r.open(t), t: t}
		ada := create(t, f.db, "Ada").ID
		f.hold(ada, "a", heldSword, offerAtTen)
		f.hold(ada, "b", heldGold, letterTo("Ada"))
		r.expectFaults(t)
		f.sync(1)
		f.run(`UPDATE mail SET holding = 'a'`)
		r.expectFaults(t, `holdings: a belongs to each of ["letter 1" "listing 1"]`,
			"holdings: b belongs to nothing, so nobody can take it")
		f.run(`UPDATE mail SET holding = 'b'`)
		f.run(`DELETE FROM holdings WHERE id = 'a'`)
		r.expectFaults(t, `holdings: a is missing, and belongs to ["listing 1"]`, "sword: 1 are missing",
			"sword: instance 1-1-1 is missing; the ledger has it in a holding from Ada, as sword")
	})
}
