package gateway

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"runtime"
	"strconv"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/internal/edge"
	"github.com/tickhold/tickhold/net/internal/quota"
	"github.com/tickhold/tickhold/proto"
)

const (
	// acceptPause is the wait after a failure, such as having no descriptor.
	acceptPause = 100 * time.Millisecond
	// enrolsAtOnce bounds the sockets that wait for a loop, as each has a second descriptor meanwhile.
	enrolsAtOnce = 32
)

// arrival is what is known of a client before its session starts.
type arrival struct {
	client edge.Client
	// provisional says that the client may be a proxy, which will name the real one in its handshake.
	provisional bool
	visit       *quota.Visit
	read        []byte
	opened      bool // a hub has it, and stops counting it when it closes
}

// accept is ours and not gnet's, whose engine stops and drops every player when
// it runs out of descriptors.
func (g *Gateway) accept(ctx context.Context) {
	for {
		socket, err := g.listener.Accept()
		switch {
		case ctx.Err() != nil:
			if err == nil {
				_ = socket.Close()
			}
			return
		case err != nil:
			g.config.Log.Warn("cannot accept a connection", zap.Error(err))
			time.Sleep(acceptPause)
		default:
			refusal := g.admit()
			if refusal != proto.Reason_NONE {
				g.refusals.start(socket, nil, refusal)
			} else {
				// A loop takes in sockets once a round, so waiting here for each would admit only one in that time.
				go g.receive(ctx, socket)
			}
		}
	}
}

// receive waits for a PROXY header, if there must be one.
func (g *Gateway) receive(ctx context.Context, socket net.Conn) {
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	peer := edge.PeerOf(socket)
	a := &arrival{client: peer, provisional: g.proxies.Trusts(peer)}
	if a.provisional && g.proxies.Lists(peer.Address) {
		g.adopt(socket, a) // a listed proxy has many clients, and may open a connection for each at once
	} else {
		g.adoptWithinQuota(socket, a)
	}
}

// admit counts a new connection, which the caller must then adopt, or returns why it is refused.
func (g *Gateway) admit() (refusal proto.Reason) {
	g.gate.RLock()
	defer g.gate.RUnlock()
	switch {
	case g.shut:
		return proto.Reason_SHUTTING_DOWN
	case g.Connections() >= g.config.Limits.Connections:
		g.drops.add(proto.Reason_SERVER_FULL)
		g.config.Log.Warn("refused a connection, because the server is full", zap.Int("connections", g.Connections()))
		return proto.Reason_SERVER_FULL
	}
	g.opened()
	return proto.Reason_NONE
}

// ServeHTTP takes over a request for a WebSocket, so that a page can connect to its own origin.
// Its server must have been through [Gateway.LimitHTTP].
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	socket, read, ok := hijack(w, r)
	if !ok {
		return
	}
	refusal := g.admit()
	if refusal != proto.Reason_NONE {
		g.refusals.start(socket, read, refusal)
		return
	}
	client := r.Context().Value(clientKey{}).(edge.Client)
	g.warnIfUnnamed(client)
	g.adoptWithinQuota(socket, &arrival{client: client, read: read})
}

// hijack takes a request's socket from its server, and returns it with the bytes that a client of the game
// listener would have sent so far. If it cannot, it answers the request.
func hijack(w http.ResponseWriter, r *http.Request) (_ net.Conn, read []byte, ok bool) {
	socket, rest, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, "connect with a WebSocket over HTTP/1.1", http.StatusBadRequest)
		return nil, nil, false
	}
	head := bytes.NewBufferString("GET / HTTP/1.1\r\nHost: " + r.Host + "\r\n")
	_ = r.Header.WriteSubset(head, map[string]bool{"Cookie": true})
	early, _ := rest.Peek(rest.Reader.Buffered())
	_ = socket.SetDeadline(time.Time{})
	return socket, append(append(head.Bytes(), "\r\n"...), early...), true
}

// adoptWithinQuota adopts a socket, unless its client has had too many.
func (g *Gateway) adoptWithinQuota(socket net.Conn, a *arrival) {
	visit, ok := g.arrive(time.Now(), a.client, quota.Connection)
	if !ok {
		g.countRefusal(a.client)
		g.refusals.start(socket, a.read, proto.Reason_TOO_MANY_CONNECTIONS)
		g.closed(nil)
		return
	}
	a.visit = visit
	g.adopt(socket, a)
}

// adopt gives a socket to a hub.
func (g *Gateway) adopt(socket net.Conn, a *arrival) {
	socket, err := edge.Unwrap(socket)
	g.gate.RLock()
	defer g.gate.RUnlock()
	switch _, secure := socket.(*tls.Conn); {
	case err != nil || g.shut:
		_ = edge.Socket(socket).Close()
	case secure || mentionsJSON(a.read) || runtime.GOOS == "windows": // On Windows, a write would block gnet's loop.
		g.streams.adopt(socket, a)
	default:
		g.enrolling <- struct{}{}
		err = g.loops[g.turns.Add(1)%uint64(len(g.loops))].enroll(socket, a)
		<-g.enrolling
	}
	if !a.opened {
		g.closed(a.visit)
	}
	if err != nil {
		g.config.Log.Warn("cannot accept a connection", zap.Error(err))
	}
}

// arrive starts a client's visit, which costs so many units of work, unless its address has had too many.
func (g *Gateway) arrive(now time.Time, client edge.Client, cost int) (_ *quota.Visit, ok bool) {
	from := quota.Source{Host: client.Address.Addr()}
	switch {
	case client.Unnamed: // apart for each listener, so that players cannot use up the quota of the admin API
		from.Group = "unnamed at " + strconv.Itoa(int(client.ListenPort))
	case client.Forwarded && from.Host.IsLoopback():
		from.Group = "forwarded"
	}
	return g.quotas.Arrive(now, from, cost)
}

// warnIfUnnamed tells the operator, once, of a player whose proxy did not name it.
func (g *Gateway) warnIfUnnamed(client edge.Client) {
	if client.Unnamed {
		g.unnamedWarning.Do(func() {
			g.config.Log.Warn("a proxy did not name its client, and all such clients share one address's quotas; "+
				"have it set X-Forwarded-For, or send a PROXY header", zap.Stringer("proxy", client.Address.Addr()))
		})
	}
}

func (g *Gateway) countRefusal(client edge.Client) {
	g.drops.add(proto.Reason_TOO_MANY_CONNECTIONS)
	g.config.Log.Info("refused a connection, because its address has had too many", zap.Stringer("address", client))
}

// clientOfHandshake returns for whom a peer that may be a proxy has sent the head of a request.
func (g *Gateway) clientOfHandshake(peer edge.Client, head []byte) edge.Client {
	r, err := http.ReadRequest(bufio.NewReader(bytes.NewReader(head)))
	if err != nil { // the upgrade is less strict, so a bad header must not hide the proxy's
		peer.Forwarded, peer.Unnamed = true, true
		return peer
	}
	return g.proxies.ClientOf(peer, r, edge.InspectHead(head))
}

// identifyClient counts a connection whose peer may be a proxy against the client that its first bytes have
// shown. If that client has too many, the caller must drop it.
func (c *connection) identifyClient(now time.Time, client edge.Client) (ok bool) {
	s := &c.session
	c.provisional = false
	if client == c.client && s.visit != nil {
		return true
	}
	s.visit.Withdraw(now)
	c.client, s.forwarded = client, client.Forwarded
	c.hub.gateway.warnIfUnnamed(client)
	s.visit, ok = c.hub.gateway.arrive(now, client, quota.Connection)
	return ok
}
