package gateway_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/net/internal/gateway"
	"github.com/tickhold/tickhold/net/internal/gateway/gatewaytest"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/worldtest"
)

// mailbox is a roster that the test plays.
type mailbox chan roster.Message

func (m mailbox) Send(message roster.Message) { m <- message }

// route returns that of the next message, which must be a login or a resume.
func (m mailbox) route() *shard.Route {
	message := <-m
	if resume, ok := message.(roster.Resume); ok {
		return resume.Route
	}
	return message.(roster.Login).Route
}

func redirect(route *shard.Route, r shard.Redirect) { route.Sink.(shard.Redirector).Redirect(r) }

// twoNodes is a whole realm as node 2, where ada plays, and what makes gateways for node 1.
type twoNodes struct {
	*Realm
	t      *testing.T
	ada    *Player
	config gateway.Config
	roster mailbox
}

// adaStay is the first serial of node 2.
const adaStay = 2<<32 | 1

func startTwoNodes(t *testing.T) *twoNodes {
	n := &twoNodes{t: t, roster: make(mailbox, 16)}
	n.Realm = Start(t, worldtest.Sketch(t, "-- yard --\n...."), func(c *Config) {
		c.Gateway.Node, c.Gateway.RealmKey, c.Gateway.Limits.Queue = 2, "the realm's key", 4
		c.Node.Roster.LinkGrace = time.Hour
		n.config = c.Gateway
	})
	n.config.Node, n.config.Realm = 1, n.roster
	n.ada = n.Join(n.Character("ada", "yard", 0, 0))[0]
	return n
}

func (n *twoNodes) serve(config gateway.Config, secure *tls.Config) (*gateway.Gateway, string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	n.Must(err)
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	g, err := gateway.Start(config, listener)
	n.Must(err)
	n.t.Cleanup(func() { n.Must(g.Close()) })
	return g, listener.Addr().String()
}

// playAt resumes ada at a gateway of node 1, whose shard answers the first of her commands.
func (n *twoNodes) playAt(front client.Endpoint, commands int) (*client.Conn, *shard.Route) {
	conn, err := front.Dial(n.Ctx, new(client.Maps))
	n.Must(err)
	n.t.Cleanup(func() { _ = conn.Close() })
	n.Must(errors.Join(conn.Send(client.Resume(n.ada.Token)), conn.Write()))
	route := n.roster.route()
	for range commands {
		_, err := conn.Command(client.Steer(0, 0))
		n.Must(err)
	}
	n.Must(conn.Request(n.Ctx, client.Ping(1)))
	frames, _ := proto.AppendFrame(nil, &proto.ServerMessage{
		Body: &proto.ServerMessage_Arrival{Arrival: &proto.Arrival{Epoch: 1, MapHash: n.ada.View.MapHash}},
	})
	frames, _ = proto.AppendFrame(frames, &proto.ServerMessage{
		Body: &proto.ServerMessage_View{
			View: &proto.View{Epoch: 1, Answers: []*proto.Answer{{Seq: 1, Refusal: proto.Reason_STALE_EPOCH}}},
		},
	})
	route.Send(frames)
	return conn, route
}

func TestAClientFollowsARedirectOverEachTransport(t *testing.T) {
	page := httptest.NewTLSServer(nil) // for its certificate
	page.Close()
	trust := &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AddCert(page.Certificate())
	for scheme, secure := range map[string]*tls.Config{"": nil, "ws://": nil, "tls://": page.TLS, "wss://": page.TLS} {
		n := startTwoNodes(t)
		back := n.config
		back.Node, back.Realm = 3, n.Node
		_, there := n.serve(back, secure)
		node := &proto.Node{Name: "three", Address: scheme + there}
		if strings.HasPrefix(scheme, "ws") {
			node.Address, node.Websocket = "", node.Address
		}
		front, here := n.serve(n.config, secure)
		front.SetRealm(map[shard.NodeID]*proto.Node{3: node}, 0)

		conn, route := n.playAt(client.Endpoint{Address: scheme + here, TLS: trust}, 3)
		var answered []uint32
		conn.OnMessage = func(m *proto.ServerMessage) {
			for _, a := range m.GetView().GetAnswers() {
				answered = append(answered, a.Seq)
			}
		}
		redirect(route, shard.Redirect{To: 3, Stay: adaStay, Applied: 1})
		n.While(func() {
			n.Must(conn.Request(n.Ctx, client.Ping(7)))
			n.Must(conn.Await(n.Ctx, func() bool {
				return conn.Unanswered() == 0 && conn.View.Me() != nil && conn.View.Area != nil
			}))
			n.Must(conn.Do(n.Ctx, client.Say("here")))
		})
		violations := conn.Violations()
		if !slices.Equal(answered, []uint32{1, 2, 3, 4}) || len(violations) > 0 ||
			conn.Endpoint().Address != scheme+there {
			t.Errorf("%q: at %s, the answers were to %v, with %v",
				scheme, conn.Endpoint().Address, answered, violations)
		}
		n.Until(func() bool { return front.Connections() == 0 })
		if len(n.roster) > 0 || len(front.Drops()) > 0 || route.Serial != 1<<32|1 {
			t.Errorf("%q: the route %x left %d messages, and the drops %v",
				scheme, route.Serial, len(n.roster), front.Drops())
		}
	}
}

