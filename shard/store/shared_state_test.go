package store

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/pgtest"
	"github.com/tickhold/tickhold/shard/store/postgres"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/realmio"
)

// follower syncs as a roster does, and keeps its copy of the values.
type follower struct {
	db     *DB
	t      testing.TB
	next   shard.Sync
	values realmio.Values
}

func (f *follower) sync(now world.Time, fetch ...world.CharacterID) shard.Synced {
	f.t.Helper()
	f.next.Fetch = fetch
	done, err := f.db.SharedState.Sync(f.t.Context(), now, f.next)
	must(f.t, err)
	if done.Reloaded {
		f.values = nil
	}
	f.values, f.next.Cursor, f.next.Loaded, f.next.Declare = f.values.With(done.Changes), done.Cursor, true, false
	return done
}

func (f *follower) key(name string) string { return f.values.Get(realmio.KeySpace, name) }

func (f *follower) save(outbox realmio.Outbox) {
	f.t.Helper()
	must(f.t, f.db.Characters.Save(f.t.Context(), 1, Batch{Outbox: outbox}))
}

func (f *follower) submit(all ...realmio.Operation) { f.save(realmio.Outbox{Operations: all}) }

func change(verb realmio.KeyVerb, key, value string) realmio.Operation {
	return realmio.Operation{Payload: realmio.Pack(realmio.ChangeKey{Verb: verb, Key: key, Value: value})}
}

func answered(op realmio.Operation, to world.CharacterID) realmio.Operation {
	op.For.Character, op.WantsResult = to, true
	return op
}

func outcomesOf(t testing.TB, deliveries []realmio.Delivery) (all []string) {
	for _, d := range deliveries {
		result, err := realmio.Unpack[realmio.Result](d.Payload)
		must(t, err)
		all = append(all, string(result.Outcome.Refusal)+result.Outcome.Data)
	}
	return all
}

func TestAResultWaitsUntilTheCommitThatEndsIt(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		f := &follower{db: r.open(t), t: t}
		ada, bob := create(t, f.db, "Ada"), create(t, f.db, "Bob")
		const key = "the \x00 crown é"
		byName := answered(change(realmio.CompareAndSet, key, "2"), 0)
		byName.For.Name = "BOB"
		f.sync(1)
		f.submit(answered(change(realmio.CompareAndSet, key, "1"), ada.ID), byName)
		expect(t, "those with news", f.sync(1).Notified, []world.CharacterID{ada.ID, bob.ID})
		must(t, f.db.Close())

		f = &follower{db: r.open(t), t: t}
		got := f.sync(1, 0, ada.ID, bob.ID).Fetched
		expect(t, "the key", f.key(key), "1")
		expect(t, "Ada's", outcomesOf(t, got[ada.ID]), []string{`{"Previous":"","Value":"1"}`})
		expect(t, "Bob's", outcomesOf(t, got[bob.ID]), []string{`not_as_expected{"Previous":"1","Value":"1"}`})
		f.save(realmio.Outbox{Delivered: []int64{got[ada.ID][0].ID}})
		must(t, f.db.Characters.Delete(t.Context(), bob.ID))
		f.submit(answered(change(realmio.Add, "late", "1"), bob.ID))
		_, faults, err := r.audit(t.Context())
		must(t, err)
		expect(t, "the audit's faults", len(faults), 0)
		expect(t, "what is left", len(f.sync(1, ada.ID, bob.ID).Fetched), 0)
		expect(t, "the key of the deleted character", f.key("late"), "1")
	})
}

func TestAnOperationThatFailsIsRefusedAndHoldsUpNoOther(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		f := &follower{db: r.open(t), t: t}
		execute(t, f.db, `CREATE UNIQUE INDEX no_twins ON shared_values (value)`)
		unknown := realmio.Operation{Payload: realmio.Payload{Kind: "from_the_future", Data: "{}"}}
		f.submit(change(realmio.Set, "a", "1"), answered(change(realmio.Set, "twin", "1"), 0), answered(unknown, 0),
			change(realmio.Set, "b", "2"))
		done := f.sync(1)
		expect(t, "the first round", fmt.Sprint(done.RoundFailed, done.Backlog, f.values), "true 4 []")
		f.next.Isolate = true
		done = f.sync(1, 0)
		expect(t, "the second", fmt.Sprint(done.RoundFailed, done.Backlog, len(done.Faults), f.values),
			"false 0 2 [{key a 1} {key b 2}]")
		expect(t, "the results", outcomesOf(t, done.Fetched[0]), []string{"server_error", "server_error"})
	})
}

