package store

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/pgtest"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// peer is a node with connections of its own.
type peer struct {
	*DB
	Member
	t   testing.TB
	seq int64
}

func join(t testing.TB, url, name string) *peer {
	t.Helper()
	p := &peer{DB: realm{url: url}.open(t), t: t, Member: Member{
		Name: name, Address: name + ":1", WebSocket: "ws://" + name, Version: 1, Maps: "m", Lease: 8 * time.Second,
	}}
	joined, err := p.Leases.Join(t.Context(), p.Member)
	p.ID = joined.ID
	if err != nil || p.ID == 0 {
		t.Fatalf("%s joined as %+v, %v", name, joined, err)
	}
	return p
}

func twoNodes(t *testing.T) (r realm, a, b *peer) {
	r = realm{url: pgtest.URL(t)}
	return r, join(t, r.url, "a"), join(t, r.url, "b")
}

// claim returns who then has the character.
func (p *peer) claim(c world.Character) shard.Custody {
	p.t.Helper()
	_, custody, err := p.Leases.Claim(p.t.Context(), p.ID, c.ID)
	must(p.t, err)
	return custody
}

func (p *peer) own(name string) world.Character {
	c := create(p.t, p.DB, name)
	p.claim(c)
	return c
}

func (p *peer) next(b Batch) Batch {
	p.seq++
	b.Node, b.Seq = p.ID, p.seq
	return b
}

func (p *peer) commit(b Batch) error { return p.Characters.Save(p.t.Context(), 1, p.next(b)) }

// drop is a pelt that falls on the ground of the node's first shard.
func (p *peer) drop() []zoneio.Entry {
	ground := zoneio.Holder{Kind: zoneio.OnGround, ID: int64(p.ID) << 32}
	return []zoneio.Entry{{At: 1, Goods: world.Goods{Item: "pelt", Count: 1}, To: ground}}
}