// line is a session on a pipe of a gateway with no goroutines.
type line struct {
	*client.Session
	board *gatewaytest.Offline
	pipe  *gateway.Pipe
	now   time.Time
}

func dial(board *gatewaytest.Offline, now time.Time) *line {
	return &line{client.NewSession(new(client.Maps), 0), board, board.Dial(now), now}
}

// ask sends messages, runs the account work, and returns the first refusal.
func (l *line) ask(messages ...*proto.ClientMessage) (refusal proto.Reason) {
	for _, m := range messages {
		_ = l.Send(m)
	}
	l.pipe.Write(l.now, l.Flush(l.now))
	l.board.RunAccountJob()
	l.board.Deliver(l.now)
	frames, _ := l.pipe.Read()
	err := l.Consume(l.now, frames, func(m *proto.ServerMessage) error {
		if refusal == proto.Reason_NONE {
			refusal = m.GetRefused().GetReason()
		}
		return nil
	})
	if goodbye, ok := errors.AsType[*client.Refusal](err); ok {
		return goodbye.Reason
	}
	return refusal
}

func ticket(text string) *proto.ClientMessage {
	return &proto.ClientMessage{Body: &proto.ClientMessage_Ticket{Ticket: text}}
}

func TestWhichTicketsPass(t *testing.T) {
	n, now := startTwoNodes(t), time.Unix(1e9, 0)
	boards := map[shard.NodeID]*gatewaytest.Offline{}
	for _, id := range []shard.NodeID{1, 3, 4} {
		n.config.Node = id
		boards[id] = gatewaytest.New(n.config)
	}
	boards[1].SetRealm(map[shard.NodeID]*proto.Node{3: {Name: "three"}}, 0)
	issue := func() (ticket, token string) {
		l := dial(boards[1], now)
		l.ask(client.Resume(n.ada.Token))
		redirect(n.roster.route(), shard.Redirect{To: 3, Stay: 77})
		l.ask()
		return l.Redirect.GetTicket(), l.Token
	}
	check := func(what string, at shard.NodeID, after time.Duration, m *proto.ClientMessage, want proto.Reason) {
		t.Helper()
		if got := dial(boards[at], now.Add(after)).ask(m); got != want {
			t.Fatalf("%s got %v, want %v", what, got, want)
		}
		if want == proto.Reason_NONE {
			if resume := (<-n.roster).(roster.Resume); resume.Serial != 77 {
				t.Errorf("%s resumes the stay %d", what, resume.Serial)
			}
		}
	}
	const over = proto.Reason_SESSION_OVER
	good, token := issue()
	check("a ticket at another node", 4, 0, ticket(good), over)
	check("a changed ticket", 4, 0, ticket("4"+good[1:]), over)
	check("a late ticket", 3, 21*time.Second, ticket(good), over)
	check("a ticket as a token", 3, 0, client.Resume(good), over)
	check("a token as a ticket", 3, 0, ticket(token), over)
	check("no ticket", 3, 0, ticket(""), over)
	check("a ticket", 3, 15*time.Second, ticket(good), proto.Reason_NONE)
	check("a spent ticket", 3, 19*time.Second, ticket(good), over)
	check("the token that came with it", 4, 0, client.Resume(token), proto.Reason_NONE)

	beforeBan, _ := issue()
	beforeReset, token := issue()
	account, err := n.DB.Accounts.Ban(n.Ctx, "ada", store.Permanent, "")
	n.Must(err)
	check("a banned account's ticket", 3, 0, ticket(beforeBan), proto.Reason_BANNED)
	_, err = n.DB.Accounts.Ban(n.Ctx, "ada", 0, "")
	n.Must(err)
	_, err = n.DB.Accounts.SetPassword(n.Ctx, account.ID, "another")
	n.Must(err)
	check("a ticket from before a new password", 3, 0, ticket(beforeReset), over)
	check("a token from before a new password", 3, 0, client.Resume(token), over)
	if len(n.roster) > 0 {
		t.Errorf("the roster got %#v", <-n.roster)
	}
}

