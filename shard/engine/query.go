package engine

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
)

const (
	// QueryPause is the least time between two tries of a query.
	QueryPause = time.Second
	// maxTries bounds the time for which one character whose row cannot be read holds up the others.
	maxTries = 10
)

// Query is a load, a deletion or a scan that the roster has asked for. The roster has at most one under
// way for each character, so queries may run in any order, or all at once.
type Query struct {
	engine  *Engine
	request roster.Effect
	tries   int
}

// Try runs the query once, and reports whether the roster has been answered. If it has not, try again
// after [QueryPause], once the lease is held. Only a node with a lease tries again, because its claim
// or deletion may have been made although it failed.
func (q *Query) Try(ctx context.Context) (done bool) {
	q.tries++
	var answer roster.Message
	switch request := q.request.(type) {
	case roster.Load:
		loaded, err := q.load(ctx, request)
		loaded.Failure, done = q.outcome(err)
		answer = loaded
	case roster.Erase:
		failure, last := q.outcome(q.erase(ctx, request))
		answer, done = roster.Deleted{ID: request.ID, Failure: failure}, last
	case roster.Sync:
		answer, done = q.engine.shared.sync(ctx, request), true
	case roster.Ask:
		answer, done = q.engine.shared.ask(ctx, request), true
	case roster.Scan:
		scanned, err := q.scan(ctx, request)
		if err != nil {
			scanned = roster.Scanned{} // so the roster asks again
		}
		_, done = q.outcome(err)
		answer = scanned
	}
	if done {
		q.engine.host.Send(answer)
	}
	return done
}

func (q *Query) load(ctx context.Context, request roster.Load) (answer roster.Loaded, err error) {
	answer.ID = request.ID
	if c := q.engine.config.Cluster; c != nil {
		answer.Character, answer.Custody, err = c.Leases.Claim(ctx, c.Self.ID, request.ID)
	} else {
		answer.Character, err = q.engine.config.Store.Load(ctx, request.ID)
	}
	return answer, err
}

func (q *Query) erase(ctx context.Context, request roster.Erase) error {
	c := q.engine.config.Cluster
	if c == nil {
		return q.engine.config.Store.Delete(ctx, request.ID)
	}
	err := c.Leases.Erase(ctx, c.Self.ID, request.ID)
	if q.tries > 1 && errors.Is(err, store.ErrNotFound) {
		return nil // an earlier try worked after all
	}
	return err
}

func (q *Query) scan(ctx context.Context, request roster.Scan) (answer roster.Scanned, err error) {
	leases := q.engine.config.Cluster.Leases
	answer.Asked = request
	if len(request.Owners) > 0 {
		answer.Owners, err = leases.LoadAll(ctx, request.Owners)
	}
	if request.Ghosts && err == nil {
		answer.Ghosts, err = leases.Ghosts(ctx, q.engine.host.Now())
	}
	if request.Groups && err == nil {
		answer.Groups, err = leases.Groups(ctx)
	}
	return answer, err
}

// outcome returns what to tell the roster of a try, and whether that try is the last.
func (q *Query) outcome(err error) (failure proto.Reason, last bool) {
	switch {
	case err == nil:
		return proto.Reason_NONE, true
	case errors.Is(err, store.ErrNotFound):
		return proto.Reason_NO_SUCH_CHARACTER, true
	case errors.Is(err, store.ErrOwnedElsewhere):
		return proto.Reason_CHARACTER_ONLINE, true
	case errors.Is(err, store.ErrEvicted):
		halt(q.engine.host, err)
		return proto.Reason_SHUTTING_DOWN, true
	case q.engine.config.Cluster != nil && q.tries < maxTries:
		return proto.Reason_NONE, false
	}
	q.engine.config.Log.Named("store").Error("the database failed", zap.Error(err))
	return proto.Reason_SERVER_ERROR, true
}
