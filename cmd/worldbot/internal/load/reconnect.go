package load

import (
	"context"
	"errors"
	"io"
	"net"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// redialPause is the wait of a bot that has lost the server.
const redialPause = 300 * time.Millisecond

// persist is live, again after each outage if the plan says so.
func (s *Swarm) persist(ctx context.Context, m *member, planned time.Time) error {
	for server := s.plan.Endpoint; ; server, planned = s.plan.Reconnect(), (time.Time{}) {
		if err := s.live(ctx, m, server, planned); s.plan.Reconnect == nil || !isOutage(err) {
			return err
		}
		if s.tally.reentering(m); !sleepUntil(ctx, time.Now().Add(redialPause)) {
			return bot.ErrLeft
		}
	}
}

func isOutage(err error) bool {
	if refusal, ok := errors.AsType[*client.Refusal](err); ok {
		return refusal.Reason == proto.Reason_SHUTTING_DOWN
	}
	_, broken := errors.AsType[*net.OpError](err)
	return broken || errors.Is(err, io.EOF)
}
