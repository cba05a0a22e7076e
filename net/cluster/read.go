package cluster

import (
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
)

// sender is what has been read from one node. It sends the fragments of a message in a row.
type sender struct {
	seq     uint64
	heard   time.Time
	partial []byte // nil unless a message is under way
}

// take returns the message that a frame completes, if any.
func (s *sender) take(h header, data []byte) (message []byte, whole bool) {
	if h.Seq <= s.seq {
		return nil, false
	}
	follows := s.partial != nil && h.Seq == s.seq+1 && len(s.partial)+len(data) <= maxMessage
	s.seq, s.heard = h.Seq, time.Now()
	switch {
	case h.First:
		s.partial = data
	case follows:
		s.partial = append(s.partial, data...)
	default:
		s.partial = nil
	}
	if !h.Last || s.partial == nil {
		return nil, false
	}
	message, s.partial = s.partial, nil
	return message, true
}

func (b *Bus) read(receive func([]byte)) {
	senders := map[shard.NodeID]*sender{}
	for sweep := time.Tick(staleAfter); ; {
		select {
		case <-b.ctx.Done():
			return
		case <-sweep:
			for _, s := range senders {
				if time.Since(s.heard) > staleAfter {
					s.partial = nil
				}
			}
		case frame := <-b.unread:
			h, data, ok := b.seal.decrypt(frame.Subject, frame.Data)
			if !ok {
				b.log.Warn("ignored a message that was not encrypted with this realm's key",
					zap.String("subject", frame.Subject))
				continue
			}
			if senders[h.From] == nil {
				senders[h.From] = new(sender)
			}
			message, whole := senders[h.From].take(h, data)
			switch {
			case !whole || h.From == b.self:
			case h.Kind == published:
				receive(message)
			case h.Kind == enveloped:
				b.handleEnvelope(h.From, message)
			}
		}
	}
}
