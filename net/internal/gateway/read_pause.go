package gateway

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

// repeatFor is how long a loop on a single core repeats its pauses, after a client has come or gone.
const repeatFor = 100 * time.Millisecond

// readPause is a loop's pause after reading. A tick needs its input only once, and waking for
// each packet costs more than reading it. Anything but input ends the pause at once.
//
// A loop with no pause waits for input in a system call, and Go takes up to 20 ms to notice that and run other
// goroutines. On a single core, ticks and the database would stand still for that long. So while logins or
// logouts make work for them, such a loop repeats its pause and only looks for input in between.
type readPause struct {
	length    time.Duration
	tasks     *loopTasks
	timer     *time.Timer
	ended     chan struct{}
	planned   atomic.Bool
	forbidden atomic.Int32

	singleCore  bool
	repeatUntil time.Time // only for the loop's goroutine
	// midRound is set while the loop may yield without having run out of work.
	midRound atomic.Bool
}

func newReadPause(length time.Duration, tasks *loopTasks) *readPause {
	return &readPause{
		length: length, tasks: tasks, timer: time.NewTimer(0), ended: make(chan struct{}, 1),
		singleCore: runtime.GOMAXPROCS(0) == 1,
	}
}

// plan has the loop pause once it has read all that is ready.
func (p *readPause) plan() {
	if p.length > 0 && p.planned.CompareAndSwap(false, true) {
		p.tasks.add(p)
	}
}

// Run is called by gnet.
func (p *readPause) Run(context.Context) error {
	if p.forbidden.Load() == 0 {
		p.timer.Reset(p.length)
		select {
		case <-p.timer.C:
		case <-p.ended:
		}
	}
	p.planned.Store(false)
	if p.singleCore && time.Now().Before(p.repeatUntil) {
		go p.repeat()
	}
	return nil
}

// repeat plans the next pause once the loop has found no more input, which is when gnet yields. A pause that
// was planned sooner would run before the loop has looked at its sockets.
func (p *readPause) repeat() {
	for p.midRound.Load() {
		runtime.Gosched()
	}
	p.plan()
}

// repeatFrom notes that a client has come or gone. Call it on the loop's goroutine.
func (p *readPause) repeatFrom(now time.Time) { p.repeatUntil = now.Add(repeatFor) }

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
