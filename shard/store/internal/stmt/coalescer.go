package stmt

import "sync"

// Coalescer lets concurrent calls share one round trip to the database. The first caller of a batch runs it for all,
// once the batch before has finished. So a call that comes alone waits for nobody.
type Coalescer[T any] struct {
	running sync.Mutex // held while a batch runs
	mu      sync.Mutex
	next    *batch[T]
}

type batch[T any] struct {
	items []T
	done  chan struct{}
}

// Do returns once item has been passed to run, or to the run of another caller.
func (c *Coalescer[T]) Do(item T, run func([]T)) {
	c.mu.Lock()
	first := c.next == nil
	if first {
		c.next = &batch[T]{done: make(chan struct{})}
	}
	b := c.next
	b.items = append(b.items, item)
	c.mu.Unlock()
	if !first {
		<-b.done
		return
	}
	defer close(b.done)
	c.running.Lock()
	defer c.running.Unlock()
	c.mu.Lock()
	c.next = nil
	c.mu.Unlock()
	run(b.items)
}
