package load

import (
	"context"
	"errors"
	"net"
	"os"
	"time"

	"github.com/tickhold/tickhold/proto"
)

// runOnStream runs a bot on a TLS or WebSocket connection, which an event loop cannot serve.
func (p *player) runOnStream(socket net.Conn) error {
	defer context.AfterFunc(p.ctx, func() { _ = socket.SetReadDeadline(time.Now()) })()
	for buffer, n := make([]byte, proto.MaxServerFrame), 0; ; {
		out, due, err := p.step(time.Now(), buffer[:n])
		if err != nil {
			return err
		}
		if len(out) > 0 {
			_, _ = socket.Write(out) // if the server has hung up, the read says so, after its goodbye
		}
		if err := socket.SetReadDeadline(due); err != nil {
			return err
		}
		n = 0
		if p.ctx.Err() != nil && !p.leaving {
			continue // ctx ended before that deadline was set
		}
		n, err = socket.Read(buffer)
		switch {
		case n > 0:
			p.swarm.tally.bytes.Add(int64(n))
		case errors.Is(err, os.ErrDeadlineExceeded):
			p.swarm.tally.noteWakeDelay(time.Since(due))
		default:
			return err
		}
	}
}
