package edge

import (
	"bufio"
	"net/http"
	"net/netip"
	"strings"
	"testing"
)

const (
	ownHost = "Host: 127.0.0.1:80|"
	upgrade = "Upgrade: websocket|Connection: upgrade|"
	key     = "Sec-WebSocket-Key: a|"
)

// describe returns who the client is of a request with some headers, each of which ends in a bar.
func describe(t *testing.T, p *Proxies, peer Client, headers string) string {
	t.Helper()
	head := "GET / HTTP/1.1\r\n" + strings.ReplaceAll(headers, "|", "\r\n") + "\r\n"
	r, err := http.ReadRequest(bufio.NewReader(strings.NewReader(head)))
	if err != nil {
		t.Fatal(err)
	}
	switch client := p.ClientOf(peer, r, InspectHead([]byte(head))); {
	case client.Unnamed:
		return "unnamed"
	case client.Forwarded:
		return client.String()
	}
	return "direct"
}

func peerAt(host string) Client {
	return Client{Address: netip.AddrPortFrom(netip.MustParseAddr(host), 0), ListenPort: 80}
}

func listing() *Proxies { return &Proxies{Listed: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}} }

func TestTheClientOfARequestFromLoopback(t *testing.T) {
	for _, c := range [][2]string{
		{ownHost + upgrade + key, "direct"},
		{"Host: localhost|Origin: http://localhost:5173|", "direct"},
		{key + upgrade + ownHost, "direct"},                                        // Node's ws
		{"Connection: Upgrade|" + ownHost + "Upgrade: websocket|" + key, "direct"}, // sorted by name
		{ownHost + "X-Forwarded-For: 192.0.2.9, 192.0.2.1|", "192.0.2.1"},
		{ownHost + "X-Forwarded-For: 192.0.2.9|X-Forwarded-For: 127.0.0.2|", "127.0.0.2"},
		{ownHost + "X-Forwarded-For: 192.0.2.9, ::ffff:192.0.2.1, 10.0.0.1|X-Real-IP: 10.0.0.1|", "192.0.2.1"},
		{ownHost + `Forwarded: for="192.0.2.9, proto=https;For="[2001:db8::1]:5"|`, "[2001:db8::1]:5"},
		{ownHost + "X-Real-IP: 2001:db8::1|", "2001:db8::1"},
		{ownHost + "X-Forwarded-For: 192.0.2.9, unknown|", "unnamed"},
		{ownHost + "Forwarded: for=192.0.2.9, proto=https|", "unnamed"},
		{ownHost + "X-Forwarded-For:|", "unnamed"},
		{ownHost + "X-Forwarded-For: 192.0.2.9|X-Real-IP: 192.0.2.1|", "unnamed"},
		{ownHost + "X-Forwarded-Proto: https|", "unnamed"},
		{ownHost + "Via: 1.1 a|", "unnamed"},
		{ownHost + "Origin: https://game.example|", "unnamed"},
		{"Host: game.example|", "unnamed"},
		{"Host: 127.0.0.1:81|", "unnamed"},
		{upgrade + ownHost + key, "unnamed"},
		{upgrade + ownHost + key + "X-Forwarded-For: 192.0.2.9|", "unnamed"},
		{upgrade + "X-Real-IP: 192.0.2.1|" + ownHost + key + "X-Forwarded-For: 192.0.2.9|", "192.0.2.1"},
		{upgrade + "Host: game.example|X-Real-IP: 192.0.2.1|" + key, "192.0.2.1"},
	} {
		if got := describe(t, listing(), peerAt("127.0.0.1"), c[0]); got != c[1] {
			t.Errorf("%s: got %s, want %s", c[0], got, c[1])
		}
	}
}

func TestWhoseHeadersAreTrusted(t *testing.T) {
	tunnelled := peerAt("127.0.0.2") // as a PROXY header has named it
	tunnelled.Forwarded = true
	for peer, want := range map[Client]string{
		peerAt("::1"): "192.0.2.1", peerAt("10.0.0.1"): "192.0.2.1",
		peerAt("192.0.2.7"): "direct", tunnelled: "127.0.0.2",
	} {
		if got := describe(t, listing(), peer, ownHost+"X-Forwarded-For: 192.0.2.1|"); got != want {
			t.Errorf("from %v: got %s, want %s", peer, got, want)
		}
	}
	if got := describe(t, listing(), peerAt("10.0.0.1"), ownHost); got != "unnamed" {
		t.Errorf("a listed proxy with no header is %s", got)
	}
}

func TestAHeaderThatTheProxyDoesNotWriteIsIgnored(t *testing.T) {
	prefixes := []string{"X-Forwarded-For: ", "Forwarded: for=", "X-Real-IP: "}
	for _, written := range prefixes {
		p, honest := listing(), ownHost+written+"192.0.2.1|"
		describe(t, p, peerAt("::1"), honest)
		for _, madeUp := range prefixes {
			if got := describe(t, p, peerAt("::1"), madeUp+"192.0.2.9|"+honest); got != "192.0.2.1" {
				t.Errorf("with %q written and %q made up: got %s", written, madeUp, got)
			}
		}
	}
}

func FuzzForwardingHeaders(f *testing.F) {
	f.Add(`for="[::1]:5";by=a, "`)
	f.Add("10.0.0.1,")
	f.Fuzz(func(t *testing.T, madeUp string) {
		for name, added := range map[string]string{"X-Forwarded-For": "192.0.2.1", "Forwarded": "for=192.0.2.1"} {
			got, _ := listing().namedClient(http.Header{name: {madeUp + ", " + added}})
			if got.Addr().String() != "192.0.2.1" {
				t.Errorf("%s: %q hid the proxy's own entry, and gave %v", name, madeUp, got)
			}
		}
	})
}
