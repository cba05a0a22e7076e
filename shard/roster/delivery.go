package roster

import (
	"time"

	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Clients do not acknowledge chat, so a whisper that was written shortly before a link was found to be down may never
// have been read.
const (
	// inFlight is how long a whisper, and then the news of a closed socket, may take.
	inFlight = time.Second
	// replacedDoubt is how long a link may have been down when another takes its place.
	replacedDoubt = 30 * time.Second
	// maxWritten is how many whispers are remembered for one reader.
	maxWritten = 16
)

type writtenWhisper struct {
	whisper *social.Whisper
	at      world.Time
}

// reachable reports whether p's client can be shown a message now.
func (p *presence) reachable(m social.Message) bool {
	inZone := p.state == playing || p.state == operating
	return p.greeted == p.route && p.wanted == p.route && p.graceUntil == 0 && (inZone || m.Notice == "")
}

// deliver writes chat to a client straight, and not through its shard. So it makes no difference whether the
// character is in a handoff. A notice is an event of a view, and waits for the end of one.
func (ch *chat) deliver(p *presence, m social.Message) {
	switch {
	case p.reachable(m):
		ch.write(p, m)
	case m.KeepForResume:
		p.held = ch.social.Hold(p.held, m)
		if p.graceUntil != 0 {
			ch.social.Delayed(m)
		}
	}
}

func (ch *chat) write(p *presence, m social.Message) {
	if m.Notice != "" {
		ch.order(p, zoneio.Notice{Text: m.Notice}, nil)
		return
	}
	ch.emit(Tell{p.route.Sink, m.Frames})
	if m.Whisper != nil {
		p.written = append(p.written[max(0, len(p.written)+1-maxWritten):], writtenWhisper{m.Whisper, ch.now})
	}
}

// linkLost warns those whose whispers went out on a link that was down already, or may have been for a time.
func (ch *chat) linkLost(p *presence, unnoticed time.Duration) {
	for _, w := range p.written {
		if ch.now.Sub(w.at) <= unnoticed+inFlight {
			ch.social.InDoubt(social.Message{Whisper: w.whisper})
		}
	}
	p.written = nil
}

// greet gives a client what has waited for it, after a handoff or its first view. A new one is also brought up to date.
func (ch *chat) greet(p *presence) {
	if p.wanted != p.route || p.graceUntil != 0 {
		return
	}
	for _, m := range p.held {
		ch.write(p, m)
	}
	p.held = nil
	if p.greeted != p.route {
		p.greeted = p.route
		ch.social.SendState(p.id, p.route.Serial)
		ch.directory.Changed(p.id)
	}
}
