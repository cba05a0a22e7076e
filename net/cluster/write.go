package cluster

import (
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
)

// parcel is a message that waits to be sent.
type parcel struct {
	to   shard.NodeID
	kind kind
	data []byte
	at   time.Time
}

// outbox stands between senders and the client of NATS, which waits for its socket.
type outbox struct {
	mu      sync.Mutex
	parcels []parcel
	size    int
	ready   chan struct{}
}

func (o *outbox) put(p parcel) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.size+len(p.data) > maxMessage {
		return false
	}
	o.parcels, o.size = append(o.parcels, p), o.size+len(p.data)+overhead
	select {
	case o.ready <- struct{}{}:
	default:
	}
	return true
}

func (o *outbox) take() (parcels []parcel) {
	o.mu.Lock()
	defer o.mu.Unlock()
	parcels, o.parcels, o.size = o.parcels, nil, 0
	return parcels
}

func (b *Bus) post(to shard.NodeID, k kind, data []byte) {
	if !b.outbox.put(parcel{to, k, data, time.Now()}) {
		b.log.Warn("dropped a message for another node, as too much waits for NATS", zap.Int("bytes", len(data)))
	}
}

func (b *Bus) write() {
	var seq uint64
	for last := false; !last; {
		select {
		case <-b.outbox.ready:
		case <-b.ctx.Done():
			last = true
		}
		for _, p := range b.outbox.take() {
			if time.Since(p.at) < staleAfter && p.at.After(b.link.since()) && b.send(p, &seq) != nil {
				break // the rest would fail too, and as slowly
			}
		}
	}
}

// send cuts a parcel into frames. With NATS down it fails at once.
func (b *Bus) send(p parcel, seq *uint64) error {
	conn := b.conn.Load()
	subject, room := b.seal.subject(p.to), max(1, min(maxFrame, int(conn.MaxPayload()))-overhead)
	for h, rest := (header{From: b.self, Kind: p.kind, First: true}), p.data; !h.Last; h.First = false {
		size := min(room, len(rest))
		*seq++
		h.Seq, h.Last = *seq, size == len(rest)
		if err := conn.Publish(subject, b.seal.close(subject, h, rest[:size])); err != nil {
			return err
		}
		rest = rest[size:]
	}
	return nil
}
