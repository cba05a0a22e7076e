package node

import (
	"context"
	"errors"
	"sync"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
)

// question reads the roster, on its goroutine.
type question func(*roster.Roster)

func ask[T any](ctx context.Context, n *Node, read func(*roster.Roster) T) (answer T, err error) {
	answers := make(chan T, 1)
	n.mail.put(question(func(r *roster.Roster) { answers <- read(r) }))
	select {
	case answer = <-answers:
		return answer, nil
	case <-n.ctx.Done():
		return answer, context.Cause(n.ctx)
	case <-ctx.Done():
		return answer, ctx.Err()
	}
}

func (n *Node) runRoster() {
	shards := map[shard.ID]*ticker{}
	r, effects := roster.New(n.config.Roster)
	n.carryOut(effects, shards)

	clock, stopping := n.config.Clock, false
	alarm := clock.NewAlarm()
	settle := sync.OnceFunc(func() { close(n.settled) })
	for {
		select {
		case <-n.ctx.Done():
			return
		case <-alarm.Set(r.Due()):
			n.carryOut(r.Step(clock.Now(), nil), shards)
		case <-n.mail.ready:
		}
		for _, item := range n.mail.take() {
			switch item := item.(type) {
			case question:
				item(r)
			case roster.Message:
				_, stop := item.(roster.Stop)
				stopping = stopping || stop
				n.carryOut(r.Step(clock.Now(), item), shards)
			}
		}
		if stopping && r.Unsettled() == 0 {
			settle()
		}
	}
}

func (n *Node) carryOut(effects []roster.Effect, shards map[shard.ID]*ticker) {
	for _, effect := range effects {
		switch e := effect.(type) {
		case roster.Open:
			shards[e.Shard] = n.startShard(e)
		case roster.Close:
			shards[e.Shard].stop()
			delete(shards, e.Shard)
		case roster.Post:
			shards[e.Shard].inbox.Post(e.Order)
		case roster.End:
			e.Sink.End(e.Reason)
		default:
			n.chores.put(e)
		}
	}
}

// runChores does the roster's work in the database.
func (n *Node) runChores() {
	for {
		select {
		case <-n.ctx.Done():
			return
		case <-n.chores.ready:
		}
		for _, chore := range n.chores.take() {
			switch e := chore.(type) {
			case roster.Load:
				c, err := n.config.Store.Load(n.ctx, e.ID)
				n.Send(roster.Loaded{ID: e.ID, Character: c, Failure: n.reasonFor(err)})
			case roster.Erase:
				n.Send(roster.Deleted{ID: e.ID, Failure: n.reasonFor(n.config.Store.Delete(n.ctx, e.ID))})
			}
		}
	}
}

func (n *Node) reasonFor(err error) proto.Reason {
	switch {
	case err == nil:
		return proto.Reason_NONE
	case errors.Is(err, store.ErrNotFound):
		return proto.Reason_NO_SUCH_CHARACTER
	}
	n.config.Log.Named("store").Error("the database failed", zap.Error(err))
	return proto.Reason_SERVER_ERROR
}
