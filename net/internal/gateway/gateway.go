// Package gateway connects clients to a realm. It accepts sockets, reads frames
// on gnet event loops, over TCP or in a WebSocket, keeps each client to its phase and its limits, and pushes
// commands onto the route to its character's shard.
//
// A loop never waits. Passwords and the database are work for a pool of
// account workers, and what shards send comes through a hub's inbox. A client that
// speaks JSON has goroutines of its own, which convert its messages.
package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/tickhold/tickhold/net/internal/edge"
	"github.com/tickhold/tickhold/net/internal/jwtlogin"
	"github.com/tickhold/tickhold/net/internal/quota"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/admission"
	"github.com/tickhold/tickhold/world/content"
)

// Config is what a gateway is made from.
type Config struct {
	World *content.World
	Realm Realm
	Store Store
	Log   *zap.Logger
	// Metrics, if set, gets the gateway's collectors.
	Metrics prometheus.Registerer

	// Loops is the number of event loops.
	Loops int
	// ReadPause is how long a busy loop rests after reading, to read more at once.
	ReadPause time.Duration
	Limits    Limits
	Quotas    quota.Config
	Passwords Passwords
	// Refusals is how many sockets, beyond Limits.Connections, may be open to be refused. 0 means the default.
	Refusals int
	// Proxies is the peers, besides those on loopback, whose HTTP headers may name a client.
	Proxies []netip.Prefix
	// BotKey signs the tokens that bots log in with, and has a part in login keys.
	BotKey string
	// TestCommands lets bots teleport, and ForwardedTestCommands also those that come through a proxy.
	TestCommands, ForwardedTestCommands bool
	// Guests lets people play without registering.
	Guests bool
	// Accounts, if set, lets people change, export and delete their accounts.
	Accounts AccountService
	// JWT, if set, checks the tokens that people may log in with, and needs Accounts. LoginURL is where they get one.
	JWT      *jwtlogin.Verifier
	LoginURL string
	// Checks, if set, lets the game refuse logins and names.
	Checks *admission.Checks
	// StaffWords is those that follow '/' in the commands of an account with a role.
	StaffWords []string
	// Origins is those whose pages may connect, besides the listener's own; "*" is all.
	Origins []string

	// Node is set in a realm that may have several. All its nodes have the same RealmKey,
	// which signs resume tokens and tickets.
	Node     shard.NodeID
	RealmKey string
	// TicketClock, if set, times tickets in place of this machine's clock. All nodes must agree on it.
	TicketClock func() time.Time
}

// Limits bounds what clients can cost.
type Limits struct {
	Connections int
	// FrameIn is the size of the largest message from a client, and Unsent is
	// how much may wait for it, in bytes.
	FrameIn, Unsent int
	// Rate is the messages that a client may send a second, and Burst at once.
	Rate, Burst int
	// Queue is how many of a client's commands may wait for a tick.
	Queue int
	// Characters is how many an account may have.
	Characters int

	HelloTimeout, LoginTimeout, IdleTimeout time.Duration
}

// Realm is where sessions send logins and logouts.
type Realm interface {
	// Send must not wait.
	Send(roster.Message)
}

// sweepPause is the time between looks for clients that are out of time.
const sweepPause = 250 * time.Millisecond

// Gateway serves the clients of one listener.
type Gateway struct {
	config   Config
	started  time.Time
	world    atomic.Pointer[servedWorld]
	listener net.Listener
	loops    []*loop
	streams  *streams
	json     *jsonConverter
	turns    atomic.Uint64 // counts connections, to give them to the loops in turn
	tokens   *tokens
	accounts *accounts
	// submit starts account work, whose reply goes to deliver. It reports false if too much is waiting.
	submit    func(r request, deliver func(reply)) (ok bool)
	quotas    *quota.Tracker
	enrolling chan struct{} // a semaphore for the sockets that are on their way to a loop
	drops     drops
	peers     atomic.Pointer[peers]
	serials   atomic.Uint64 // of routes

	proxies        edge.Proxies
	unnamedWarning sync.Once
	refusals       refusals

	mu   sync.Mutex
	hubs []*hub // of the loops and the pipes

	gate sync.RWMutex // held while a connection is given to a hub
	shut bool

	count       atomic.Int64
	first       chan struct{} // signalled when count leaves 0
	connected   sync.WaitGroup
	stop        context.CancelFunc
	running     sync.WaitGroup
	stopStreams func()
}

