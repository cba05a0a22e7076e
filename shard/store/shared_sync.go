package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
)

// feedEntry is one thing that every node must hear of.
type feedEntry struct {
	Value    *realmio.Entry     `json:",omitempty"`
	Signal   *shard.SentSignal  `json:",omitempty"`
	Notified *world.CharacterID `json:",omitempty"`
	// Forgotten takes the place of an entry that had the name of a deleted account. It counts as a gap.
	Forgotten bool `json:",omitempty"`
}

var countBacklog = fmt.Sprintf(`SELECT COUNT(*) FROM (SELECT id FROM operations ORDER BY id LIMIT %d) AS waiting`,
	shard.MaxBacklog)

// polled is what a poll has found.
type polled struct {
	backlog   int
	unclaimed bool
	feedEnd   int64
	due       world.Time
}

// poll is one read, and all that a realm with nothing to do costs.
func (s *SharedState) poll(ctx context.Context, claim bool) (found polled, err error) {
	text := `SELECT (` + countBacklog + `), COALESCE((SELECT MAX(id) FROM feed), 0)`
	targets := []any{&found.backlog, &found.feedEnd}
	if claim {
		text, targets = text+`, EXISTS (SELECT 1 FROM deliveries WHERE `+unclaimed+`)`, append(targets, &found.unclaimed)
	}
	times := make([]sql.Null[world.Time], len(timedJobs))
	for i, job := range timedJobs {
		text, targets = text+`, (`+job.next+`)`, append(targets, &times[i])
	}
	err = s.rounds.Read(ctx, stmt.New(text).Into(targets...))
	found.due = world.Never
	for _, t := range times {
		if t.Valid {
			found.due = min(found.due, t.V)
		}
	}
	return found, err
}

// Sync runs a round at the realm time now if there is work for one, and then reads what the node lacks.
func (s *SharedState) Sync(ctx context.Context, now world.Time, request shard.Sync) (done shard.Synced, err error) {
	found, err := s.poll(ctx, request.Claim)
	if err == nil && request.Declare {
		request.Declare, err = s.schedulesDiffer(ctx, request.Schedules)
		if err == nil && !request.Declare {
			request.Declare, err = s.leaderboardsDiffer(ctx, request)
		}
	}
	if err != nil {
		return done, err
	}
	if found.backlog > 0 || found.unclaimed || found.due <= now || request.Declare {
		s.runRound(ctx, now, request, &done)
		if found, err = s.poll(ctx, false); err != nil {
			return done, err
		}
	}
	done.Backlog, done.Due, done.Cursor = found.backlog, found.due, request.Cursor
	// The feed is read last, so that no zone gets a result before the values that go with it.
	if done.Fetched, err = s.fetch(ctx, request); err != nil {
		return done, err
	}
	if request.Loaded && found.feedEnd == request.Cursor && len(done.Fetched) == 0 {
		return done, nil
	}
	err = errFeedGap
	if request.Loaded && found.feedEnd >= request.Cursor {
		err = s.readFeed(ctx, &done)
	}
	if errors.Is(err, errFeedGap) {
		err = s.reload(ctx, found.feedEnd, &done)
	}
	return done, err
}

func (s *SharedState) runRound(ctx context.Context, now world.Time, request shard.Sync, done *shard.Synced) {
	r := &round{shared: s.shared, now: now}
	err := s.rounds.Transact(ctx, func(tx *stmt.Tx) error {
		r.tx = tx
		return r.run(request)
	})
	done.Faults = r.faults
	if len(r.claimed) > 0 {
		done.Notified = append(done.Notified, 0)
	}
	if err != nil {
		done.RoundFailed, done.Faults = true, []error{err}
	}
}

func (s *SharedState) fetch(ctx context.Context, request shard.Sync) (map[world.CharacterID][]realmio.Delivery, error) {
	if len(request.Fetch) == 0 {
		return nil, nil
	}
	which := `character_id ` + s.dialect.inJSON + ` AND (character_id <> 0 OR node = ?)`
	return s.readDeliveries(ctx, which, jsonColumn{request.Fetch}, request.Node)
}

func (s *SharedState) readDeliveries(
	ctx context.Context, which string, args ...any,
) (map[world.CharacterID][]realmio.Delivery, error) {
	fetched := map[world.CharacterID][]realmio.Delivery{}
	query := stmt.New(`SELECT character_id, id, kind, data FROM deliveries WHERE `+which+` ORDER BY character_id, id`,
		args...)
	err := s.rounds.Read(ctx, query.Each(func(r stmt.Row) error {
		var (
			to world.CharacterID
			d  realmio.Delivery
		)
		err := r.Scan(&to, &d.ID, &d.Kind, &d.Data)
		fetched[to] = append(fetched[to], d)
		return err
	}))
	return fetched, err
}

var errFeedGap = errors.New("rows that this node had not read were deleted from the feed")

func (s *SharedState) readFeed(ctx context.Context, done *shard.Synced) error {
	query := stmt.New(`SELECT id, data FROM feed WHERE id > ? ORDER BY id`, done.Cursor)
	return s.rounds.Read(ctx, query.Each(func(r stmt.Row) error {
		var (
			id    int64
			entry feedEntry
		)
		switch err := r.Scan(&id, jsonColumn{&entry}); {
		case err != nil:
			return err
		case id != done.Cursor+1 || entry.Forgotten:
			return errFeedGap
		case entry.Value != nil:
			done.Changes = append(done.Changes, *entry.Value)
		case entry.Signal != nil:
			done.Signals = append(done.Signals, *entry.Signal)
		case entry.Notified != nil:
			done.Notified = append(done.Notified, *entry.Notified)
		}
		done.Cursor = id
		return nil
	}))
}

// reload reads all shared values. They may be later than the cursor, so it also reads the feed from there on.
func (s *SharedState) reload(ctx context.Context, cursor int64, done *shard.Synced) error {
	done.Reloaded, done.Cursor = true, cursor
	fields := func(e *realmio.Entry) []any { return []any{&e.Space, &e.Name, &e.Value} }
	query := stmt.New(`SELECT space, name, value FROM shared_values`).Each(stmt.Collect(&done.Changes, fields))
	if err := s.rounds.Read(ctx, query); err != nil {
		return err
	}
	return s.readFeed(ctx, done)
}