// series is a table of the numbers n from 1 to some last one.
func series(last int) string {
	return fmt.Sprintf(`(WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < %d)
		SELECT n FROM s) AS series`, last)
}

func TestSharedStateKeepsToItsLimits(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		f := &follower{db: r.open(t), t: t}
		ada := create(t, f.db, "Ada")
		execute(t, f.db, `INSERT INTO shared_values SELECT 'key', 'k' || n, '0' FROM `+series(realmio.MaxKeys-1))
		f.submit(change(realmio.Set, "last", "1"), answered(change(realmio.Set, "more", "1"), 0),
			change(realmio.Set, "k1", ""), change(realmio.Set, "instead", "1"))
		done := f.sync(1, 0)
		expect(t, "the keys", fmt.Sprint(len(f.values), f.key("last"), f.key("instead")), "1000011")
		expect(t, "the result", outcomesOf(t, done.Fetched[0]), []string{`too_many_keys{"Previous":"","Value":""}`})

		execute(t, f.db, fmt.Sprintf(`INSERT INTO deliveries (character_id, kind, data) SELECT %d, 'x', '{}' FROM %s`,
			ada.ID, series(maxDeliveries-1)))
		f.submit(slices.Repeat([]realmio.Operation{answered(change(realmio.Add, "last", "1"), ada.ID)}, 2)...)
		done = f.sync(1, ada.ID)
		expect(t, "what is applied", fmt.Sprint(len(done.Fetched[ada.ID]), " ", f.key("last")), "1000 2")
		expectText(t, done.Faults[0], "too many results wait for character")

		execute(t, f.db, `INSERT INTO operations (kind, data, character_id, name, outcome)
			SELECT 'signal', '{}', 0, '', '' FROM `+series(shard.MaxBacklog))
		_, err := f.db.SharedState.Submit(t.Context(), realmio.Signal{}, realmio.Address{})
		expectError(t, "one more operation", err, realmio.Busy)
		expect(t, "the backlog after a round", f.sync(1).Backlog, shard.MaxBacklog-operationsAtOnce)
	})
}

func TestANodeThatFallsBehindTheFeedLoadsEverything(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		slow, fast := &follower{db: db, t: t}, &follower{db: db, t: t}
		fast.submit(change(realmio.Set, "old", "1"))
		slow.sync(1)
		fast.submit(change(realmio.Set, "old", ""), change(realmio.Set, "new", "2"))
		fast.sync(1)
		execute(t, db, `INSERT INTO feed SELECT n + 3, '{}' FROM `+series(keptFeed))
		fast.submit(change(realmio.Add, "new", "1"))
		fast.sync(1)
		r.expectColumn(t, `SELECT COUNT(*) FROM feed`, keptFeed)
		expect(t, "whether it reloads", slow.sync(1).Reloaded, true)
		expect(t, "its values", fmt.Sprint(slow.values), "[{key new 3}]")
		expect(t, "whether it reloads again", slow.sync(1).Reloaded, false)
	})
}

func TestASubmittedOperationSharesATransactionAndKeepsItsOutcome(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		f, ctx := &follower{db: r.open(t), t: t}, t.Context()
		add := realmio.ChangeKey{Verb: realmio.Add, Key: "n", Value: "5"}
		err := f.db.general.Transact(ctx, func(tx *stmt.Tx) error {
			_, err := submit(tx, add, realmio.Address{})
			must(t, err)
			return ErrTooMany
		})
		expectError(t, "the transaction that fails", err, ErrTooMany)
		ticket, err := f.db.SharedState.Submit(ctx, add, realmio.Address{})
		stray, strayErr := f.db.SharedState.Submit(ctx, add, realmio.Address{Name: "nobody"})
		must(t, err, strayErr)
		describe := func(ticket Ticket) string { return fmt.Sprint(f.db.SharedState.Outcome(ctx, ticket)) }
		expect(t, "the outcome at first", describe(ticket), "{ } false <nil>")
		f.sync(1)
		must(t, f.db.Close())
		f.db = r.open(t)
		expect(t, "the outcome", describe(ticket), `{ {"Previous":"","Value":"5"}} true <nil>`)
		expect(t, "that for nobody", describe(stray), `{no_such_character } true <nil>`)
		expect(t, "that of no ticket", describe(stray+1), `{ } false not found`)
	})
}

