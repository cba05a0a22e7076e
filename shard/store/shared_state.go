package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
)

// The kinds of work on shared state. Each has a file of its own, and one line here.
var (
	operations = byKind(
		applies(changeKey),
		applies(sendSignal),
		applies(submitScore),
		applies(removeScore),
		applies(resetBoard),
		applies(forgetCharacter),
		applies(deliverFromOutside[realmio.Gift]),
		applies(deliverFromOutside[realmio.RouteCall]),
		applies(keepRouteAnswer),
		applies(queueHTTPRequest),
		applies(deliverHTTPResponse),
		applies(sendLetter),
		applies(postLetter),
		applies(handleLetter),
		applies(keepParcel),
		applies(offerGoods),
		applies(buyListing),
		applies(cancelListing),
	)
	questions = byKind(
		answers(readBoard),
		answers(findCharacter),
		answers(listLetters),
		answers(searchMarket),
	)
	timedJobs = []timedJob{
		{nextSeason, tendSeasons},
		{nextSchedule, fireSchedules},
		{nextMailExpiry, expireLetters},
		{nextListingExpiry, expireListings},
	}
)

// SharedState is what belongs to no one zone: operations, shared values, the feed, deliveries and schedules.
type SharedState struct {
	*shared
	// rounds has connections of its own, so that questions cannot hold it up.
	rounds stmt.Engine
}

// kind is what is done with one kind of message. C is what that may use.
type kind[C any] struct {
	name string
	run  func(C, realmio.Payload) (realmio.Outcome, error)
}

func byKind[C any](all ...kind[C]) map[string]kind[C] {
	named := map[string]kind[C]{}
	for _, k := range all {
		named[k.name] = k
	}
	return named
}

// applies declares a kind of operation. apply returns the data of its outcome, which counts even with a
// [realmio.Refusal]. A refusal undoes nothing, so check before writing. Any other error undoes the whole operation.
func applies[M realmio.Message](apply func(*round, M) (any, error)) kind[*round] {
	return kindOf(apply)
}

// answers declares a kind of question, as [applies] does an operation.
func answers[M realmio.Message](answer func(reader, M) (any, error)) kind[reader] {
	return kindOf(answer)
}

func kindOf[C any, M realmio.Message](do func(C, M) (any, error)) kind[C] {
	var zero M
	return kind[C]{zero.Kind(), func(c C, p realmio.Payload) (outcome realmio.Outcome, err error) {
		m, err := realmio.Unpack[M](p)
		if err != nil {
			return outcome, err
		}
		data, err := do(c, m)
		if err != nil && !errors.As(err, &outcome.Refusal) {
			return outcome, err
		}
		if data == nil {
			return outcome, nil
		}
		text, err := json.Marshal(data)
		outcome.Data = string(text)
		return outcome, err
	}}
}

func runKind[C any](kinds map[string]kind[C], c C, p realmio.Payload) (realmio.Outcome, error) {
	k, known := kinds[p.Kind]
	if !known {
		return realmio.Outcome{}, fmt.Errorf("this version does not know the kind %q", p.Kind)
	}
	return k.run(c, p)
}

// timedJob is work that a round does when its time has come.
type timedJob struct {
	// next is a query for the earliest such time, or NULL. Every poll runs it, so it needs an index.
	next string
	// run does a bounded part of what is due. Every round calls it.
	run func(*round) error
}

// reader is what a question may use.
type reader struct {
	// read runs a statement that changes nothing.
	read func(stmt.Statement) error
	// asker is 0 for a shard or the admin API.
	asker   world.CharacterID
	now     world.Time
	dialect *dialect
}

// Ask answers a question at the realm time now.
func (s *SharedState) Ask(
	ctx context.Context, now world.Time, asker world.CharacterID, question realmio.Payload,
) (realmio.Outcome, error) {
	read := func(query stmt.Statement) error { return s.general.Read(ctx, query) }
	return runKind(questions, reader{read, asker, now, s.dialect}, question)
}

// What becomes of an operation's outcome.
const (
	dropOutcome    = ""
	deliverOutcome = "deliver"
	keepOutcome    = "keep"
)

const insertOperation = `INSERT INTO operations (kind, data, character_id, name, outcome) VALUES (?, ?, ?, ?, ?)`

func addOperation(tx *stmt.Tx, op realmio.Operation) {
	outcome := dropOutcome
	if op.WantsResult {
		outcome = deliverOutcome
	}
	tx.Add(stmt.New(insertOperation, op.Kind, op.Data, op.For.Character, op.For.Name, outcome))
}

// saveOutbox is the part of a batch that concerns shared state. It waits for no other node: it adds rows, and changes
// only deliveries that no other node may touch while this one has its lease.
func saveOutbox(tx *stmt.Tx, outbox realmio.Outbox) {
	saveHoldings(tx, outbox)
	for _, op := range outbox.Operations {
		addOperation(tx, op)
	}
	for _, id := range outbox.Delivered {
		tx.Add(stmt.New(`DELETE FROM deliveries WHERE id = ?`, id))
	}
	for _, id := range outbox.Released {
		tx.Add(stmt.New(`UPDATE deliveries SET node = 0 WHERE id = ?`, id))
	}
}

// Ticket names an operation that did not come from a shard.
type Ticket int64

// Submit saves an operation on behalf of a character or the realm. It may fail with [realmio.Busy].
func (s *SharedState) Submit(ctx context.Context, m realmio.Message, on realmio.Address) (ticket Ticket, err error) {
	err = s.general.Transact(ctx, func(tx *stmt.Tx) error {
		ticket, err = submit(tx, m, on)
		return err
	})
	return ticket, err
}

// submit is [SharedState.Submit] within a transaction, which can so save the ticket beside whatever asked for it.
func submit(tx *stmt.Tx, m realmio.Message, on realmio.Address) (ticket Ticket, err error) {
	var backlog int
	if err := tx.Run(stmt.New(countBacklog).Into(&backlog)); err != nil {
		return 0, err
	}
	if backlog >= shard.MaxBacklog {
		return 0, realmio.Busy
	}
	p := realmio.Pack(m)
	insert := stmt.New(insertOperation+` RETURNING id`, p.Kind, p.Data, on.Character, on.Name, keepOutcome)
	err = tx.Run(insert.Into(&ticket))
	return ticket, err
}

// Outcome returns what came of an operation, unless that still waits. It fails with [ErrNotFound] for one that is no
// longer among the latest.
func (s *SharedState) Outcome(ctx context.Context, t Ticket) (outcome realmio.Outcome, applied bool, err error) {
	query := stmt.New(`SELECT TRUE, refusal, data FROM outcomes WHERE operation = ?
		UNION ALL SELECT FALSE, '', '' FROM operations WHERE id = ? ORDER BY 1 LIMIT 1`, t, t)
	var refusal string
	err = s.general.Read(ctx, query.Into(&applied, &refusal, &outcome.Data).Or(ErrNotFound))
	outcome.Refusal = realmio.Refusal(refusal)
	return outcome, applied, err
}
