package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/shard/store/pgtest"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// stallingProxy is a proxy that holds back the end of one write to PostgreSQL, as if its sender had been stopped.
type stallingProxy struct {
	url string
	// writes is how many pass before that one, or negative for all.
	writes atomic.Int64
	// held is how many of its bytes are held back.
	held         int
	frozen, thaw chan struct{}
}

func newStallingProxy(t *testing.T, database string, held int) *stallingProxy {
	u, err := url.Parse(database)
	listener, listenErr := net.Listen("tcp", "127.0.0.1:0")
	must(t, err, listenErr)
	t.Cleanup(func() { _ = listener.Close() })
	server := u.Host
	u.Host = listener.Addr().String()
	f := &stallingProxy{url: u.String(), held: held, frozen: make(chan struct{}), thaw: make(chan struct{})}
	f.writes.Store(-1)
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go f.relay(client, server)
		}
	}()
	return f
}

func (f *stallingProxy) relay(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(client, server)
		_ = client.Close()
	}()
	for buffer := make([]byte, 1<<16); err == nil; {
		var n int
		n, err = client.Read(buffer)
		data := buffer[:n]
		last := n > 0 && f.writes.Add(-1) == -1
		if last {
			cut := max(0, n-f.held)
			_, _ = server.Write(data[:cut])
			close(f.frozen)
			<-f.thaw
			data = data[cut:]
		}
		_, _ = server.Write(data)
	}
}

// fullBatch is a batch that writes to every table, and prunes.
func (p *peer) fullBatch(c world.Character) Batch {
	c.Revision = uint64(p.seq + 1)
	party := Group{ID: int64(p.ID), Members: []social.Member{{ID: c.ID}}}
	return p.next(Batch{
		Characters: []world.Character{c}, Ledger: p.drop(),
		Incidents: make([]zoneio.Incident, 6), Groups: []Group{party},
	})
}

func TestANodeFrozenInACommitHoldsUpNobody(t *testing.T) {
	r := realm{url: pgtest.URL(t)}
	a := join(t, r.url, "a")
	ada := a.own("Ada")
	// It stops before a round trip, or within one, where no timeout of the server's runs: before
	// the commit, or before the last message.
	for _, held := range []int{math.MaxInt, 50, 5} {
		for writes := range int64(2) {
			f := newStallingProxy(t, r.url, held)
			b := join(t, f.url, "b")
			bo := b.own(fmt.Sprint("Bo", b.ID))
			must(t, b.Characters.Save(t.Context(), 1, b.fullBatch(bo))) // which prepares its statements
			f.writes.Store(writes)
			var saving sync.WaitGroup
			saving.Go(func() { _ = b.Characters.Save(t.Context(), 1, b.fullBatch(bo)) }) // which may have committed
			<-f.frozen

			must(t, a.Characters.Save(t.Context(), 1, a.fullBatch(ada)))
			create(t, a.DB, fmt.Sprint("New", b.ID))
			renewal, err := b.Leases.Renew(t.Context(), b.Member)
			must(t, err)
			must(t, a.Leases.Evict(t.Context(), renewal.Members[1]))
			claimed, custody, err := a.Leases.Claim(t.Context(), a.ID, bo.ID)
			close(f.thaw)
			saving.Wait()
			final, loadErr := a.Characters.Load(t.Context(), bo.ID)
			must(t, err, loadErr)
			expect(t, "the owner", custody.Node, a.ID)
			expect(t, "the character once the node has thawed", final, claimed)
			expectError(t, "its next save", b.commit(Batch{}), ErrEvicted)
			balances, faults, err := r.audit(t.Context())
			must(t, err, b.Close())
			expect(t, "the faults", faults, nil)
			expect(t, "what lies on the ground", balances[1].Ground, a.seq)
		}
	}
}

func TestACallEndsWithItsContextAndItsBatchCanBeRepeated(t *testing.T) {
	r := realm{url: pgtest.URL(t)}
	f := newStallingProxy(t, r.url, math.MaxInt)
	a := join(t, f.url, "a")
	ada := a.own("Ada")
	must(t, a.Characters.Save(t.Context(), 1, a.fullBatch(ada)))
	f.writes.Store(1)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-f.frozen
		cancel()
	}()
	batch := a.fullBatch(ada)
	expectError(t, "the first try", a.Characters.Save(ctx, 1, batch), context.Canceled)
	close(f.thaw)
	must(t, a.Characters.Save(t.Context(), 1, batch))
	requireBalances(t, r, []Balance{{Item: "gold"}, {Item: "pelt", Made: 2, Ground: 2}})
}

