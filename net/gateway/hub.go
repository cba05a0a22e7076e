package gateway

import (
	"sync"
	"time"
)

// hub owns a set of connections, all served by one goroutine. Other goroutines
// leave things in its mailbox, and one call of deliver hands them all out.
type hub struct {
	gateway     *Gateway
	resident    bool // its connections are pipes
	connections map[*connection]struct{}
	spare       []*connection

	mu       sync.Mutex // also guards the mail of each connection
	schedule func()     // has deliver called on the hub's goroutine
	asked    bool       // schedule has been called since the last deliver
	withMail []*connection
	visits   []func(*session)
}

func newHub(g *Gateway) *hub {
	h := &hub{gateway: g, connections: map[*connection]struct{}{}}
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
func (h *hub) open(t transport, address string, now time.Time) *connection {
	g := h.gateway
	c := &connection{hub: h, transport: t, address: address}
	c.session = newSession(g, c.newSink, now)
	c.session.resident, h.connections[c] = h.resident, struct{}{}
	if !h.resident {
		g.opened()
	}
	return c
}

// visitAll has visit called with each session, on the hub's goroutine.
func (h *hub) visitAll(visit func(*session)) {
	h.mu.Lock()
	if h.schedule == nil { // it has never had a connection
		h.mu.Unlock()
		return
	}
	h.visits = append(h.visits, visit)
	h.unlockAndAsk()
}

// unlockAndAsk releases h.mu, and makes sure that deliver will be called.
func (h *hub) unlockAndAsk() {
	schedule, asked := h.schedule, h.asked
	h.asked = true
	h.mu.Unlock()
	if !asked {
		schedule()
	}
}

func (h *hub) deliver(now time.Time) {
	h.mu.Lock()
	withMail, visits := h.withMail, h.visits
	h.withMail, h.visits, h.asked = h.spare, nil, false
	for _, c := range withMail {
		c.taken, c.mail = c.mail, c.taken
	}
	h.mu.Unlock()

	for _, c := range withMail {
		c.readMail(now)
	}
	clear(withMail)
	h.spare = withMail[:0]
	for _, visit := range visits {
		for c := range h.connections {
			visit(c.session)
			c.act()
		}
	}
}
