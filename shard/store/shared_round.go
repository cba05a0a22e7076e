package store

import (
	"errors"
	"fmt"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
)

const (
	// operationsAtOnce bounds the time for which a round keeps SQLite from saving.
	operationsAtOnce = 500
	// roundLock is the second key of the advisory lock of rounds. No node has it as its id.
	roundLock = -1
	// The tables feed and outcomes keep so many of their latest rows.
	keptFeed, keptOutcomes = 10_000, 100_000
	// While so many deliveries wait for a character or for the realm, its operations that want a result are dropped.
	maxDeliveries, maxRealmDeliveries = 1000, 10_000
)

// round is one transaction that applies operations and does what is due. A realm has one at a time, on any node. So
// what it reads of shared state stays true until it ends, and a round whose outcome is unknown needs no care.
type round struct {
	*shared
	tx  *stmt.Tx
	now world.Time
	// character is the one on whose behalf the present operation is made, or 0. It may have been deleted since.
	character world.CharacterID

	// These are what the round has counted, and has kept up to date since.
	values     map[string]int            // by space
	deliveries map[world.CharacterID]int // by addressee

	// changedBoards has the names of the leaderboards whose first standings may have changed.
	changedBoards map[string]bool

	claimed []int64
	faults  []error
}

// waitingOperation is a row of the table operations.
type waitingOperation struct {
	realmio.Operation
	id      int64
	outcome string
}

// describe is for the log, so it leaves out an HTTP request's data, which may hold a key of the other server.
func (op waitingOperation) describe() string {
	if op.Kind == (realmio.HTTPRequest{}).Kind() {
		return "an HTTP request"
	}
	return fmt.Sprintf("the operation %s %.500s", op.Kind, op.Data)
}

func (r *round) run(request shard.Sync) error {
	r.excludeRounds(r.tx)
	r.forgetCounts()
	r.changedBoards = map[string]bool{}
	if request.Declare {
		if err := declareLeaderboards(r, request); err != nil {
			return err
		}
		if err := declareSchedules(r, request.Schedules); err != nil {
			return err
		}
	}
	if err := r.applyOperations(request.Isolate); err != nil {
		return err
	}
	for _, job := range timedJobs {
		if err := r.attempt(request.Isolate, "work that was due", func() error { return job.run(r) }); err != nil {
			return err
		}
	}
	if request.Claim {
		claim := stmt.New(`UPDATE deliveries SET node = ? WHERE `+unclaimed+` RETURNING id`, request.Node)
		r.tx.Add(claim.Each(stmt.AppendTo(&r.claimed)))
	}
	r.tx.Add(stmt.New(`DELETE FROM feed WHERE id <= (SELECT MAX(id) FROM feed) - ?`, keptFeed))
	return nil
}

// unclaimed matches the realm's deliveries that no node with a lease has. An eviction waits for or undoes its node's
// commit, so a row that is still there has had no effect.
const unclaimed = `character_id = 0 AND node NOT IN (SELECT id FROM nodes)`

func (r *round) forgetCounts() {
	r.values, r.deliveries = map[string]int{}, map[world.CharacterID]int{}
}

func (r *round) applyOperations(isolate bool) error {
	var all []waitingOperation
	fields := func(op *waitingOperation) []any {
		return []any{&op.id, &op.Kind, &op.Data, &op.For.Character, &op.For.Name, &op.outcome}
	}
	query := stmt.New(`SELECT id, kind, data, character_id, name, outcome FROM operations ORDER BY id LIMIT ?`,
		operationsAtOnce)
	if err := r.tx.Run(query.Each(stmt.Collect(&all, fields))); err != nil {
		return err
	}
	for _, op := range all {
		// Not by a range, as another node may yet commit a lower id.
		r.tx.Add(stmt.New(`DELETE FROM operations WHERE id = ?`, op.id))
		if err := r.applyOperation(op, isolate); err != nil {
			return fmt.Errorf("the operation %s: %w", op.Kind, err)
		}
	}
	r.character = 0
	return nil
}

func (r *round) applyOperation(op waitingOperation, isolate bool) (err error) {
	r.character = op.For.Character
	if op.For.Name != "" {
		if r.character, err = r.findCharacter(op.For.Name); err != nil {
			return err
		}
	}
	if op.outcome == deliverOutcome {
		room, err := r.hasRoomToDeliver(r.character)
		if !room && err == nil {
			r.faults = append(r.faults, fmt.Errorf("the operation %s is dropped, as too many results wait for %s; "+
				"see why their handlers fail", op.Kind, describeAddressee(r.character)))
		}
		if !room {
			return err
		}
	}
	if op.For.Name != "" && r.character == 0 {
		return r.conclude(op, realmio.Outcome{Refusal: realmio.NoSuchCharacter})
	}
	outcome := realmio.Outcome{Refusal: realmio.ServerError}
	err = r.attempt(isolate, op.describe(), func() error {
		applied, err := runKind(operations, r, op.Payload)
		if err == nil && isolate {
			err = r.tx.Run()
		}
		if err == nil {
			outcome = applied
		}
		return err
	})
	if err == nil && outcome.Refusal == realmio.ServerError {
		err = r.returnHolding(op.Payload)
	}
	if err != nil {
		return err
	}
	return r.conclude(op, outcome)
}

func describeAddressee(id world.CharacterID) string {
	if id == 0 {
		return "the realm"
	}
	return fmt.Sprint("character ", id)
}