func TestAQuestionIsAnswered(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		create(t, db, "Zoë")
		for name, want := range map[string]string{"zoë": `{"Character":1,"Name":"Zoë"}`, "Zed": "no_such_character"} {
			got, err := db.SharedState.Ask(t.Context(), 1, 0, realmio.Pack(realmio.FindCharacter{Name: name}))
			must(t, err)
			if !strings.HasPrefix(string(got.Refusal)+got.Data, want) {
				t.Errorf("the search for %s gave %+v", name, got)
			}
		}
	})
}

var everyMinute = []content.Schedule{{Name: "beat", Every: time.Minute}}

func TestAScheduleCatchesUpOnceAndWaitsForItsHandler(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		f := &follower{db: r.open(t), t: t, next: shard.Sync{Declare: true, Schedules: everyMinute}}
		expect(t, "when it is due", f.sync(1000).Due, 60_000)
		f.next.Declare = true // as after a restart
		first := f.sync(200_000, 0)
		expect(t, "the delivery", first.Fetched[0][0].Data, `{"Name":"beat","Due":180000,"Missed":2}`)
		later := f.sync(250_000, 0)
		expect(t, "what waits", fmt.Sprint(len(later.Fetched[0]), later.Due == world.Never), "1 true")
		f.save(realmio.Outbox{Delivered: []int64{first.Fetched[0][0].ID}})
		expect(t, "the next", f.sync(250_000, 0).Fetched[0][0].Data, `{"Name":"beat","Due":240000,"Missed":0}`)
	})
}

func TestAScheduleDoesNotWaitForAWrongClock(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db, start := r.startAt(t, time.Now().Add(year))
		f := &follower{db: db, t: t, next: shard.Sync{Declare: true, Schedules: everyMinute}}
		f.sync(start.Now)
		must(t, db.Characters.Save(t.Context(), start.Now, Batch{Barrier: 1}))
		rewind, err := db.Clock.Reset(t.Context(), time.Now())
		must(t, err)
		f.next.Declare = true
		if wait := f.sync(rewind.To).Due.Sub(rewind.To); wait > time.Minute {
			t.Errorf("it is due in %v", wait)
		}
	})
}

func TestAnIdleRealmWritesNothing(t *testing.T) {
	var m MemoryState
	defer m.Close()
	state, err := m.Open(t.Context())
	must(t, err)
	f := &follower{db: &DB{SharedState: state}, t: t, next: shard.Sync{Declare: true, Schedules: everyMinute}}
	f.sync(1)
	commits := m.engine.Commits
	f.next.Declare = true
	f.sync(2, 0, 1)
	f.sync(59_999)
	expect(t, "the commits", m.engine.Commits, commits)
}

func TestSharedStateIsMigratedAndAudited(t *testing.T) {
	from, to := realm{dir: t.TempDir()}, realm{url: pgtest.URL(t)}
	f := &follower{db: from.open(t), t: t, next: shard.Sync{Declare: true, Schedules: everyMinute}}
	ada := create(t, f.db, "Ada")
	add := answered(change(realmio.Add, "n", "1"), ada.ID)
	f.submit(add)
	f.sync(1)
	f.submit(add)
	must(t, f.db.Close())
	_, err := Migrate(t.Context(), from.dir, to.url)
	must(t, err)
	f = &follower{db: to.open(t), t: t}
	done := f.sync(60_000, 0, ada.ID)
	expect(t, "the copy", fmt.Sprint(f.values, len(done.Fetched[ada.ID]), len(done.Fetched[0])), "[{key n 2}] 2 1")

	execute(t, f.db, `UPDATE deliveries SET character_id = 99 WHERE character_id = 0`)
	execute(t, f.db, `DELETE FROM feed WHERE id = 2`)
	execute(t, f.db, `UPDATE shared_values SET value = 'two'`)
	_, faults, err := to.audit(t.Context())
	must(t, err)
	expect(t, "the faults", faults, []string{
		"deliveries: 1 are for characters that do not exist", "feed: 1 rows are missing from its middle",
		`shared_values: the row "n" does not hold JSON`,
	})
}

