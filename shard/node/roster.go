package node

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

// question reads the roster, on its goroutine.
type question func(*roster.Roster)

func ask[T any](ctx context.Context, n *Node, read func(*roster.Roster) T) (T, error) {
	answers := make(chan T, 1)
	n.mail.put(question(func(r *roster.Roster) { answers <- read(r) }))
	return await(ctx, n, answers)
}

func await[T any](ctx context.Context, n *Node, answers <-chan T) (answer T, err error) {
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
	r, effects := roster.New(n.config.Roster)
	n.carryOut(effects)

	clock, stopping := n.config.Clock, false
	alarm := clock.NewAlarm()
	settle := sync.OnceFunc(func() { close(n.settled) })
	for {
		select {
		case <-n.ctx.Done():
			return
		case <-alarm.Set(r.Due()):
			n.carryOut(r.Step(clock.Now(), nil))
		case <-n.mail.ready:
		}
		for _, item := range n.mail.take() {
			switch item := item.(type) {
			case question:
				item(r)
			case roster.Message:
				_, stop := item.(roster.Stop)
				stopping = stopping || stop
				n.carryOut(r.Step(clock.Now(), item))
			}
		}
		if stopping && r.Unsettled() == 0 && !n.writer.hasGroups() {
			settle()
		}
	}
}

func (n *Node) carryOut(effects []roster.Effect) {
	for _, effect := range effects {
		switch e := effect.(type) {
		case roster.Open:
			n.shards[e.Shard] = n.startShard(e)
		case roster.Close:
			n.shards[e.Shard].stop()
			last := n.shards[e.Shard].meter.read(0)
			n.closed.Ticks, n.closed.Overruns = n.closed.Ticks+last.Ticks, n.closed.Overruns+last.Overruns
			delete(n.shards, e.Shard)
		case roster.Post:
			n.shards[e.Shard].inbox.Post(e.Order)
		case roster.End:
			e.Sink.End(e.Reason)
		case roster.Tell:
			e.Sink.Send(e.Frames)
		case roster.Keep:
			n.writer.add(n.config.Clock.Now(), store.Batch{Groups: e.Groups})
		case roster.StaffLine:
			select {
			case n.staffLines <- e:
			default:
				n.Send(roster.Request{Name: e.Name, Operation: world.Operation{Verb: world.Notify, Text: "Too many commands are waiting. Try again in a moment."}})
			}
		case roster.Reply:
			e.To <- e.Result
		case roster.MapClosed:
			n.config.Log.Named("shard").Error("the map keeps panicking, so it is closed and its players are sent home", zap.String("map", e.Map), zap.Duration("for", e.For))
		case roster.Handed:
			n.handoffs++
			n.flows[[2]string{e.From, e.To}]++
			n.metrics.handoffs.Observe(e.Took.Seconds())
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
			runtime.Gosched() // for ticks, if there is only one core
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