// attempt calls do. With isolate, a failure of that is undone and noted, and the round goes on.
func (r *round) attempt(isolate bool, what string, do func() error) error {
	if !isolate {
		return do()
	}
	if err := r.tx.Run(stmt.New(`SAVEPOINT attempt`)); err != nil {
		return err
	}
	err := do()
	if err == nil {
		err = r.tx.Run()
	}
	if err != nil {
		r.tx.Pending = nil
		if failure := r.tx.Run(stmt.New(`ROLLBACK TO attempt`)); failure != nil { // PostgreSQL takes nothing else now
			return errors.Join(err, failure)
		}
		r.faults = append(r.faults, fmt.Errorf("%.500s has failed: %w", what, err))
		r.forgetCounts()
	}
	return r.tx.Run(stmt.New(`RELEASE attempt`))
}

// conclude sends an operation's outcome where that is wanted.
func (r *round) conclude(op waitingOperation, outcome realmio.Outcome) error {
	switch op.outcome {
	case deliverOutcome:
		_, err := r.deliver(r.character, realmio.Result{Request: op.Payload, Outcome: outcome})
		return err
	case keepOutcome:
		// A realm that goes on from a rescue file may give an id again.
		r.tx.Add(stmt.New(`DELETE FROM outcomes WHERE operation = ?`, op.id))
		r.tx.Add(stmt.New(`INSERT INTO outcomes (operation, refusal, data) VALUES (?, ?, ?)`,
			op.id, string(outcome.Refusal), outcome.Data))
		r.tx.Add(stmt.New(`DELETE FROM outcomes WHERE id <= (SELECT MAX(id) FROM outcomes) - ?`, keptOutcomes))
	default:
		if outcome.Refusal != "" && outcome.Refusal != realmio.NotAsExpected && outcome.Refusal != realmio.ServerError {
			r.faults = append(r.faults, fmt.Errorf("%s is refused: %w", op.describe(), outcome.Refusal))
		}
	}
	return nil
}

// findCharacter returns the character with a name, or 0.
func (r *round) findCharacter(name string) (id world.CharacterID, err error) {
	err = r.tx.Run(stmt.New(`SELECT id FROM characters WHERE name_key = ?`, saved.NameKey(name)).Into(&id))
	return id, err
}

// hasRoomToDeliver reports whether a character, or with 0 the realm, is within its limit of deliveries.
func (r *round) hasRoomToDeliver(to world.CharacterID) (bool, error) {
	count, counted := r.deliveries[to]
	if !counted {
		query := stmt.New(`SELECT COUNT(*) FROM deliveries WHERE character_id = ?`, to)
		if err := r.tx.Run(query.Into(&count)); err != nil {
			return false, err
		}
		r.deliveries[to] = count
	}
	if to == 0 {
		return count < maxRealmDeliveries, nil
	}
	return count < maxDeliveries, nil
}

// deliver leaves a message for a character, or with 0 for the realm, whatever its limit. It returns the delivery's id,
// or 0 if the character has been deleted.
func (r *round) deliver(to world.CharacterID, m realmio.Message) (id int64, err error) {
	p := realmio.Pack(m)
	insert := stmt.New(`INSERT INTO deliveries (character_id, kind, data) SELECT id, ?, ?
		FROM (SELECT id FROM characters WHERE id = ? UNION ALL SELECT 0 WHERE CAST(? AS BIGINT) = 0) AS addressee
		RETURNING id`, p.Kind, p.Data, to, to)
	if err := r.tx.Run(insert.Into(&id)); err != nil || id == 0 {
		return 0, err
	}
	if _, counted := r.deliveries[to]; counted {
		r.deliveries[to]++
	}
	r.publish(feedEntry{Notified: &to})
	return id, nil
}

// value returns a shared value, or "".
func (r *round) value(space, name string) (value string, err error) {
	err = r.tx.Run(stmt.New(`SELECT value FROM shared_values WHERE space = ? AND name = ?`, space, name).Into(&value))
	return value, err
}

// countValues returns how many shared values a space has.
func (r *round) countValues(space string) (count int, err error) {
	count, counted := r.values[space]
	if !counted {
		err = r.tx.Run(stmt.New(`SELECT COUNT(*) FROM shared_values WHERE space = ?`, space).Into(&count))
		r.values[space] = count
	}
	return count, err
}

// setValue changes a shared value from what [round.value] has returned, in the database and so in every zone.
func (r *round) setValue(previous string, to realmio.Entry) {
	added := 0
	switch {
	case to.Value == previous:
		return
	case to.Value == "":
		added = -1
		r.tx.Add(stmt.New(`DELETE FROM shared_values WHERE space = ? AND name = ?`, to.Space, to.Name))
	case previous == "":
		added = 1
		r.tx.Add(stmt.New(`INSERT INTO shared_values VALUES (?, ?, ?)`, to.Space, to.Name, to.Value))
	default:
		r.tx.Add(stmt.New(`UPDATE shared_values SET value = ? WHERE space = ? AND name = ?`,
			to.Value, to.Space, to.Name))
	}
	if _, counted := r.values[to.Space]; counted {
		r.values[to.Space] += added
	}
	r.publish(feedEntry{Value: &to})
}

// publish adds an entry to the feed.
func (r *round) publish(entry feedEntry) {
	r.tx.Add(stmt.New(`INSERT INTO feed VALUES (COALESCE((SELECT MAX(id) FROM feed), 0) + 1, ?)`, jsonColumn{entry}))
}