func newGateway(config Config) *Gateway {
	g := &Gateway{config: config, started: time.Now(), tokens: newTokens(&config), first: make(chan struct{}, 1)}
	g.quotas, g.enrolling = quota.New(config.Quotas), make(chan struct{}, enrolsAtOnce)
	g.json = newJSONConverter(g.world.Load)
	g.proxies.Listed = config.Proxies
	g.refusals.most = cmp.Or(config.Refusals, defaultRefusals)
	g.refusals.handshakes = rate.NewLimiter(refusalHandshakes, refusalHandshakes)
	g.peers.Store(new(peers))
	g.serials.Store(uint64(config.Node) << 32)
	g.register(config.Metrics)
	g.SetWorld(config.World)
	g.accounts = &accounts{&g.config, g.world.Load}
	return g
}

// New returns a gateway with no listener and no goroutine, which serves only pipes and needs no Close.
// It gives each piece of account work to schedule, whose owner runs it later.
func New(config Config, schedule func(job func())) *Gateway {
	g := newGateway(config)
	g.submit = func(r request, deliver func(reply)) bool {
		ctx := context.Background()
		schedule(func() { deliver(g.accounts.publish(ctx, r, g.accounts.try(ctx, r))) })
		return true
	}
	return g
}

// Start serves the clients of a TCP listener, which it closes in [Gateway.Close].
func Start(config Config, listener net.Listener) (*Gateway, error) {
	ctx, stop := context.WithCancel(context.Background())
	g := newGateway(config)
	pool := newAccountWorkers(g.accounts)
	g.listener, g.stop, g.streams, g.submit = listener, stop, newStreams(g), pool.submit
	streaming, stopStreams := context.WithCancel(context.Background())
	g.stopStreams = stopStreams
	go g.streams.run(streaming)
	for range config.Loops {
		l, err := startLoop(g)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("cannot start an event loop: %w", err), g.Close())
		}
		g.loops = append(g.loops, l)
	}
	g.running.Go(func() { pool.run(ctx) })
	g.running.Go(func() { g.accept(ctx) })
	g.running.Go(func() { g.sweep(ctx) })
	return g, nil
}

// Connections returns how many clients are connected.
func (g *Gateway) Connections() int { return int(g.count.Load()) }

// Close says goodbye to every client, which logs its character out.
func (g *Gateway) Close() error {
	g.stop()
	err := g.listener.Close()
	g.running.Wait()
	g.gate.Lock()
	g.shut = true
	g.gate.Unlock()
	g.visitSockets(func(s *session) { s.dropFor(proto.Reason_SHUTTING_DOWN) })
	g.connected.Wait()
	g.refusals.stop()
	g.stopStreams()
	for _, l := range g.loops {
		err = errors.Join(err, l.stop())
	}
	return err
}

// visitAll has visit called with each session, on its hub's goroutine.
func (g *Gateway) visitAll(visit func(*session)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, h := range g.hubs {
		h.visitAll(visit)
	}
}

// visitSockets leaves out the pipes.
func (g *Gateway) visitSockets(visit func(*session)) {
	g.streams.hub.visitAll(visit)
	for _, l := range g.loops {
		l.hub.visitAll(visit)
	}
}

// sweep sleeps while nobody is connected, because waking a loop for nothing
// would be most of what an empty realm costs.
func (g *Gateway) sweep(ctx context.Context) {
	var due <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-g.first:
		case now := <-due:
			g.visitSockets(func(s *session) { s.checkTime(now) })
			due = nil
		}
		if due == nil && g.Connections() > 0 {
			due = time.After(sweepPause)
		}
	}
}

func (g *Gateway) opened() {
	g.connected.Add(1)
	count := g.count.Add(1)
	if count == 1 {
		signal(g.first)
	}
}

func (g *Gateway) closed(visit *quota.Visit) {
	visit.Leave(time.Now())
	g.count.Add(-1)
	g.connected.Done()
}
