package gateway

import (
	"container/list"
	"context"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tickhold/tickhold/net/internal/edge"
	"github.com/tickhold/tickhold/net/internal/quota"
	"github.com/tickhold/tickhold/proto"
)

// httpSendBuffer is small enough that a slow reader is seen to make progress, and large enough for a fast one.
const httpSendBuffer = 128 << 10

// LimitHTTP holds a server's clients to the gateway's quotas, and returns the listener that it must serve.
// Beyond most connections it closes the oldest, so that slow clients cannot shut others out.
// The server's handler gets the address of a proxy's client as that of the request.
func (g *Gateway) LimitHTTP(server *http.Server, listener net.Listener, most int) net.Listener {
	l := &httpLimit{
		gateway: g, proxies: edge.Proxies{Listed: g.config.Proxies}, next: server.Handler, most: most,
		open: map[net.Conn]*httpConnection{},
	}
	server.Handler, server.ConnState = l, l.follow
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		edge.SetSendBuffer(conn, httpSendBuffer)
		return context.WithValue(ctx, connKey{}, conn)
	}
	return edge.WatchRequests(listener)
}

// The keys of a request's context, for its net.Conn and its edge.Client.
type (
	connKey   struct{}
	clientKey struct{}
)

type httpLimit struct {
	gateway *Gateway
	proxies edge.Proxies
	next    http.Handler
	most    int

	mu    sync.Mutex
	open  map[net.Conn]*httpConnection
	order list.List // of the connections that may be closed, the oldest first
}

type httpConnection struct {
	visit *quota.Visit
	place *list.Element // nil for a trusted client
	// shared says that it is a proxy's, and may carry the requests of many clients. Then each request is a visit.
	shared bool
}

func (l *httpLimit) follow(conn net.Conn, state http.ConnState) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case state == http.StateNew:
		l.open[conn] = &httpConnection{place: l.order.PushBack(conn)}
		go l.identify(conn) // which may wait for a PROXY header
	case l.open[conn] != nil && (state == http.StateHijacked || state == http.StateClosed):
		l.forget(conn)
	}
	l.makeRoom()
}

func (l *httpLimit) makeRoom() {
	for l.order.Len() > l.most {
		l.close(l.order.Front().Value.(net.Conn))
	}
}

// identify counts a connection against its peer, unless its first request has done so.
func (l *httpLimit) identify(conn net.Conn) {
	peer := edge.PeerOf(conn)
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.proxies.Lists(peer.Address) {
		l.countPeer(conn, peer)
	}
}

func (l *httpLimit) countPeer(conn net.Conn, peer edge.Client) {
	c := l.open[conn]
	if c == nil || c.shared || c.visit != nil {
		return
	}
	visit, ok := l.gateway.arrive(time.Now(), peer, quota.Connection)
	if !ok {
		l.close(conn)
		return
	}
	c.visit = visit
	if visit.Trusted() {
		l.order.Remove(c.place)
		c.place = nil
	}
}

func (l *httpLimit) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn := r.Context().Value(connKey{}).(net.Conn)
	peer := edge.PeerOf(conn)
	client := l.proxies.ClientOf(peer, r, edge.HeadOf(conn))
	r = r.WithContext(context.WithValue(r.Context(), clientKey{}, client))
	r.RemoteAddr = client.String()
	allowed := l.beginRequest(conn, peer, client)
	defer l.endRequest(conn)
	switch {
	case allowed:
		l.next.ServeHTTP(w, r)
	case strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		l.gateway.countRefusal(client)
		if socket, read, ok := hijack(w, r); ok {
			l.gateway.refusals.start(socket, read, proto.Reason_TOO_MANY_CONNECTIONS)
		}
	default:
		w.Header().Set("Connection", "close")
		w.Header().Set("Retry-After", "1")
		http.Error(w, "too many requests have come from your address", http.StatusTooManyRequests)
	}
}

// beginRequest counts a request against its client, and reports whether the quotas allow it.
func (l *httpLimit) beginRequest(conn net.Conn, peer, client edge.Client) (allowed bool) {
	now := time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	if client == peer {
		l.countPeer(conn, peer)
	}
	c := l.open[conn]
	switch {
	case c == nil:
		return false
	case client == peer && !c.shared:
		return c.visit.Work(now, quota.Request)
	}
	c.visit.Withdraw(now)
	c.shared = true
	c.visit, allowed = l.gateway.arrive(now, client, quota.Request)
	if c.place == nil {
		c.place = l.order.PushBack(conn)
		l.makeRoom()
	}
	return allowed
}

func (l *httpLimit) endRequest(conn net.Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c := l.open[conn]; c != nil && c.shared {
		c.visit.Leave(time.Now())
		c.visit = nil
	}
}

func (l *httpLimit) close(conn net.Conn) {
	l.forget(conn)
	go edge.Socket(conn).Close() // it waits for the goroutine that reads
}

func (l *httpLimit) forget(conn net.Conn) {
	c := l.open[conn]
	c.visit.Leave(time.Now())
	if c.place != nil {
		l.order.Remove(c.place)
	}
	delete(l.open, conn)
}
