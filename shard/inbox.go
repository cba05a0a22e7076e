package shard

import "sync"

// Inbox is where messages wait for a shard's next tick. Any goroutine may post
// to it, and none ever waits for the shard.
//
// Its control lane drops nothing. The roster bounds it, by having at most a few
// orders under way for each seat.
type Inbox struct {
	mu     sync.Mutex
	orders []Order
	ready  []*Route // those with commands
	wake   chan struct{}
}

// NewInbox returns an empty inbox.
func NewInbox() *Inbox { return &Inbox{wake: make(chan struct{}, 1)} }

// Post adds an order to the control lane.
func (b *Inbox) Post(o Order) {
	b.mu.Lock()
	b.orders = append(b.orders, o)
	b.mu.Unlock()
	Signal(b.wake)
}

// Signal leaves a wake-up in a channel of capacity 1, unless one is there.
func Signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Wake is signalled after a Post, for a shard that sleeps. Commands need no
// signal, because a shard with characters never does.
func (b *Inbox) Wake() <-chan struct{} { return b.wake }

func (b *Inbox) list(r *Route) {
	b.mu.Lock()
	b.ready = append(b.ready, r)
	b.mu.Unlock()
}

// swap takes everything, and leaves the lists of the last swap to be refilled.
func (b *Inbox) swap(orders []Order, ready []*Route) ([]Order, []*Route) {
	clear(orders)
	clear(ready)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.orders, orders = orders[:0], b.orders
	b.ready, ready = ready[:0], b.ready
	return orders, ready
}
