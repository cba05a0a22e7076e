package gateway

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	ticketLife = 15 * time.Second
	// clockSkew is how far two nodes' readings of the ticket clock may differ.
	clockSkew = 5 * time.Second
	// maxSpent is how many tickets a gateway takes within the life of one.
	maxSpent = 1 << 18
	// A ticket is this, a slash and a claim.
	ticketFormat = "%d %d %d %d"
)

// transfer is what a ticket has besides its claim, and what the client sends after it
// while the desk works.
type transfer struct {
	applied  uint32
	commands []zoneio.Command
	excess   int // commands that followed a full queue, up to shard.MaxShed
	leave    bool
}

// redirect sends the client on. The roster has done with the route, so it is told nothing.
func (s *session) redirect(now time.Time, r shard.Redirect) {
	if s.phase != playing && s.phase != leaving {
		s.ended(proto.Reason_CHARACTER_ONLINE)
		return
	}
	if r.Stay != 0 && r.Stay != s.route.Serial {
		s.sendToken(now, r.Stay)
	}
	// Without a node to go to, the client takes the link for lost, and resumes.
	if node := s.gateway.peers.Load().nodes[r.To]; node != nil {
		// A route is redirected once, so its serial serves as the nonce.
		expires := s.gateway.ticketTime(now).Add(ticketLife + clockSkew)
		text := fmt.Sprintf(ticketFormat, r.To, s.route.Serial, expires.Unix(), r.Applied) + "/" + s.claimTo(r.Stay)
		s.send(&proto.ServerMessage{Body: &proto.ServerMessage_Redirect{Redirect: &proto.Redirect{
			Node: node, Ticket: proto.SignBotToken(s.gateway.ticketKey, text, expires), Applied: r.Applied,
		}}})
		s.lingers, s.heard = true, now
	}
	s.phase, s.route = over, nil
}

// ticketTime returns the time by which tickets expire, when this machine's is now.
func (g *Gateway) ticketTime(now time.Time) time.Time {
	if g.config.TicketClock != nil {
		return g.config.TicketClock()
	}
	return now
}

// fromTheFuture reports whether a ticket was made before the clock was set back.
func fromTheFuture(expires int64, now time.Time) bool {
	return expires > now.Add(ticketLife+2*clockSkew).Unix()
}

// redeem checks a ticket, and spends it.
func (s *session) redeem(now time.Time, ticket string) {
	var (
		g       = s.gateway
		to      shard.NodeID
		stub    stub
		applied uint32
	)
	now = g.ticketTime(now)
	text, signed := proto.VerifyBotToken(g.ticketKey, ticket, now)
	head, rest, _ := strings.Cut(text, "/")
	_, err := fmt.Sscanf(head, ticketFormat, &to, &stub.nonce, &stub.expires, &applied)
	c, ok := parseClaim(rest)
	if !signed || err != nil || !ok || to != g.config.Node || fromTheFuture(stub.expires, now) || !g.spent.add(now, stub) {
		s.refuseLogin(sessionOver)
		return
	}
	// What it sends again was counted at the last node.
	c.transfer, s.seq, s.prepaid = &transfer{applied: applied}, applied, s.config.Limits.Queue
	s.recall(c)
}

// keepForRoute takes what needs a route, while the desk reads the account of a ticket.
func (s *session) keepForRoute(m *proto.ClientMessage) (kept bool) {
	if s.resuming == nil || s.resuming.transfer == nil || s.resuming.transfer.leave {
		return false
	}
	switch t, command := s.resuming.transfer, m.GetCommand(); {
	case m.GetLeave() != nil:
		t.leave = true
	case m.GetGetMap() != nil:
		s.sendChunk(m.GetGetMap())
	case command == nil:
		return false
	case !s.inOrder(command.Seq):
	case len(t.commands) < s.config.Limits.Queue:
		t.commands = append(t.commands, commandOf(command))
	case t.excess < shard.MaxShed:
		t.excess++
	default:
		s.dropAsUnanswered()
	}
	return true
}

// carryOn gives a new route what was kept for it. No shard has the route yet, so the
// excess finds its queue full, and is answered BUSY.
func (s *session) carryOn(t *transfer) {
	s.route.Continue(t.applied)
	s.seq = t.applied
	for _, c := range t.commands {
		s.command(c)
	}
	for range t.excess {
		s.command(zoneio.Command{Seq: s.seq + 1, Refused: proto.Reason_BUSY})
	}
	if t.leave {
		s.leave()
	}
}

// stub is what is left of a spent ticket.
type stub struct {
	nonce   uint64
	expires int64
}

// unusable reports whether the ticket would be refused for its time alone. The margin is for a
// loop that checked a ticket by another reading of the clock.
func (t stub) unusable(now time.Time) bool {
	return t.expires < now.Add(-clockSkew).Unix() || fromTheFuture(t.expires, now.Add(clockSkew))
}

// spent remembers tickets until they have expired.
type spent struct {
	mu     sync.Mutex
	nonces map[uint64]bool
	stubs  []stub // the oldest first
}

// add reports false for a ticket that it has, or has no room for.
func (s *spent) add(now time.Time, t stub) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.stubs) > 0 && s.stubs[0].unusable(now) {
		delete(s.nonces, s.stubs[0].nonce)
		s.stubs = s.stubs[1:]
	}
	if s.nonces[t.nonce] || len(s.stubs) == maxSpent {
		return false
	}
	s.nonces[t.nonce], s.stubs = true, append(s.stubs, t)
	return true
}
