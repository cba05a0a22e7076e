package gateway

import (
	"bytes"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
)

// hub owns a set of connections, all served by one goroutine. Other goroutines
// leave things in its inbox, and one call of deliver hands them all out, in the order that they came.
type hub struct {
	gateway     *Gateway
	resident    bool // its connections are pipes
	connections map[*connection]struct{}
	taken       inbox // being handed out
	scratch     bytes.Buffer
	// waitingSince is when the oldest delivery that is not yet handed out was posted, after the gateway's start, or 0.
	waitingSince atomic.Int64

	mu        sync.Mutex
	schedule  func() // has deliver called on the hub's goroutine
	scheduled bool   // schedule has been called since the last deliver
	inbox     inbox
}

// inbox holds what waits for all of a hub's connections, so that they need no buffers of their own.
type inbox struct {
	deliveries []delivery
	frames     []byte
	since      time.Duration // when the first was posted, after the gateway's start
}

// delivery is one item for a connection, or a visit to them all. It is frames, unless one of the last five
// fields is set.
type delivery struct {
	to       *connection
	size     int  // of its frames, which follow those of the delivery before
	overflow bool // frames were dropped
	ending   *proto.Reason
	redirect *shard.Redirect
	reply    *reply
	visit    func(*session) // has no connection in to
}

// After a burst, a hub keeps room for at most so many bytes of frames, and so many deliveries.
const keptInbox, keptDeliveries = 4 << 20, 16 << 10

// deliveriesAtOnce is how many are handed out before the hub yields, so that ticks run on a single core.
const deliveriesAtOnce = 128

func newHub(g *Gateway, resident bool) *hub {
	h := &hub{gateway: g, resident: resident, connections: map[*connection]struct{}{}}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.hubs = append(g.hubs, h)
	return h
}

// runOn says how to reach the hub's goroutine. It must come before the first open.
func (h *hub) runOn(schedule func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.schedule = schedule
}

// open starts a session. Call it on the hub's goroutine.
func (h *hub) open(t transport, a *arrival, now time.Time) *connection {
	g := h.gateway
	c := &connection{hub: h, transport: t, client: a.client, provisional: a.provisional}
	c.session.start(g, c.newSink, now)
	c.session.resident, c.session.visit, h.connections[c] = h.resident, a.visit, struct{}{}
	c.session.forwarded = a.client.Forwarded
	a.opened = true
	return c
}

// visitAll has visit called with each session, on the hub's goroutine.
func (h *hub) visitAll(visit func(*session)) {
	h.mu.Lock()
	if h.schedule == nil { // it has never had a connection
		h.mu.Unlock()
		return
	}
	h.postAndUnlock(delivery{visit: visit})
}

// postAndUnlock adds a delivery, with h.mu held, and makes sure that deliver will be called.
func (h *hub) postAndUnlock(d delivery) {
	h.inbox.deliveries = append(h.inbox.deliveries, d)
	schedule, scheduled := h.schedule, h.scheduled
	h.scheduled = true
	if !scheduled {
		h.inbox.since = time.Since(h.gateway.started)
		h.waitingSince.CompareAndSwap(0, int64(h.inbox.since))
	}
	h.mu.Unlock()
	if !scheduled {
		schedule()
	}
}

func (h *hub) deliver(now time.Time) {
	h.mu.Lock()
	h.taken, h.inbox, h.scheduled = h.inbox, h.taken, false
	for _, d := range h.taken.deliveries {
		if d.to != nil {
			d.to.posted = 0
		}
	}
	h.mu.Unlock()

	m := &h.taken
	frames := m.frames
	for i, d := range m.deliveries {
		if i%deliveriesAtOnce == deliveriesAtOnce-1 {
			runtime.Gosched()
		}
		if d.visit == nil {
			d.to.handle(now, d, frames[:d.size])
			frames = frames[d.size:]
			continue
		}
		for c := range h.connections {
			d.visit(&c.session)
			c.flush()
		}
	}
	clear(m.deliveries)
	*m = inbox{deliveries: recycled(m.deliveries, keptDeliveries), frames: recycled(m.frames, keptInbox)}
	h.mu.Lock()
	h.waitingSince.Store(int64(h.inbox.since))
	h.mu.Unlock()
}

// Backlog returns how long the oldest frames that are not yet written have waited. Those of residents do not
// count, as residents fetch them only now and then.
func (g *Gateway) Backlog() (longest time.Duration) {
	now := time.Since(g.started)
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, h := range g.hubs {
		if since := h.waitingSince.Load(); since != 0 && !h.resident {
			longest = max(longest, now-time.Duration(since))
		}
	}
	return longest
}

func recycled[T any](buffer []T, most int) []T {
	if cap(buffer) > most {
		return nil
	}
	return buffer[:0]
}
