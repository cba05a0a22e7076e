package gateway

import (
	"bufio"
	"bytes"
	"net/http"
	"strconv"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/internal/edge"
	"github.com/tickhold/tickhold/net/internal/quota"
	"github.com/tickhold/tickhold/proto"
)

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
