package node

import (
	"context"
	"sync"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/zoneio"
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
	if !n.awaitLease(n.ctx) {
		return
	}
	effects = n.carryOut(effects)

	clock, stopping := n.config.Clock, false
	alarm := clock.NewAlarm()
	settle := sync.OnceFunc(func() { close(n.settled) })
	var waiting []roster.Message // for the lease, behind any effects that are left; questions do not wait
	step := func() {
		effects = n.carryOut(effects)
		for ; len(effects) == 0 && len(waiting) > 0 && n.leased(); waiting[0], waiting = nil, waiting[1:] {
			switch m := waiting[0].(type) {
			case roster.Stop:
				stopping = true
			case roster.Reconfigure:
				if m.World != nil && n.config.Cluster != nil {
					n.tenancy.maps.Store(new(MapsDigest(m.World)))
				}
			}
			effects = n.carryOut(r.Step(clock.Now(), waiting[0]))
		}
	}
	for {
		due := r.Due()
		if len(effects)+len(waiting) > 0 {
			due = clock.Now().Add(leasePoll)
		}
		select {
		case <-n.ctx.Done():
			return
		case <-alarm.Set(due):
			if len(waiting) == 0 {
				waiting = append(waiting, nil)
			}
			step()
		case <-n.mail.ready:
		}
		for _, item := range n.mail.take() {
			switch item := item.(type) {
			case question:
				item(r)
			case roster.Message:
				waiting = append(waiting, item)
				step()
			}
		}
		if stopping && len(effects) == 0 && r.Unsettled() == 0 && !n.writer.hasGroups() {
			settle()
		}
	}
}

// carryOut returns the effects that it must leave for later, because the lease has lapsed.
func (n *Node) carryOut(effects []roster.Effect) (left []roster.Effect) {
	for i, effect := range effects {
		if !n.leased() {
			return effects[i:]
		}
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
				n.Send(roster.Request{Name: e.Name, Operation: zoneio.Operation{Verb: zoneio.Notify, Text: "Too many commands are waiting. Try again in a moment."}})
			}
		case roster.Reply:
			e.To <- e.Result
		case roster.MapClosed:
			n.config.Log.Named("shard").Error("the map keeps panicking, so it is closed and its players are sent home", zap.String("map", e.Map), zap.Duration("for", e.For))
		case roster.Handed:
			n.countHandoff(e)
			n.metrics.handoffs.Observe(e.Took.Seconds())
		case roster.Crossed:
			n.countHandoff(roster.Handed(e))
			n.metrics.crossings.Observe(e.Took.Seconds())
		case roster.Entrust:
			n.writer.entrust(n.config.Clock.Now(), e.Custody)
		case roster.Barrier:
			n.writer.add(n.config.Clock.Now(), store.Batch{Barrier: e.Number})
		case roster.Redirect:
			e.Sink.Redirect(e.To)
		case roster.Publish:
			if bus := n.config.Cluster.Bus; bus != nil {
				bus.Publish(e.To, e.Data)
			}
		default:
			n.chores.put(e)
		}
	}
	return nil
}

func (n *Node) countHandoff(h roster.Handed) {
	n.handoffs++
	n.flows[[2]string{h.From, h.To}]++
}
