package gateway

import (
	"fmt"
	"time"

	"golang.org/x/time/rate"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/net/internal/quota"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/clock"
)

// phase is how far a session has come. It says which messages are in order.
type phase uint8

const (
	greeting phase = iota
	anonymous
	loggingIn // waits for an account worker
	choosing
	managing // waits for an account worker or the roster, to list, create or delete
	changing // waits for an account worker, to change the account
	playing
	leaving // waits for the roster
	over
)

// expected finishes the sentence "that message is out of turn: ...".
var expected = [...]string{
	greeting:  "send Hello first",
	anonymous: "log in first",
	loggingIn: "wait for the answer to the login",
	choosing:  "no character is in the world",
	managing:  "wait for the answer to the last request",
	changing:  "wait for the answer to the last request",
	playing:   "a character is in the world",
	leaving:   "wait for Left",
}

// session is the conversation with one client, as a step function: each method
// takes something that happened, and adds to out what must be done about it.
type session struct {
	config    *Config
	gateway   *Gateway
	newSink   func() shard.Sink
	resident  bool
	forwarded bool // by a proxy
	// speaksJSON says that the connection converts the session's frames from and to JSON.
	speaksJSON bool
	visit      *quota.Visit
	out        output

	route         *shard.Route // from Enter until the route ends
	seq           uint32       // of the latest command
	phase         phase
	cause         proto.Reason // of a drop
	opened, heard time.Time
	allowance     rate.Limiter
	prepaid       int        // messages that the allowance need not cover
	viewRate      clock.Rate // the most that the client wants, or 0
	// lingers keeps the socket open for a moment after a redirect. To close it while commands
	// still come would reset it, and the client might never read where to go.
	lingers bool

	login      login
	account    store.Account
	characters []world.CharacterID // the account's
	export     *heldExport
}

func (s *session) start(g *Gateway, newSink func() shard.Sink, now time.Time) {
	limits := &g.config.Limits
	*s = session{
		config: &g.config, gateway: g, newSink: newSink, opened: now, heard: now, login: login{session: s},
		allowance: *rate.NewLimiter(rate.Limit(limits.Rate), limits.Burst),
	}
}

// receive handles the whole frames at the start of data, and returns their size.
func (s *session) receive(now time.Time, data []byte) (used int) {
	limits := &s.config.Limits
	for s.phase != over {
		body, size, err := proto.SplitFrame(data[used:], limits.FrameIn)
		switch {
		case err != nil:
			s.dropAsTooLarge()
		case size == 0:
			return used
		default:
			used += size
			s.countMessage(now)
		}
		if s.phase != over {
			s.decode(now, body)
		}
	}
	return len(data)
}

// countMessage drops a client that floods.
func (s *session) countMessage(now time.Time) {
	s.heard = now
	if s.prepaid > 0 {
		s.prepaid--
		return
	}
	allowed := s.allowance.AllowN(now, 1)
	if !allowed {
		s.drop(proto.Reason_FLOODING, fmt.Sprintf("send at most %d messages a second", s.config.Limits.Rate))
	}
}

func (s *session) decode(now time.Time, body []byte) {
	if c, ok := commonCommand(body); ok && s.phase == playing {
		s.command(c)
		return
	}
	m := new(proto.ClientMessage)
	if err := protobuf.Unmarshal(body, m); err != nil || m.Body == nil {
		s.drop(proto.Reason_GARBLED, "that frame is not a ClientMessage")
		return
	}
	held := s.login.holdForRoute(m)
	if !held {
		s.handle(now, m)
	}
}

