package store

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
)

// So many of a game's HTTP requests may wait in a realm, and so many of those for the reply to one character.
const maxHTTPRequests, maxCharacterHTTPRequests = 1000, 16

// HTTPRequests is the table http_requests.
type HTTPRequests struct{ *shared }

// QueuedRequest is a row of that.
type QueuedRequest struct {
	realmio.HTTPRequest
	// Key is random, and the same in each try.
	Key string

	ID int64 `json:"-"`
	// Tries counts the times that it was taken.
	Tries int `json:"-"`
}

func (q *QueuedRequest) fields() []any { return []any{&q.ID, &q.Tries, jsonColumn{q}} }

func queueHTTPRequest(r *round, request realmio.HTTPRequest) (any, error) {
	wantsReply := request.Reply.Event != ""
	if wantsReply {
		if err := r.checkRoomFromOutside(); err != nil {
			return nil, err
		}
	}
	var all, own int
	query := stmt.New(`SELECT COUNT(*), COUNT(*) FILTER (WHERE character_id <> 0 AND character_id = ?)
		FROM http_requests`, r.character)
	switch err := r.tx.Run(query.Into(&all, &own)); {
	case err != nil:
		return nil, err
	case all < maxHTTPRequests && own < maxCharacterHTTPRequests:
		r.tx.Add(stmt.New(`INSERT INTO http_requests (character_id, data) VALUES (?, ?)`,
			r.character, jsonColumn{QueuedRequest{HTTPRequest: request, Key: rand.Text()}}))
		shard.Signal(r.httpQueued)
		return nil, nil
	case wantsReply:
		return deliverHTTPResponse(r, realmio.HTTPResponse{Reply: request.Reply, Failure: realmio.Busy})
	}
	return nil, realmio.Busy
}

func deliverHTTPResponse(r *round, response realmio.HTTPResponse) (any, error) {
	_, err := r.deliver(r.character, response)
	return nil, err
}

// Queued gets a value when a round of this node adds a request. [HTTPRequests.Take] waits for the end of that round.
func (h *HTTPRequests) Queued() <-chan struct{} { return h.httpQueued }

// Count returns how many requests have yet to end, and how many of those may be taken now.
func (h *HTTPRequests) Count(ctx context.Context) (all, due int, err error) {
	query := stmt.New(`SELECT COUNT(*), COUNT(*) FILTER (WHERE due <= ?) FROM http_requests`, h.clock.realmTime().now())
	err = h.general.Read(ctx, query.Into(&all, &due))
	return all, due, err
}

// All returns the requests that have yet to end, the oldest first.
func (h *HTTPRequests) All(ctx context.Context) (all []QueuedRequest, err error) {
	query := stmt.New(`SELECT id, tries, data FROM http_requests ORDER BY id`)
	err = h.general.Read(ctx, query.Each(stmt.Collect(&all, (*QueuedRequest).fields)))
	return all, err
}

// Take returns the oldest request that no node is making, or [ErrNotFound]. No node can take it again for some time.
func (h *HTTPRequests) Take(ctx context.Context, hold time.Duration) (q QueuedRequest, err error) {
	err = h.general.Transact(ctx, func(tx *stmt.Tx) error {
		h.excludeRounds(tx)
		now := h.clock.realmTime().now()
		return tx.Run(stmt.New(`UPDATE http_requests SET due = ?, tries = tries + 1
			WHERE id = (SELECT MIN(id) FROM http_requests WHERE due <= ?) RETURNING id, tries, data`,
			now.Add(hold), now).Into(q.fields()...).Or(ErrNotFound))
	})
	return q, err
}

// Release lets all requests be taken at once. It is for the start of a node that is alone in its realm.
func (h *HTTPRequests) Release(ctx context.Context) error {
	return h.general.Transact(ctx, stmt.New(`UPDATE http_requests SET due = 0 WHERE due <> 0`).Run)
}

// End deletes a request, and in the same commit adds the operation that delivers its reply. Only the first end of a
// request counts.
func (h *HTTPRequests) End(ctx context.Context, q QueuedRequest, response realmio.HTTPResponse) error {
	err := h.general.Transact(ctx, func(tx *stmt.Tx) error {
		var to world.CharacterID
		remove := stmt.New(`DELETE FROM http_requests WHERE id = ? RETURNING character_id`, q.ID)
		if err := tx.Run(remove.Into(&to).Or(ErrNotFound)); err != nil || q.Reply.Event == "" {
			return err
		}
		response.Reply = q.Reply
		addOperation(tx, realmio.Operation{Payload: realmio.Pack(response), For: realmio.Address{Character: to}})
		return nil
	})
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}