func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func expectError(t testing.TB, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// together runs do for each number below n at once.
func together(t *testing.T, n int, do func(int) error) {
	t.Helper()
	var wg sync.WaitGroup
	errs := make([]error, n)
	for i := range n {
		wg.Go(func() { errs[i] = do(i) })
	}
	wg.Wait()
	must(t, errs...)
}

func TestOfNodesThatStartTogetherWithOneNameOneJoins(t *testing.T) {
	r := realm{url: pgtest.URL(t)}
	var (
		answers [4]JoinResult
		secrets [4]string
	)
	together(t, len(answers), func(i int) error {
		db, err := r.try(t.Context())
		if err != nil {
			return err
		}
		secrets[i] = db.Secret
		answers[i], err = db.Leases.Join(t.Context(), Member{Name: "twin"})
		return errors.Join(err, db.Close())
	})
	var ids, conflicts int
	for i, joined := range answers {
		ids, conflicts = ids+int(joined.ID), conflicts+len(joined.Conflicts)
		if secrets[i] != secrets[0] || len(secrets[i]) != 64 {
			t.Error("the secrets differ, or are short")
		}
	}
	expect(t, "ids and conflicts", []int{ids, conflicts}, []int{1, 3})
}

func TestARenewalReadsTheMembersAndHoldsOffEviction(t *testing.T) {
	_, a, b := twoNodes(t)
	ctx, plan, seen := t.Context(), shard.Plan{"town": {a.ID, b.ID}}, b.Member
	b.Draining, b.Maps = true, "other"
	must(t, a.Leases.SetPlan(ctx, a.ID, plan), a.Leases.SetPlan(ctx, 99, shard.Plan{}))
	renewal, err := b.Leases.Renew(ctx, b.Member)
	b.Renewals++
	must(t, err, a.Leases.Evict(ctx, seen))
	want := Renewal{Members: []Member{a.Member, b.Member}, Plan: plan, DatabaseTime: renewal.DatabaseTime}
	expect(t, "the renewal", renewal, want)
	age := time.Since(time.UnixMilli(int64(renewal.DatabaseTime)))
	expect(t, "the hours since the database's time", int(age.Hours()), 0)

	const future = world.Time(1) << 60
	must(t, b.Characters.Save(ctx, future, b.next(Batch{})))
	must(t, a.Leases.Evict(ctx, b.Member), a.Leases.Evict(ctx, b.Member))
	_, err = b.Leases.Renew(ctx, b.Member)
	expectError(t, "renewing when evicted", err, ErrEvicted)
	joined, err := b.Leases.Join(ctx, seen)
	must(t, err)
	expect(t, "the id on joining again", joined.ID, 3)
	expect(t, "the time on joining again", joined.Now, future)
}

func TestOnlyTheOwnerSavesHandsOnOrErases(t *testing.T) {
	_, a, b := twoNodes(t)
	ctx, ada := t.Context(), a.own("Ada")
	expect(t, "the owner", b.claim(ada).Node, a.ID)
	passage := shard.Custody{
		Character: ada.ID, Node: b.ID, Stay: 1<<63 | 7,
		Passage: &shard.Passage{To: b.ID, Shard: 2, Epoch: 3, Trip: zoneio.Trip{Map: "cave"}},
	}
	expectError(t, "another's save", b.commit(saving(ada)), ErrStaleEpoch)
	expectError(t, "another's handoff", b.commit(Batch{Custody: []shard.Custody{passage}}), ErrStaleEpoch)
	expectError(t, "another's deletion", b.Leases.Erase(ctx, b.ID, ada.ID), ErrOwnedElsewhere)
	must(t, b.commit(Batch{Custody: []shard.Custody{{Character: ada.ID}}}))

	ada.Epoch = 3
	must(t, a.commit(Batch{Characters: []world.Character{ada}, Custody: []shard.Custody{passage}}))
	renewal, err := b.Leases.Renew(ctx, b.Member)
	holder, holderErr := a.Characters.OwningNode(ctx, "ADA")
	all, allErr := a.Leases.LoadAll(ctx, []world.CharacterID{99, ada.ID})
	must(t, err, holderErr, allErr)
	expect(t, "the arrivals", renewal.Arrivals, []shard.Custody{passage})
	expect(t, "the custody", b.claim(ada), passage)
	expect(t, "the holder", holder, b.ID)
	expectError(t, "a deletion in the middle of a handoff", b.Leases.Erase(ctx, b.ID, ada.ID), ErrOwnedElsewhere)
	expect(t, "the character", all, []world.Character{ada})
	ada.Epoch = 2
	expectError(t, "an earlier epoch", b.commit(saving(ada)), ErrStaleEpoch)

	must(t, a.Leases.Evict(ctx, renewal.Members[1]))
	_, _, err = b.Leases.Claim(ctx, b.ID, ada.ID)
	expectError(t, "a claim with no lease", err, ErrEvicted)
	expectError(t, "a save with no lease", b.commit(Batch{}), ErrEvicted)
	passage.Node = a.ID
	expect(t, "the custody after an eviction", a.claim(ada), passage)
	must(t, a.commit(Batch{Custody: []shard.Custody{{Character: ada.ID, Node: b.ID}}}))
	holder, err = a.Characters.OwningNode(ctx, "Ada")
	expect(t, "the holder after a handoff to the evicted", holder, 0)
	must(t, err, a.Leases.Erase(ctx, a.ID, ada.ID))
	expectError(t, "erasing twice", a.Leases.Erase(ctx, a.ID, ada.ID), ErrNotFound)
}

func TestOfSimultaneousClaimsOneWins(t *testing.T) {
	_, a, b := twoNodes(t)
	for i := range 20 {
		c := create(t, a.DB, fmt.Sprint("c", i))
		var got [2]shard.Custody
		together(t, 2, func(n int) (err error) {
			p := []*peer{a, b}[n]
			_, got[n], err = p.Leases.Claim(t.Context(), p.ID, c.ID)
			return err
		})
		if got[0] != got[1] || got[0].Node == 0 {
			t.Fatalf("the nodes were told %+v", got)
		}
	}
}

func TestABatchIsWrittenOnceAndAGroundLastsAsLongAsItsNode(t *testing.T) {
	r, a, b := twoNodes(t)
	ada := a.own("Ada")
	batch := a.next(Batch{
		Characters: []world.Character{ada}, Ledger: a.drop(), Custody: []shard.Custody{{Character: ada.ID, Node: b.ID}},
	})
	together(t, 4, func(int) error { return a.Characters.Save(t.Context(), 1, batch) })
	must(t, b.commit(Batch{Ledger: b.drop()}))
	join(t, r.url, "c")
	requireBalances(t, r, []Balance{{Item: "gold"}, {Item: "pelt", Made: 2, Ground: 2}})
	must(t, b.Leases.Evict(t.Context(), a.Member))
	requireBalances(t, r, []Balance{{Item: "gold"}, {Item: "pelt", Made: 2, Lost: 1, Ground: 1}})
}

func TestTheLimitOfCharactersHoldsAcrossNodes(t *testing.T) {
	_, a, b := twoNodes(t)
	account, err := a.Accounts.CreateAccount(t.Context(), Account{Name: "Ada"})
	must(t, err)
	together(t, 16, func(i int) error {
		c := world.Character{Name: fmt.Sprint("c", i)}
		_, err := []*peer{a, b}[i%2].Accounts.CreateCharacter(t.Context(), account.ID, c, 3)
		if errors.Is(err, ErrTooMany) {
			return nil
		}
		return err
	})
	all, err := a.Accounts.Characters(t.Context(), account.ID)
	must(t, err)
	expect(t, "characters", len(all), 3)
}