func (p *peer) follow() *follower {
	return &follower{db: p.DB, t: p.t, next: shard.Sync{Node: p.ID, Claim: true, Declare: true, Schedules: everyMinute}}
}

func TestTwoNodesThatRaceApplyEachOperationOnce(t *testing.T) {
	const turns = 60
	_, a, b := twoNodes(t)
	peers, followers := []*peer{a, b}, []*follower{a.follow(), b.follow()}
	followers[0].sync(1)
	together(t, 2, func(i int) error {
		for turn := range turns {
			crown := answered(change(realmio.CompareAndSet, fmt.Sprint("crown", turn), fmt.Sprint(i)), 0)
			outbox := realmio.Outbox{Operations: []realmio.Operation{change(realmio.Add, "n", "1"), crown}}
			if err := peers[i].commit(Batch{Outbox: outbox}); err != nil {
				return err
			}
			if done := followers[i].sync(60_000); done.RoundFailed {
				return done.Faults[0]
			}
		}
		return nil
	})
	claimed, won := map[int64]bool{}, 0
	for _, f := range followers {
		for _, d := range f.sync(60_000, 0).Fetched[0] {
			if claimed[d.ID] {
				t.Errorf("both nodes have delivery %d", d.ID)
			}
			claimed[d.ID] = true
			if result, err := realmio.Unpack[realmio.Result](d.Payload); err == nil && result.Outcome.Refusal == "" {
				won++
			}
		}
		expect(t, "the sum", f.key("n"), fmt.Sprint(2*turns))
	}
	expect(t, "the two copies", followers[0].values, followers[1].values)
	expect(t, "the winners", won, turns)
	expect(t, "the deliveries, with the schedule's one", len(claimed), 2*turns+1)
}

func TestTheRealmsDeliveriesChangeNodesOnlyAtAReleaseOrAnEviction(t *testing.T) {
	_, a, b := twoNodes(t)
	first, second := a.follow(), b.follow()
	first.sync(1)
	id := first.sync(60_000, 0).Fetched[0][0].ID
	expect(t, "what the second has", len(second.sync(60_000, 0).Fetched), 0)
	must(t, a.commit(Batch{Outbox: realmio.Outbox{Released: []int64{id}}}))
	expect(t, "its news after a release", second.sync(60_000).Notified, []world.CharacterID{0})
	expect(t, "what the first then has", len(first.sync(60_000, 0).Fetched), 0)
	must(t, a.Leases.Evict(t.Context(), Member{ID: b.ID, Renewals: math.MaxInt64}))
	expectError(t, "a late commit", b.commit(Batch{Outbox: realmio.Outbox{Delivered: []int64{id}}}), ErrEvicted)
	expect(t, "what it has after an eviction", first.sync(60_000, 0).Fetched[0][0].ID, id)
}

func TestAFrozenRoundHoldsUpNoSaveAndIsEnded(t *testing.T) {
	_, a, b := twoNodes(t)
	f := b.follow()
	err := a.SharedState.rounds.Transact(t.Context(), func(tx *stmt.Tx) error {
		must(t, tx.Run(stmt.New(`SELECT pg_advisory_xact_lock(?, ?)`, postgres.LockKey, roundLock)))
		must(t, b.commit(Batch{Outbox: realmio.Outbox{Operations: []realmio.Operation{change(realmio.Set, "n", "1")}}}))
		must(t, tx.Run(stmt.New(`SELECT 1`))) // so the save did not wait for this transaction to be ended
		f.sync(1)
		return nil
	})
	if err == nil || f.key("n") != "1" {
		t.Errorf("the frozen round ended with %v, and the other node has %v", err, f.values)
	}
}

func BenchmarkRound(b *testing.B) {
	for name, r := range map[string]realm{"sqlite": {dir: b.TempDir()}, "postgres": {url: pgtest.URL(b)}} {
		b.Run(name, func(b *testing.B) {
			f := &follower{db: r.open(b), t: b}
			all := slices.Repeat([]realmio.Operation{change(realmio.Add, "n", "1")}, operationsAtOnce)
			for b.Loop() {
				f.submit(all...)
				f.sync(1)
			}
			b.ReportMetric(float64(b.N*len(all))/b.Elapsed().Seconds(), "operations/s")
		})
	}
}
