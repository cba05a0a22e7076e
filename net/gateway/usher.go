package gateway

import (
	"container/list"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/tickhold/tickhold/net/internal/quota"
)

// LimitHTTP returns an [http.Server.ConnState] that holds a server's clients to the gateway's
// quotas. Beyond most connections it closes the oldest, so that slow clients cannot shut others out.
func (g *Gateway) LimitHTTP(most int) func(net.Conn, http.ConnState) {
	u := &usher{quotas: g.quotas, most: most, seats: map[net.Conn]*seat{}}
	return u.follow
}

type usher struct {
	quotas *quota.Book
	most   int

	mu    sync.Mutex
	seats map[net.Conn]*seat
	order list.List // of the connections that may be closed, the oldest first
}

type seat struct {
	visit *quota.Visit
	place *list.Element
}

func (u *usher) follow(conn net.Conn, state http.ConnState) {
	u.mu.Lock()
	defer u.mu.Unlock()
	switch s := u.seats[conn]; {
	case state == http.StateNew:
		u.seats[conn] = &seat{place: u.order.PushBack(conn)}
		go u.identify(conn) // which may wait for a PROXY header
	case s == nil:
	case state == http.StateActive && !s.visit.Work(time.Now(), quota.Request):
		u.expel(conn)
	case state == http.StateHijacked || state == http.StateClosed:
		u.forget(conn)
	}
	for u.order.Len() > u.most {
		u.expel(u.order.Front().Value.(net.Conn))
	}
}

func (u *usher) identify(conn net.Conn) {
	visit, ok := u.quotas.Arrive(time.Now(), conn.RemoteAddr().String())
	u.mu.Lock()
	defer u.mu.Unlock()
	switch s := u.seats[conn]; {
	case s == nil:
		visit.Leave(time.Now())
	case !ok:
		u.expel(conn)
	default:
		if s.visit = visit; visit.Trusted() {
			u.order.Remove(s.place)
		}
	}
}

func (u *usher) expel(conn net.Conn) {
	u.forget(conn)
	go conn.Close() // with TLS that writes, and so may wait
}

func (u *usher) forget(conn net.Conn) {
	s := u.seats[conn]
	s.visit.Leave(time.Now())
	u.order.Remove(s.place)
	delete(u.seats, conn)
}