func TestTicketsIgnoreTheClocksOfTheMachines(t *testing.T) {
	n, now := startTwoNodes(t), time.Unix(1e9, 0)
	shared := now
	n.config.TicketClock = func() time.Time { return shared }
	here := gatewaytest.New(n.config)
	here.SetRealm(map[shard.NodeID]*proto.Node{3: {Name: "three"}}, 0)
	n.config.Node = 3
	there := gatewaytest.New(n.config)
	for _, c := range []struct {
		skew, age time.Duration
		want      proto.Reason
	}{
		{time.Hour, 15 * time.Second, proto.Reason_NONE},
		{-time.Hour, 15 * time.Second, proto.Reason_NONE},
		{-time.Hour, 21 * time.Second, proto.Reason_SESSION_OVER},
		{0, -time.Hour, proto.Reason_SESSION_OVER},
		{0, 0, proto.Reason_NONE},
	} {
		l := dial(here, now)
		l.ask(client.Resume(n.ada.Token))
		redirect(n.roster.route(), shard.Redirect{To: 3, Stay: 77})
		l.ask()
		shared = shared.Add(c.age)
		if got := dial(there, now.Add(c.skew)).ask(ticket(l.Redirect.GetTicket())); got != c.want {
			t.Fatalf("with a skew of %v, a ticket that is %v old got %v, want %v", c.skew, c.age, got, c.want)
		}
		if c.want == proto.Reason_NONE {
			<-n.roster
		}
	}
}

func TestCommandsAndALeaveWaitBehindATicket(t *testing.T) {
	n := startTwoNodes(t)
	front, here := n.serve(n.config, nil)
	front.SetRealm(map[shard.NodeID]*proto.Node{2: {Address: n.Address}}, 0)
	conn, route := n.playAt(client.Endpoint{Address: here}, 7)
	n.Must(errors.Join(conn.Send(client.Leave()), conn.Write()))
	if m, ok := (<-n.roster).(roster.Logout); !ok {
		t.Fatalf("the roster got %#v", m)
	}
	var busy []uint32
	conn.OnMessage = func(m *proto.ServerMessage) {
		for _, a := range m.GetView().GetAnswers() {
			if a.Refusal == proto.Reason_BUSY {
				busy = append(busy, a.Seq)
			}
		}
		if m.GetRefused() != nil {
			t.Error(m)
		}
	}
	redirect(route, shard.Redirect{To: 2, Stay: adaStay, Applied: 1})
	n.While(func() { n.Must(conn.Await(n.Ctx, func() bool { return conn.Token == "" })) })
	if violations := conn.Violations(); !slices.Equal(busy, []uint32{6, 7}) || len(violations) > 0 {
		t.Errorf("with room for 4 commands, %v were BUSY, and it saw %v", busy, violations)
	}
}

func TestARedirectToAnUnknownNodeEndsTheLink(t *testing.T) {
	n := startTwoNodes(t)
	_, here := n.serve(n.config, nil)
	conn, route := n.playAt(client.Endpoint{Address: here}, 1)
	redirect(route, shard.Redirect{To: 9, Stay: adaStay, Applied: 1})
	err := conn.Await(n.Ctx, func() bool { return false })
	if _, reset := errors.AsType[*net.OpError](err); !reset && !errors.Is(err, io.EOF) {
		t.Errorf("the link ended with %v", err)
	}
	n.While(func() { n.Dial().Ask(client.Resume(conn.Token)) })
}

func TestClientsLearnTheNodesWhosePagesMayConnect(t *testing.T) {
	realm := Start(t, worldtest.Sketch(t, "-- yard --\n."))
	early := realm.Dial()
	realm.Gateway.SetRealm(map[shard.NodeID]*proto.Node{1: {Name: "gone", Websocket: "ws://127.0.0.1:7780/ws"}},
		time.Minute)
	realm.Gateway.SetRealm(map[shard.NodeID]*proto.Node{
		3: {Name: "c"}, 2: {Name: "b", Websocket: "wss://b.example/ws"},
	}, time.Minute)
	early.Until(func() bool { return len(early.Realm.GetNodes()) == 2 })
	got := realm.Dial().Welcome.Realm
	if got.SilenceMs != 60_000 || got.Nodes[0].Name != "b" || got.Nodes[1].Name != "c" {
		t.Errorf("the welcome has %v", got)
	}
	for origin, want := range map[string]int{
		"https://b.example": 101, "http://127.0.0.1:7780": 101, "http://localhost:7780": 101,
		"http://b.example": 403, "https://b.example:444": 403, "null": 403,
	} {
		if got, _ := upgrade(t, realm, handshake("origin: "+origin+"\r\n"), 1<<20); got != want {
			t.Errorf("%s got %d, want %d", origin, got, want)
		}
	}
}

func TestAConnGivesUpASilentNode(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		if socket, err := listener.Accept(); err == nil {
			defer socket.Close()
			welcome, _ := proto.AppendFrame(nil, &proto.ServerMessage{
				Body: &proto.ServerMessage_Welcome{
					Welcome: &proto.Welcome{IdleTimeoutMs: 1e6, Realm: &proto.Realm{SilenceMs: 30}},
				},
			})
			_, _ = socket.Write(welcome)
			_, _ = io.Copy(io.Discard, socket)
		}
	}()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	conn, err := client.Dial(ctx, listener.Addr().String(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, err := conn.Read(ctx); !errors.Is(err, client.ErrSilent) {
		t.Error(err)
	}
}
