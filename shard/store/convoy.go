package store

import "sync"

// convoy lets calls that come together share one trip to the database. The first to join a
// trip makes it for all, once the trip before has returned. So a lone call waits for nobody.
type convoy[T any] struct {
	road sync.Mutex // held during a trip
	mu   sync.Mutex
	next *trip[T]
}

type trip[T any] struct {
	load []T
	back chan struct{}
}

// join returns once item has been given to carry, or to that of another caller.
func (c *convoy[T]) join(item T, carry func([]T)) {
	c.mu.Lock()
	leads := c.next == nil
	if leads {
		c.next = &trip[T]{back: make(chan struct{})}
	}
	t := c.next
	t.load = append(t.load, item)
	c.mu.Unlock()
	if !leads {
		<-t.back
		return
	}
	defer close(t.back)
	c.road.Lock()
	defer c.road.Unlock()
	c.mu.Lock()
	c.next = nil
	c.mu.Unlock()
	carry(t.load)
}