func TestNodesThatComeWorkAndGoDoNotDeadlock(t *testing.T) {
	r := realm{url: pgtest.URL(t)}
	peers := []*peer{join(t, r.url, "a"), join(t, r.url, "b"), join(t, r.url, "c")}
	together(t, len(peers), func(n int) (err error) {
		p, ctx := peers[n], t.Context()
		account, err := p.Accounts.CreateAccount(ctx, Account{Name: p.Name})
		for i := 0; i < 20 && err == nil; i++ {
			stacks := []world.Stack{{Item: "ring", Count: 1}, {Item: "axe", Count: 1}}
			c := world.Character{Name: p.Name, Bag: world.Bag{Gold: 1, Stacks: stacks}}
			c.ID, err = p.Accounts.CreateCharacter(ctx, account.ID, c, 1)
			_, _, claimErr := p.Leases.Claim(ctx, p.ID, c.ID)
			err = errors.Join(err, claimErr, p.Characters.Save(ctx, 1, p.fullBatch(c)),
				p.Leases.SetPlan(ctx, p.ID, shard.Plan{}),
				p.Leases.Erase(ctx, p.ID, c.ID), p.Leases.Evict(ctx, p.Member))
			joined, joinErr := p.Leases.Join(ctx, p.Member)
			p.ID, err = joined.ID, errors.Join(err, joinErr)
		}
		return err
	})
	spent := func(item string) Balance { return Balance{Item: item, Made: 60, Destroyed: 60} }
	requireBalances(t, r, []Balance{spent("axe"), spent("gold"), {Item: "pelt", Made: 60, Lost: 60}, spent("ring")})
}

func TestANodeGoesOnAfterPostgreSQLRestarts(t *testing.T) {
	a := join(t, pgtest.URL(t), "a")
	ada := a.own("Ada")
	batch := a.fullBatch(ada)
	calls := []func() error{
		func() error { return a.Characters.Save(t.Context(), 1, batch) },
		func() error { _, err := a.Leases.Renew(t.Context(), a.Member); return err },
		func() error { _, _, err := a.Leases.Claim(t.Context(), a.ID, ada.ID); return err },
		func() error { _, err := a.Characters.Load(t.Context(), ada.ID); return err },
	}
	for _, call := range calls {
		must(t, call())
	}
	pgtest.Restart(t)
	for _, call := range calls {
		if call() != nil { // once, on a connection from before
			must(t, call())
		}
	}
}

func TestAnOperatorsQueriesRunInAPlainSession(t *testing.T) {
	r := realm{url: pgtest.URL(t)}
	incidents := []zoneio.Incident{{Metric: "rescue"}, {Metric: "corpse_prevented"}}
	must(t, r.open(t).Characters.Save(t.Context(), 1, Batch{Incidents: incidents}))
	conn, err := pgx.Connect(t.Context(), r.url)
	must(t, err)
	defer conn.Close(t.Context())
	var prevented, rescued int
	must(t, conn.QueryRow(t.Context(), `SELECT COUNT(*) FROM character_db.bot_metrics
		WHERE metric = 'corpse_prevented';`).Scan(&prevented))
	must(t, conn.QueryRow(t.Context(), `SELECT detail, map, COUNT(*) FROM bot_metrics
		WHERE metric = 'rescue' GROUP BY 1, 2`).Scan(nil, nil, &rescued))
	expect(t, "the counts", []int{prevented, rescued}, []int{1, 1})
}

func TestGhostsAndGroups(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db, ctx := r.open(t), t.Context()
		ada, bo, cy := create(t, db, "Ada"), create(t, db, "Bo"), create(t, db, "Cy")
		ada.Life, ada.Death.CorpseUntil, bo.Life, bo.Death.CorpseUntil = world.Released, 11, world.Released, 10
		members := []social.Member{{ID: bo.ID, Name: "Bo"}, {ID: ada.ID, Name: "Ada"}, {ID: cy.ID}, {ID: 99}}
		party := Group{ID: 1, Members: members}
		must(t, db.Characters.Save(ctx, 1, Batch{Characters: []world.Character{ada, bo}, Groups: []Group{party}}))
		must(t, db.Characters.Delete(ctx, cy.ID))
		ghosts, err := db.Characters.Ghosts(ctx, 10)
		groups, groupsErr := db.Characters.Groups(ctx)
		must(t, err, groupsErr)
		expect(t, "the ghosts", ghosts, []world.Character{ada})
		expect(t, "the groups", groups, []Group{{ID: 1, Members: party.Members[:2]}})
	})
}

// BenchmarkCommit saves 20 of 1,500 characters, with a ledger entry and 6 incidents.
func BenchmarkCommit(b *testing.B) {
	p := join(b, pgtest.URL(b), "a")
	hour := Retention{time.Hour, 10_000}
	p.ledger.pruner.policy = RetentionPolicy{Metrics: hour, Ledger: hour}
	var all []world.Character
	for i := range 1500 {
		all = append(all, p.own(fmt.Sprint("c", i)))
	}
	for b.Loop() {
		batch := p.fullBatch(all[0])
		batch.Characters = all[p.seq%75*20:][:20]
		must(b, p.Characters.Save(b.Context(), 1, batch))
	}
}
