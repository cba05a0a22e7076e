package load

import (
	"context"
	"errors"
	"net"
	"os"
	"time"

	"github.com/tickhold/tickhold/proto"
)

// runOnStream is a pump for one link, whose TLS or WebSocket an event loop cannot serve.
func (l *link) runOnStream(socket net.Conn) error {
	defer context.AfterFunc(l.ctx, func() { _ = socket.SetReadDeadline(time.Now()) })()
	for buffer, n := make([]byte, proto.MaxServerFrame), 0; ; {
		out, due, err := l.step(time.Now(), buffer[:n])
		if err != nil {
			return err
		}
		if len(out) > 0 {
			_, _ = socket.Write(out) // if the server has hung up, the read says so, after its goodbye
		}
		if err := socket.SetReadDeadline(due); err != nil {
			return err
		}
		if n = 0; l.ctx.Err() != nil && !l.leaving {
			continue // ctx ended before that deadline was set
		}
		switch n, err = socket.Read(buffer); {
		case n > 0:
			l.swarm.tally.bytes.Add(int64(n))
		case errors.Is(err, os.ErrDeadlineExceeded):
			l.swarm.tally.woke(time.Since(due))
		default:
			return err
		}
	}
}