func (s *session) handle(now time.Time, m *proto.ClientMessage) {
	withinQuota := s.chargeQuota(now, m)
	if !withinQuota {
		s.drop(proto.Reason_FLOODING, "too many requests have come from your address")
		return
	}
	if !inTurn(m, s.phase) {
		detail := "that message is out of turn: " + expected[s.phase]
		s.out.sendRefused(&proto.Refused{
			Reason: proto.Reason_WRONG_PHASE, Detail: detail, Seq: m.GetCommand().GetSeq(),
		})
		return
	}
	switch body := m.Body.(type) {
	case *proto.ClientMessage_Command:
		s.command(commandOf(body.Command))
	case *proto.ClientMessage_Ping:
		s.out.send(&proto.ServerMessage{Body: &proto.ServerMessage_Pong{Pong: body.Ping}})
	case *proto.ClientMessage_GetMap:
		s.sendChunk(body.GetMap)
	case *proto.ClientMessage_Hello:
		s.greet(body.Hello)
	case *proto.ClientMessage_Login:
		s.login.attempt(now, request{task: logIn, name: body.Login.Name, password: body.Login.Password})
	case *proto.ClientMessage_Register:
		s.login.attempt(now, request{task: register, name: body.Register.Name, password: body.Register.Password})
	case *proto.ClientMessage_Guest:
		s.login.attempt(now, request{task: logInGuest, password: body.Guest})
	case *proto.ClientMessage_LoginKey:
		s.login.attempt(now, request{task: logInByKey, password: body.LoginKey})
	case *proto.ClientMessage_Jwt:
		s.login.attempt(now, request{task: logInByJWT, password: body.Jwt})
	case *proto.ClientMessage_BotToken:
		s.login.asBot(now, body.BotToken)
	case *proto.ClientMessage_Resume:
		s.login.verifyClaim(s.gateway.tokens.readResumeToken(now, body.Resume))
	case *proto.ClientMessage_Ticket:
		s.login.redeem(now, body.Ticket)
	case *proto.ClientMessage_ListCharacters:
		s.ask(managing, request{task: listCharacters, account: s.account})
	case *proto.ClientMessage_CreateCharacter:
		s.ask(managing, request{task: create, account: s.account, name: body.CreateCharacter})
	case *proto.ClientMessage_NewCharacter:
		wanted := body.NewCharacter
		s.ask(managing, request{task: create, account: s.account, name: wanted.GetName(), classes: wanted.GetClasses()})
	case *proto.ClientMessage_DeleteCharacter:
		s.deleteCharacter(world.CharacterID(body.DeleteCharacter))
	case *proto.ClientMessage_Enter:
		s.enter(now, world.CharacterID(body.Enter))
	case *proto.ClientMessage_Leave:
		s.leave()
	default:
		s.manageAccount(now, m)
	}
}

// chargeQuota counts a message from outside the world, and reports whether its address may send it.
func (s *session) chargeQuota(now time.Time, m *proto.ClientMessage) bool {
	cost := quota.Request
	switch m.Body.(type) {
	case *proto.ClientMessage_CreateCharacter, *proto.ClientMessage_NewCharacter, *proto.ClientMessage_DeleteCharacter,
		*proto.ClientMessage_ChangePassword, *proto.ClientMessage_RegisterGuest, *proto.ClientMessage_LinkGuest,
		*proto.ClientMessage_LogOutEverywhere, *proto.ClientMessage_DeleteAccount:
		cost = quota.Write
	case *proto.ClientMessage_ExportAccount:
		if m.GetExportAccount().GetChunk() == 0 {
			cost = quota.Write
		}
	case *proto.ClientMessage_Enter, *proto.ClientMessage_Resume:
		cost = quota.Connection
	case *proto.ClientMessage_Command:
		if s.phase == leaving {
			return true
		}
	}
	return s.phase == playing || s.visit.Work(now, cost)
}

func inTurn(m *proto.ClientMessage, p phase) bool {
	switch m.Body.(type) {
	case *proto.ClientMessage_Command, *proto.ClientMessage_Leave:
		return p == playing
	case *proto.ClientMessage_GetMap:
		return p >= choosing
	case *proto.ClientMessage_Hello:
		return p == greeting
	case *proto.ClientMessage_Ping:
		return p != greeting
	case *proto.ClientMessage_Login, *proto.ClientMessage_Register, *proto.ClientMessage_Guest,
		*proto.ClientMessage_LoginKey, *proto.ClientMessage_BotToken, *proto.ClientMessage_Resume,
		*proto.ClientMessage_Ticket, *proto.ClientMessage_Jwt:
		return p == anonymous
	}
	return p == choosing
}

