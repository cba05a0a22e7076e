package gateway

import (
	"bytes"
	"runtime"
	"sync"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
)

// hub owns a set of connections, all served by one goroutine. Other goroutines
// leave things in its mailbox, and one call of deliver hands them all out.
type hub struct {
	gateway     *Gateway
	resident    bool // its connections are pipes
	connections map[*connection]struct{}
	taken       mail // being handed out
	scratch     bytes.Buffer

	mu       sync.Mutex
	schedule func() // has deliver called on the hub's goroutine
	asked    bool   // schedule has been called since the last deliver
	mail     mail
}

// mail is what waits for all of a hub's connections, which so need no buffers of their own.
type mail struct {
	letters []letter
	frames  []byte
	visits  []func(*session)
}

// letter is one thing for a connection: frames, unless it has one of the others.
type letter struct {
	to       *connection
	size     int  // of its frames, which follow those of the letter before
	overflow bool // frames were dropped
	ending   *proto.Reason
	redirect *shard.Redirect
	reply    *reply
}

// keptMail is the most memory that a hub keeps for frames after a burst.
const keptMail = 4 << 20

// lettersAtOnce is how many are handed out before ticks get the core, if there is only one.
const lettersAtOnce = 128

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
	h.mail.visits = append(h.mail.visits, visit)
	h.unlockAndAsk()
}

// postAndUnlock adds a letter, with h.mu held.
func (h *hub) postAndUnlock(l letter) {
	h.mail.letters = append(h.mail.letters, l)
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
	h.taken, h.mail, h.asked = h.mail, h.taken, false
	for _, l := range h.taken.letters {
		l.to.posted = 0
	}
	h.mu.Unlock()

	m := &h.taken
	frames := m.frames
	for i, l := range m.letters {
		if i%lettersAtOnce == lettersAtOnce-1 {
			runtime.Gosched()
		}
		l.to.read(now, l, frames[:l.size])
		frames = frames[l.size:]
	}
	for _, visit := range m.visits {
		for c := range h.connections {
			visit(&c.session)
			c.act()
		}
	}
	clear(m.letters)
	*m = mail{letters: m.letters[:0], frames: recycled(m.frames, keptMail)}
}

func recycled(buffer []byte, most int) []byte {
	if cap(buffer) > most {
		return nil
	}
	return buffer[:0]
}
