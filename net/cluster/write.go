package cluster

import (
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
)

// outgoing is a message that waits to be sent.
type outgoing struct {
	to   shard.NodeID
	kind kind
	data []byte
	at   time.Time
}

// outbox stands between senders and the client of NATS, which waits for its socket.
type outbox struct {
	mu       sync.Mutex
	messages []outgoing
	size     int
	ready    chan struct{}
}

func (o *outbox) put(p outgoing) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.size+len(p.data) > maxMessage {
		return false
	}
	o.messages, o.size = append(o.messages, p), o.size+len(p.data)+overhead
	select {
	case o.ready <- struct{}{}:
	default:
	}
	return true
}

func (o *outbox) take() (messages []outgoing) {
	o.mu.Lock()
	defer o.mu.Unlock()
	messages, o.messages, o.size = o.messages, nil, 0
	return messages
}

func (b *Bus) post(to shard.NodeID, k kind, data []byte) {
	taken := b.outbox.put(outgoing{to, k, data, time.Now()})
	if !taken {
		b.log.Warn("dropped a message for another node, because the queue for NATS is full", zap.Int("bytes", len(data)))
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
			if time.Since(p.at) >= staleAfter || !p.at.After(*b.dialer.dialled.Load()) {
				continue
			}
			if err := b.send(p, &seq); err != nil {
				break // the rest would fail too, and as slowly
			}
		}
	}
}

// send cuts a message into frames. With NATS down it fails at once.
func (b *Bus) send(p outgoing, seq *uint64) error {
	conn := b.conn.Load()
	subject, room := b.seal.subject(p.to), max(1, min(maxFrame, int(conn.MaxPayload()))-overhead)
	for h, rest := (header{From: b.self, Kind: p.kind, First: true}), p.data; !h.Last; h.First = false {
		size := min(room, len(rest))
		*seq++
		h.Seq, h.Last = *seq, size == len(rest)
		if err := conn.Publish(subject, b.seal.encrypt(subject, h, rest[:size])); err != nil {
			return err
		}
		rest = rest[size:]
	}
	return nil
}
