package node

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/tickhold/tickhold/shard/engine"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
)

// mailAtOnce is how many messages the roster handles between yields, which let ticks run on a single core.
const mailAtOnce = 64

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
	if !n.awaitLease(n.ctx) {
		return
	}
	n.engine.Resume()
	alarm := n.config.Clock.NewAlarm()
	defer alarm.Set(world.Never)
	settle := sync.OnceFunc(func() { close(n.settled) })
	for {
		select {
		case <-n.ctx.Done():
			return
		case <-alarm.Set(n.engine.Due()):
			n.engine.Step(nil)
		case <-n.mail.ready:
		}
		for i, item := range n.mail.take() {
			if i%mailAtOnce == mailAtOnce-1 {
				runtime.Gosched()
			}
			switch item := item.(type) {
			case question: // it is answered even while the lease has lapsed
				item(n.engine.Roster())
			case roster.Message:
				n.engine.Step(item)
			}
		}
		if n.engine.Settled() {
			settle()
		}
	}
}

// host is a node as its engine sees it.
type host struct{ node *Node }

func (h host) Now() world.Time                         { return h.node.config.Clock.Now() }
func (h host) MachineTime() time.Time                  { return time.Now() }
func (h host) Send(m roster.Message)                   { h.node.Send(m) }
func (h host) NewRunner(c *world.Config) engine.Runner { return h.node.newTicker(c) }
func (h host) StartQuery(q *engine.Query)              { h.node.queries.put(q) }
func (h host) Halt(cause error)                        { h.node.halt(cause) }

func (h host) Observe(effect roster.Effect) {
	if done, ok := effect.(roster.HandoffDone); ok {
		h.node.flows[[2]string{done.From, done.To}]++
		h.node.handoffs++
		times := h.node.metrics.handoffs
		if done.Crossing {
			times = h.node.metrics.crossings
		}
		times.Observe(done.Took.Seconds())
	}
}
