package load

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// redialPause is the wait of a bot that has lost the server.
const redialPause = 300 * time.Millisecond

// runWithReconnects runs a bot, and runs it again after each outage if the plan says so.
func (s *Swarm) runWithReconnects(ctx context.Context, m *member, planned time.Time) error {
	for named := s.plan.Endpoint; ; named, planned = s.plan.Reconnect(), (time.Time{}) {
		err := s.live(ctx, m, named, planned)
		if s.plan.Reconnect == nil || !s.isOutage(err) && !s.isTemporaryRefusal(err) {
			return err
		}
		s.tally.lostLink(m, errors.Is(err, client.ErrSilent))
		Sleep(ctx, redialPause)
		if ctx.Err() != nil {
			return bot.ErrLeft
		}
	}
}

// isOutage reports whether an error says that a server is down.
func (s *Swarm) isOutage(err error) bool {
	if refusal, ok := errors.AsType[*client.Refusal](err); ok {
		return refusal.Reason == proto.Reason_SHUTTING_DOWN
	}
	_, broken := errors.AsType[*net.OpError](err)
	late := errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, context.DeadlineExceeded)
	return broken || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, client.ErrSilent) || late && s.nodes.known() != nil
}

// isTemporaryRefusal reports whether a healthy node refused because another node or the database is down.
func (s *Swarm) isTemporaryRefusal(err error) bool {
	refusal, ok := errors.AsType[*client.Refusal](err)
	if !ok || s.nodes.known() == nil {
		return false
	}
	return slices.Contains([]proto.Reason{
		proto.Reason_SESSION_OVER, proto.Reason_NODE_UNREACHABLE, proto.Reason_SERVER_ERROR,
		proto.Reason_TOO_MANY_CONNECTIONS, // from a node that has restarted, until a bot logs in there
	}, refusal.Reason)
}
