package store

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

const year = 365 * 24 * time.Hour

func timeOf(at time.Time) world.Time { return world.Time(at.UnixMilli()) }

// startAt starts the realm as a server does whose clock says at.
func (r realm) startAt(t *testing.T, at time.Time) (db *DB, start ClockStart) {
	t.Helper()
	db = r.open(t)
	hour := Retention{Age: time.Hour, Rows: 100}
	db.ledger.pruner.policy = RetentionPolicy{Ledger: hour, StaffLog: hour}
	start, err := db.Clock.Start(t.Context(), at)
	must(t, err)
	return db, start
}

func earn(at world.Time, c world.Character) Batch {
	entry := zoneio.Entry{At: at, Goods: world.Goods{Item: "gold", Count: 1}, To: bagOf(c.ID)}
	return Batch{Characters: []world.Character{c}, Ledger: []zoneio.Entry{entry}}
}

func (r realm) expectColumn(t *testing.T, query string, want ...any) {
	t.Helper()
	got, err := r.query(t, query)
	must(t, err)
	expect(t, query, fmt.Sprint(got[1:]), "["+strings.TrimSpace(fmt.Sprintln(want...))+"]")
}

func TestRetentionCountsOnlyTheTimeThatARealmRuns(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		ctx, began := t.Context(), time.Now()
		db, first := r.startAt(t, began)
		ada := create(t, db, "Ada")
		must(t, db.Characters.Save(ctx, first.Now, earn(first.Now, ada)))
		must(t, db.StaffLog.Record(ctx, StaffAction{At: first.Now}), db.Close())

		db, second := r.startAt(t, began.Add(year))
		expect(t, "the start after a year", second, ClockStart{Now: first.Now.Add(year), Downtime: year})
		soon, later := second.Now.Add(59*time.Minute), second.Now.Add(61*time.Minute)
		must(t, db.Characters.Save(ctx, soon, earn(soon, ada)))
		r.expectColumn(t, `SELECT time FROM ledger ORDER BY id`, first.Now, soon)
		// The machine's clock has jumped under the server.
		must(t, db.StaffLog.Record(ctx, StaffAction{At: later.Add(year)}))
		r.expectColumn(t, `SELECT COUNT(*) FROM staff_log`, 2)
		must(t, db.Characters.Save(ctx, later, earn(later, ada)))
		r.expectColumn(t, `SELECT time FROM ledger ORDER BY id`, soon, later)
	})
}

func TestAStartWithTheRightClockUndoesAJump(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		ctx, began := t.Context(), time.Now().Truncate(time.Second)
		db, first := r.startAt(t, began)
		ada, bo := create(t, db, "Ada"), create(t, db, "Bo")
		bo.Buffs = []world.Spell{{Skill: "ward", Until: first.Now.Add(24 * time.Hour)}}
		_, err := db.Accounts.Ban(ctx, "Bo", began.Add(year).Unix(), "")
		must(t, err, db.Characters.Save(ctx, first.Now, earn(first.Now, bo)), db.Close())

		wrong := began.Add(5 * year)
		db, second := r.startAt(t, wrong)
		ada.Cooldowns = []world.Spell{{Skill: "bolt", Until: second.Now.Add(time.Minute)}}
		ada.Fields = []world.Field{{Name: "paid_at", Value: fmt.Sprint(wrong.Unix())}, {Name: "score", Value: "7"}}
		_, err = db.Accounts.Mute(ctx, "Ada", wrong.Add(time.Hour).Unix())
		mute := StaffAction{At: second.Now, Request: "POST /api/characters/Ada/mute", Outcome: "ok"}
		must(t, err, db.StaffLog.Record(ctx, mute))
		must(t, db.Characters.Save(ctx, second.Now, earn(second.Now, ada)), db.Close())

		right := began.Add(10 * time.Minute)
		db, third := r.startAt(t, right)
		now := timeOf(right)
		rewind := &Rewind{From: second.Now, To: now, Fields: []string{"paid_at"}}
		expect(t, "the start", third, ClockStart{Now: now, Rewind: rewind})
		ada.Cooldowns[0].Until = now.Add(time.Minute)
		for _, want := range []world.Character{ada, bo} {
			got, err := db.Characters.Load(ctx, want.ID)
			must(t, err)
			expect(t, want.Name, got, want)
		}
		r.expectColumn(t, `SELECT time FROM ledger ORDER BY id`, first.Now, now)
		r.expectColumn(t, `SELECT time FROM staff_log`, now)
		r.expectColumn(t, `SELECT muted_until + banned_until FROM accounts ORDER BY id`,
			right.Add(time.Hour).Unix(), began.Add(year).Unix())
	})
}

func TestAClockThatIsBehindChangesNothing(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		began := time.Now()
		db, first := r.startAt(t, began)
		must(t, db.Characters.Save(t.Context(), first.Now, earn(first.Now, create(t, db, "Ada"))), db.Close())
		_, second := r.startAt(t, began.Add(-20*year))
		expect(t, "the start", second, ClockStart{Now: first.Now, Ahead: 20 * year})
		r.expectColumn(t, `SELECT time FROM ledger`, first.Now)
	})
}

func TestResetClockUndoesAJumpThatWasNeverRecorded(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		ctx, db := t.Context(), r.open(t)
		ada, wrong := create(t, db, "Ada"), timeOf(time.Now().Add(5*year))
		ada.ManaFullAt = wrong.Add(time.Minute)
		must(t, db.Characters.Save(ctx, wrong, earn(wrong, ada)))
		done, err := db.Clock.Reset(ctx, time.Now())
		must(t, err)
		if done.From != wrong || done.To > timeOf(time.Now().Add(time.Hour)) {
			t.Fatalf("got %+v", done)
		}
		r.expectColumn(t, `SELECT mana_full_at FROM characters`, done.To.Add(time.Minute))
		r.expectColumn(t, `SELECT time FROM realm UNION ALL SELECT time FROM ledger`, done.To, done.To)
	})
}

func TestANodeTakesTheTimeOfThoseThatAreRunning(t *testing.T) {
	r, a, b := twoNodes(t)
	must(t, a.Leases.Evict(t.Context(), Member{ID: b.ID, Renewals: math.MaxInt64}))
	// To a node, a jump of the database's clock looks like this.
	behind := timeOf(time.Now().Add(-5 * year))
	a.Clock.current.Store(&realmClock{start: behind, started: time.Now()})
	_, err := a.Leases.Renew(t.Context(), a.Member)
	must(t, err)
	if now := join(t, r.url, "c").Clock.realmTime().now(); now.Sub(behind).Abs() > time.Hour {
		t.Errorf("the new node's time is %v from the other's", now.Sub(behind))
	}
	if _, err := a.Clock.Reset(t.Context(), time.Now()); err == nil {
		t.Error("the clock was reset under running nodes")
	}
}

func TestARewindKnowsEveryTimeOfACharacter(t *testing.T) {
	var c world.Character
	fill(reflect.ValueOf(&c).Elem(), new(int64))
	var count func(reflect.Value) int
	count = func(v reflect.Value) (times int) {
		switch {
		case v.Type() == reflect.TypeFor[world.Time]():
			return 1
		case v.Kind() == reflect.Pointer:
			return count(v.Elem())
		case v.Kind() == reflect.Slice:
			return count(v.Index(0))
		case v.Kind() == reflect.Struct:
			for _, field := range v.Fields() {
				times += count(field)
			}
		}
		return times
	}
	expect(t, "the number of times", len(c.Times()), count(reflect.ValueOf(c)))
}
