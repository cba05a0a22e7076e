package gateway

import (
	"context"
	"sync"

	"github.com/panjf2000/gnet/v2"
)

// loopTasks queues tasks for a loop, from any goroutine. gnet runs all that are queued before it looks at its
// sockets again, so a task that leads straight to the next would keep it from reading.
type loopTasks struct {
	mu      sync.Mutex
	events  gnet.EventLoop // known from the first connection
	stopped bool
}

func (t *loopTasks) runOn(events gnet.EventLoop) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.events = events
}

// add does nothing once the loop has stopped, and has no connections to serve.
func (t *loopTasks) add(task gnet.Runnable) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.stopped {
		_ = t.events.Execute(context.Background(), task)
	}
}

func (t *loopTasks) stop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stopped = true
}
