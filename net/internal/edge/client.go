package edge

import (
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync/atomic"
)

// Client is who is at the far end of a connection, or of one request.
type Client struct {
	// Address has the port 0 if a proxy gave none.
	Address netip.AddrPort
	// Forwarded says that a proxy stands between. Such a client is never local, whatever its address.
	Forwarded bool
	// Unnamed says that the proxy did not tell for whom it forwards, so Address is the proxy's own.
	Unnamed bool
	// ListenPort is the server's port that the connection came to.
	ListenPort uint16
}

func (c Client) String() string {
	if c.Address.Port() == 0 {
		return c.Address.Addr().String()
	}
	return c.Address.String()
}

// PeerOf returns the client that a connection has before any request. It waits for a PROXY header,
// if there must be one.
func PeerOf(conn net.Conn) Client {
	peer := Client{Address: addressOf(conn.RemoteAddr()), ListenPort: addressOf(conn.LocalAddr()).Port()}
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if proxied, ok := conn.(*proxiedConn); ok {
		peer.Forwarded, peer.Unnamed = true, !proxied.named
	}
	return peer
}

func addressOf(address net.Addr) netip.AddrPort {
	parsed, _ := parseAddress(address.String()) // all that are no addresses count as one
	return parsed
}

// Proxies finds the clients behind the HTTP proxies of one listener. It trusts the headers of a peer on
// loopback, or of one that is listed, and nobody else's. It is safe for concurrent use.
type Proxies struct {
	Listed []netip.Prefix
	// omitted marks each of addressHeaders that a forwarded request has come without. A client cannot take
	// out a header that its proxy writes, so the proxy does not write that one.
	omitted [len(addressHeaders)]atomic.Bool
}

// Lists reports whether an address is that of a listed proxy.
func (p *Proxies) Lists(address netip.AddrPort) bool {
	return slices.ContainsFunc(p.Listed, func(network netip.Prefix) bool { return network.Contains(address.Addr()) })
}

// Trusts reports whether the requests of a peer may name another client.
func (p *Proxies) Trusts(peer Client) bool {
	return !peer.Unnamed && p.Lists(peer.Address) || !peer.Forwarded && peer.Address.Addr().IsLoopback()
}

// ClientOf returns the client of a request that came from a peer.
func (p *Proxies) ClientOf(peer Client, r *http.Request, head Head) Client {
	if !p.Trusts(peer) {
		return peer
	}
	address, named := p.namedClient(head.withoutForged(r, peer.ListenPort))
	switch {
	case named:
		peer.Address, peer.Forwarded = address, true
	case head.byNginx || p.Lists(peer.Address) || showsProxy(r, peer.ListenPort):
		peer.Forwarded, peer.Unnamed = true, true
	}
	return peer
}

// namedClient returns the address that the headers agree on. A proxy passes on the kinds of header that it
// does not write, so where they differ a client has made one up, and no kind can simply come first.
func (p *Proxies) namedClient(header http.Header) (_ netip.AddrPort, named bool) {
	var all, written []netip.AddrPort
	var absent []int
	for i, kind := range addressHeaders {
		values := header.Values(kind.name)
		if len(values) == 0 {
			absent = append(absent, i)
			continue
		}
		address := p.lastHop(kind.hops(values))
		all = append(all, address)
		if !p.omitted[i].Load() {
			written = append(written, address)
		}
	}
	if len(all) == 0 {
		return netip.AddrPort{}, false
	}
	for _, i := range absent {
		p.omitted[i].Store(true)
	}
	if address, agreed := p.agreed(all); agreed {
		return address, true
	}
	return p.agreed(written)
}

// lastHop returns the last address that is not a listed proxy's. Each proxy adds its own peer at the end,
// so all before that one is the client's own text. The result is not valid if that hop is no address.
func (p *Proxies) lastHop(hops []string) (address netip.AddrPort) {
	for _, hop := range slices.Backward(hops) {
		address, _ = parseAddress(hop)
		if !p.Lists(address) {
			break
		}
	}
	return address
}

// agreed returns the one host that all addresses have. It passes over those of listed proxies, if there are
// others, as a header with room for one hop names the outer of two proxies.
func (p *Proxies) agreed(addresses []netip.AddrPort) (_ netip.AddrPort, ok bool) {
	if clients := slices.DeleteFunc(slices.Clone(addresses), p.Lists); len(clients) > 0 {
		addresses = clients
	}
	if len(addresses) == 0 {
		return netip.AddrPort{}, false
	}
	first := addresses[0]
	differs := func(other netip.AddrPort) bool { return other.Addr() != first.Addr() }
	return first, first.IsValid() && !slices.ContainsFunc(addresses, differs)
}
