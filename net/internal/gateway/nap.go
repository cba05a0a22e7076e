package gateway

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/panjf2000/gnet/v2"
)

// nap is a loop's rest after reading. A tick needs its input only once, and waking for
// each packet costs more than reading it. Anything but input ends a nap at once.
type nap struct {
	length    time.Duration
	planned   bool // only for the loop's goroutine
	alarm     *time.Timer
	ended     chan struct{}
	forbidden atomic.Int32
}

func newNap(length time.Duration) *nap {
	return &nap{length: length, alarm: time.NewTimer(0), ended: make(chan struct{}, 1)}
}

// plan has the loop nap once it has read all that is ready.
func (n *nap) plan(events gnet.EventLoop) {
	if n.length > 0 && !n.planned {
		n.planned = events.Execute(context.Background(), n) == nil
	}
}

// Run is called by gnet.
func (n *nap) Run(context.Context) error {
	if n.planned = false; n.forbidden.Load() == 0 {
		n.alarm.Reset(n.length)
		select {
		case <-n.alarm.C:
		case <-n.ended:
		}
	}
	return nil
}

// end ends the nap that is under way or next, from any goroutine.
func (n *nap) end() { signal(n.ended) }

// forgetEnd undoes an end whose cause the loop is dealing with.
func (n *nap) forgetEnd() {
	select {
	case <-n.ended:
	default:
	}
}

// forbid keeps the loop awake until allow is called.
func (n *nap) forbid() (allow func()) {
	n.forbidden.Add(1)
	n.end()
	return func() { n.forbidden.Add(-1) }
}
