package gateway

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/panjf2000/gnet/v2"
)

// readPause is a loop's pause after reading. A tick needs its input only once, and waking for
// each packet costs more than reading it. Anything but input ends the pause at once.
type readPause struct {
	length    time.Duration
	planned   bool // only for the loop's goroutine
	timer     *time.Timer
	ended     chan struct{}
	forbidden atomic.Int32
}

func newReadPause(length time.Duration) *readPause {
	return &readPause{length: length, timer: time.NewTimer(0), ended: make(chan struct{}, 1)}
}

// plan has the loop pause once it has read all that is ready.
func (p *readPause) plan(events gnet.EventLoop) {
	if p.length > 0 && !p.planned {
		p.planned = events.Execute(context.Background(), p) == nil
	}
}

// Run is called by gnet.
func (p *readPause) Run(context.Context) error {
	p.planned = false
	if p.forbidden.Load() == 0 {
		p.timer.Reset(p.length)
		select {
		case <-p.timer.C:
		case <-p.ended:
		}
	}
	return nil
}

// end ends the pause that is under way or next, from any goroutine.
func (p *readPause) end() { signal(p.ended) }

// clearEnd clears a call of end, when the loop is already doing the work that it was for.
func (p *readPause) clearEnd() {
	select {
	case <-p.ended:
	default:
	}
}

// forbid keeps the loop awake until allow is called.
func (p *readPause) forbid() (allow func()) {
	p.forbidden.Add(1)
	p.end()
	return func() { p.forbidden.Add(-1) }
}
