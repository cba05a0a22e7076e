package edge

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// addressHeaders is those in which a proxy names its client, each with how to list its hops.
var addressHeaders = [...]struct {
	name string
	hops func(values []string) []string
}{
	{"X-Forwarded-For", splitList},
	{"Forwarded", forwardedHops},
	{"X-Real-Ip", splitList},
}

func splitList(values []string) []string { return strings.Split(strings.Join(values, ","), ",") }

// forwardedHops returns the "for" of each element of RFC 7239. It splits inside quotes too, or else a
// client's unclosed quote would swallow the element that its proxy added.
func forwardedHops(values []string) []string {
	hops := splitList(values)
	for i, element := range hops {
		hops[i] = ""
		for pair := range strings.SplitSeq(element, ";") {
			key, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
			if strings.EqualFold(key, "for") {
				hops[i] = value
				break
			}
		}
	}
	return hops
}

// parseAddress reads an IP address, with or without quotes, brackets and a port.
func parseAddress(text string) (netip.AddrPort, error) {
	text = strings.Trim(text, " \t\"")
	address, err := netip.ParseAddrPort(text)
	host := address.Addr()
	if err != nil {
		host, err = netip.ParseAddr(strings.Trim(text, "[]"))
	}
	return netip.AddrPortFrom(host.Unmap().WithZone(""), address.Port()), err
}

// showsProxy reports whether a request from loopback was first sent to somewhere else than this listener.
func showsProxy(r *http.Request, listenPort uint16) bool {
	for name := range r.Header {
		if name == "Via" || name == "Forwarded" || name == "X-Real-Ip" || strings.HasPrefix(name, "X-Forwarded-") {
			return true
		}
	}
	page, err := url.Parse(r.Header.Get("Origin"))
	if err == nil && strings.HasPrefix(page.Scheme, "http") && !isLocalName(page.Hostname()) {
		return true
	}
	// nginx speaks HTTP/1.0 to a server, unless it is told otherwise.
	return !r.ProtoAtLeast(1, 1) || !isOwnHost(r.Host, listenPort)
}

func isOwnHost(header string, listenPort uint16) bool {
	host, usualPort := url.URL{Host: header}, "80"
	if listenPort == 443 {
		usualPort = "443"
	}
	return isLocalName(host.Hostname()) && cmp.Or(host.Port(), usualPort) == strconv.Itoa(int(listenPort))
}

func isLocalName(name string) bool {
	if address, err := netip.ParseAddr(name); err == nil {
		return address.IsLoopback() || address.IsUnspecified()
	}
	return strings.HasSuffix("."+strings.ToLower(name), ".localhost")
}
