package store

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickhold/tickhold/world/realmio"
)

func requestOf(caller string, n int) AdminRequest {
	return AdminRequest{Caller: caller, KeyHash: fmt.Sprintf("%064d", n), Fingerprint: "f"}
}

func TestAKeyAndItsOperationShareACommit(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db, ctx, keep := r.open(t), t.Context(), Retention{Age: time.Hour, Rows: 1}
		ada := create(t, db, "Ada")
		gift := &Submission{realmio.Gift{Item: "gold", Count: 1}, realmio.Address{Character: ada.ID}}
		var racing sync.WaitGroup
		for range 8 {
			racing.Go(func() {
				if err := db.AdminRequests.Begin(ctx, requestOf("shop", 1), gift, keep); err != nil &&
					!errors.Is(err, ErrKeyTaken) {
					t.Error(err)
				}
			})
		}
		racing.Wait()
		if err := db.AdminRequests.Begin(ctx, requestOf("shop", 2), gift, keep); !errors.Is(err, ErrTooMany) {
			t.Errorf("a key beyond the limit gave %v", err)
		}
		must(t, db.AdminRequests.Begin(ctx, requestOf("site", 3), nil, keep))
		r.expectColumn(t, `SELECT (SELECT COUNT(*) FROM operations) || ' ' || COUNT(*) FROM admin_requests`, "1 2")

		for _, answer := range []string{"first", "second"} {
			if first, err := db.AdminRequests.End(ctx, requestOf("", 1).KeyHash, answer); first != "first" {
				t.Errorf("the %s answer gave %q, %v", answer, first, err)
			}
		}
		execute(t, db, `UPDATE admin_requests SET time = time - 2 * 3600 * 1000`)
		must(t, db.AdminRequests.Begin(ctx, requestOf("shop", 2), nil, keep))
	})
}

func TestAKeyIsKeptWhileItsCallWaits(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db, ctx, keep := r.open(t), t.Context(), Retention{Age: time.Hour, Rows: 10}
		ada, f, order := create(t, db, "Ada"), &follower{db: db, t: t}, requestOf("shop", 1)
		call := &Submission{realmio.RouteCall{Request: order.KeyHash}, realmio.Address{Character: ada.ID}}
		must(t, db.AdminRequests.Begin(ctx, order, call, keep))
		f.sync(1)
		const age = `UPDATE admin_requests SET time = time - 2 * 3600 * 1000`
		execute(t, db, age)
		must(t, db.AdminRequests.Begin(ctx, requestOf("shop", 2), nil, keep))
		if err := db.AdminRequests.Begin(ctx, order, call, keep); !errors.Is(err, ErrKeyTaken) {
			t.Errorf("a late repeat of a call that waits gave %v", err)
		}
		if has, err := db.AdminRequests.HasCall(ctx, order.KeyHash); !has {
			t.Errorf("the call that waits is not found: %v", err)
		}
		execute(t, db, age)
		execute(t, db, `DELETE FROM deliveries`)
		must(t, db.AdminRequests.Begin(ctx, requestOf("shop", 3), nil, keep))
		r.expectColumn(t, `SELECT COUNT(*) FROM admin_requests`, "1")
	})
}

func TestWhatComesFromOutsideLeavesRoomForResults(t *testing.T) {
	db := realm{dir: t.TempDir()}.open(t)
	ada, f := create(t, db, "Ada"), &follower{db: db, t: t}
	var outbox realmio.Outbox
	for range MaxFromOutside + 1 {
		op := realmio.Operation{Payload: realmio.Pack(realmio.Gift{}), For: realmio.Address{Character: ada.ID}}
		outbox.Operations = append(outbox.Operations, op)
	}
	must(t, db.Characters.Save(t.Context(), 1, Batch{Outbox: outbox}))
	f.sync(1)
	if done := f.sync(1, ada.ID); len(done.Fetched[ada.ID]) != MaxFromOutside || len(done.Faults) != 1 {
		t.Errorf("%d gifts wait, with the faults %v", len(done.Fetched[ada.ID]), done.Faults)
	}
}

func TestAnHTTPRequestThatIsMadeTwiceHasOneReply(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db, ctx := r.open(t), t.Context()
		f, queue := &follower{db: db, t: t}, db.HTTPRequests
		_, err := db.SharedState.Submit(ctx, realmio.HTTPRequest{Reply: realmio.Reply{Event: "e"}}, realmio.Address{})
		must(t, err)
		f.sync(1)
		first, err := queue.Take(ctx, time.Hour)
		must(t, err)
		if _, err := queue.Take(ctx, time.Hour); !errors.Is(err, ErrNotFound) {
			t.Errorf("taking one that is under way gave %v", err)
		}
		execute(t, db, `UPDATE http_requests SET due = due - 2 * 3600 * 1000`)
		second, err := queue.Take(ctx, time.Hour)
		if err != nil || second.Tries != 2 || second.Key != first.Key || first.Key == "" {
			t.Errorf("after %+v came %+v, %v", first, second, err)
		}
		response := realmio.HTTPResponse{Status: 200}
		must(t, queue.End(ctx, second, response), queue.End(ctx, first, response))
		f.sync(1)
		r.expectColumn(t, `SELECT kind FROM deliveries UNION ALL SELECT data FROM http_requests`, "http_response")
	})
}

func TestTokensHaveALimitAndTheAuditCoversThem(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db, ctx := r.open(t), t.Context()
		add := func(n int) error {
			token := AdminToken{Name: fmt.Sprint(n), Scopes: []string{"give"}}
			return db.AdminTokens.Add(ctx, token, fmt.Sprintf("%064d", n))
		}
		for n := range MaxAdminTokens {
			must(t, add(n))
		}
		if again, more := add(0), add(MaxAdminTokens); !errors.Is(again, ErrNameTaken) || !errors.Is(more, ErrTooMany) {
			t.Errorf("a name that is taken gave %v, and one too many %v", again, more)
		}
		execute(t, db, `UPDATE admin_tokens SET scopes = 'give', hash = '' WHERE name = '7'`)
		execute(t, db, `INSERT INTO http_requests (character_id, data) VALUES (0, '{')`)
		execute(t, db, `INSERT INTO admin_requests (time, caller, key_hash, fingerprint) VALUES (0, '', '', '')`)
		_, faults, err := r.audit(ctx)
		const want = `admin_tokens: 1 have no valid hash; admin_requests: 1 are damaged; ` +
			`admin_tokens: the row "7" does not hold JSON; http_requests: the row "1" does not hold JSON`
		if got := strings.Join(faults, "; "); got != want || err != nil {
			t.Errorf("the audit gave %s, %v", got, err)
		}
	})
}