func (s *session) greet(hello *proto.Hello) {
	if hello.Version != proto.Version {
		s.drop(proto.Reason_WRONG_VERSION,
			fmt.Sprintf("this server speaks version %d of the protocol, not %d", proto.Version, hello.Version))
		return
	}
	s.phase, s.viewRate = anonymous, clock.Rate(min(hello.ViewRate, 1000))
	w := s.gateway.world.Load()
	s.out.send(&proto.ServerMessage{Body: &proto.ServerMessage_Welcome{Welcome: &proto.Welcome{
		Version: proto.Version, Guests: s.config.Guests, World: w.Name, Start: w.Named(w.Start),
		Dungeons: w.dungeons, Realm: s.gateway.peers.Load().realm,
		Scripted: w.Scripts != nil || w.Mail.Exist(),
		Classes:  w.ClassOffers(nil), Jwt: s.config.JWT != nil, LoginUrl: s.config.LoginURL,
		MessagesPerSecond: uint32(s.config.Limits.Rate),
		IdleTimeoutMs:     uint32(s.config.Limits.IdleTimeout.Milliseconds()),
	}}})
}

// checkTime drops a client that has taken too long.
func (s *session) checkTime(now time.Time) {
	if s.export != nil && now.Sub(s.export.made) > exportLife {
		s.export = nil
	}
	switch limits := &s.config.Limits; {
	case s.lingers:
		s.lingers = now.Sub(s.heard) < closeGrace
	case s.phase == greeting && now.Sub(s.opened) > limits.HelloTimeout:
		s.drop(proto.Reason_SILENT, fmt.Sprintf("no Hello came within %v", limits.HelloTimeout))
	case s.phase == anonymous && now.Sub(s.opened) > limits.LoginTimeout:
		s.drop(proto.Reason_SILENT, fmt.Sprintf("no login came within %v", limits.LoginTimeout))
	case s.phase == anonymous && now.Sub(s.opened) > 2*limits.HelloTimeout &&
		s.gateway.Connections() > limits.Connections*9/10:
		s.drop(proto.Reason_SILENT,
			fmt.Sprintf("no login came within %v, and the server is nearly full", 2*limits.HelloTimeout))
	case now.Sub(s.heard) > limits.IdleTimeout:
		s.drop(proto.Reason_SILENT, fmt.Sprintf("nothing came for %v", limits.IdleTimeout))
	}
}

func (s *session) dropAsTooLarge() {
	s.drop(proto.Reason_FRAME_TOO_LARGE, fmt.Sprintf("a message may have at most %d bytes", s.config.Limits.FrameIn))
}

func (s *session) dropAsSlow() {
	s.drop(proto.Reason_TOO_SLOW, fmt.Sprintf("more than %d bytes were waiting to be read", s.config.Limits.Unsent))
}

// dropFor drops the client with the usual words for a reason.
func (s *session) dropFor(reason proto.Reason) { s.drop(reason, reasonDetails[reason]) }

// drop ends the session, and tells the client why.
func (s *session) drop(reason proto.Reason, detail string) {
	s.lingers = false
	if s.phase != over {
		s.out.send(goodbye(reason, detail))
		s.cause = reason
		s.hangUp()
	}
}

// hangUp ends the session. A client whose link may be to blame can resume it.
func (s *session) hangUp() {
	switch lost := s.cause == proto.Reason_NONE || s.cause == proto.Reason_SILENT || s.cause == proto.Reason_TOO_SLOW; {
	case s.phase != playing:
	case lost && !s.resident:
		dropped := roster.Dropped{Route: s.route}
		if s.cause != proto.Reason_NONE { // The socket has not closed.
			dropped.Unnoticed = s.config.Limits.IdleTimeout
		}
		s.out.tellRoster(dropped)
	default:
		s.out.tellRoster(roster.Logout{Route: s.route})
	}
	s.phase, s.route = over, nil
}
