package gateway_test

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gobwas/ws"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/worldtest"
)

func handshake(headers string) []byte {
	return []byte("GET / HTTP/1.1\r\nHost: game.example:80\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
		"Sec-WebSocket-Version: 13\r\n" +
		"Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\n" + headers + "\r\n")
}

func masked(op ws.OpCode, fin bool, payload []byte) []byte {
	return ws.MustCompileFrame(ws.MaskFrame(ws.NewFrame(op, fin, payload)))
}

// upgrade sends bytes in pieces of a size, and returns the status and what follows it.
func upgrade(t *testing.T, realm *Realm, data []byte, piece int) (int, *bufio.Reader) {
	socket, err := net.Dial("tcp", realm.Address)
	realm.Must(err)
	t.Cleanup(func() { _ = socket.Close() })
	realm.Must(socket.SetDeadline(time.Now().Add(time.Minute)))
	for ; len(data) > 0; data = data[min(piece, len(data)):] {
		_, _ = socket.Write(data[:min(piece, len(data))])
	}
	reader := bufio.NewReader(socket)
	response, err := http.ReadResponse(reader, nil)
	if err != nil {
		return 0, reader
	}
	_ = response.Body.Close()
	return response.StatusCode, reader
}

func TestWhichOriginsMayConnect(t *testing.T) {
	realm := Start(t, worldtest.Sketch(t, "-- yard --\n."), func(c *Config) {
		c.Gateway.Origins = []string{"https://friend.example/"}
	})
	for origin, want := range map[string]int{
		"http://game.example:80": 101, "https://FRIEND.example": 101, "http://friend.example": 403,
		"http://game.example:81": 403, "https://friend.example.org": 403, "null": 403,
	} {
		if got, _ := upgrade(t, realm, handshake("origin: "+origin+"\r\n"), 1<<20); got != want {
			t.Errorf("%s got %d, want %d", origin, got, want)
		}
	}
}

func TestAWebSocketHasTheLimitsOfTCP(t *testing.T) {
	realm := Start(t, worldtest.Sketch(t, "-- yard --\n."), func(c *Config) {
		c.Gateway.Limits.Rate, c.Gateway.Limits.Burst = 1, 20
	})
	hello := client.NewSession(nil, 0).Flush(time.Now())
	greeting := bytes.Join([][]byte{
		handshake(""), masked(ws.OpBinary, false, hello[:2]), masked(ws.OpPing, true, nil),
		masked(ws.OpContinuation, true, hello[2:]),
	}, nil)
	for name, c := range map[string]struct {
		then []byte
		want proto.Reason
		code ws.StatusCode
	}{
		"a close":              {masked(ws.OpClose, true, nil), proto.Reason_NONE, 1000},
		"a close with a code":  {masked(ws.OpClose, true, ws.NewCloseFrameBody(4000, "")), proto.Reason_NONE, 4000},
		"half a code":          {masked(ws.OpClose, true, []byte{3}), proto.Reason_NONE, 1002},
		"a reserved code":      {masked(ws.OpClose, true, ws.NewCloseFrameBody(1005, "")), proto.Reason_NONE, 1002},
		"a close not in UTF-8": {masked(ws.OpClose, true, ws.NewCloseFrameBody(1000, "\xff")), proto.Reason_NONE, 1007},
		"text":                 {masked(ws.OpText, true, []byte("hi")), proto.Reason_GARBLED, 1003},
		"no mask":              {ws.MustCompileFrame(ws.NewBinaryFrame(hello)), proto.Reason_GARBLED, 1002},
		"a stray fragment":     {masked(ws.OpContinuation, true, hello), proto.Reason_GARBLED, 1002},
		"not protobuf":         {masked(ws.OpBinary, true, []byte{1, 0xff}), proto.Reason_GARBLED, 1007},
		"a large frame":        {masked(ws.OpBinary, true, []byte{0xff, 0x7f}), proto.Reason_FRAME_TOO_LARGE, 1009},
		"many pings":           {bytes.Repeat(masked(ws.OpPing, true, nil), 25), proto.Reason_FLOODING, 1008},
		"many empty":           {bytes.Repeat(masked(ws.OpBinary, true, nil), 25), proto.Reason_FLOODING, 1008},
	} {
		for _, piece := range []int{1, 1 << 20} {
			status, reader := upgrade(t, realm, append(greeting[:len(greeting):len(greeting)], c.then...), piece)
			session, closing, code := client.NewSession(nil, 0), "", ws.StatusCode(0)
			for closing == "" {
				header, err := ws.ReadHeader(reader)
				realm.Must(err)
				payload, err := io.ReadAll(io.LimitReader(reader, header.Length))
				realm.Must(err)
				switch header.OpCode {
				case ws.OpClose:
					code, closing = ws.ParseCloseFrameData(payload)
				case ws.OpBinary:
					_ = session.Consume(time.Now(), payload, func(*proto.ServerMessage) error { return nil })
				}
			}
			if status != http.StatusSwitchingProtocols || session.Welcome == nil ||
				closing != c.want.Label() || code != c.code {
				t.Errorf("%s, in pieces of %d: status %d, welcome %v, closed with %d %q",
					name, piece, status, session.Welcome, code, closing)
			}
		}
	}
	status, reader := upgrade(t, realm, handshake("Cookie: "+strings.Repeat("x", 20<<10)+"\r\n"), 1<<20)
	if rest, _ := io.ReadAll(reader); status != 0 || len(rest) > 0 {
		t.Errorf("an endless request got %d", status)
	}
}

func TestAGuestNeedsItsKeyAndTheSetting(t *testing.T) {
	w := worldtest.Sketch(t, "-- yard --\n.")
	realm := Start(t, w, func(c *Config) { c.Gateway.Guests = true })
	first, again := realm.Dial(), realm.Dial()
	first.Ask(client.Guest(""))
	name, secret, _ := strings.Cut(first.Account.GuestKey, ":")
	again.Ask(client.Guest(first.Account.GuestKey))
	if len(again.Account.Characters) != 1 || again.Account.Characters[0].Name != name {
		t.Errorf("%s came back as %v", name, again.Account)
	}
	wrongLogins := []*proto.ClientMessage{
		client.Guest(name + ":"), client.Guest("nobody:" + secret), client.Login(name, secret), client.Login(name, ""),
	}
	for _, wrong := range wrongLogins {
		err := realm.Dial().Request(realm.Ctx, wrong)
		if err == nil || !strings.HasPrefix(err.Error(), "bad_credentials") {
			t.Errorf("{%v} got %v", wrong, err)
		}
	}
	closed := Start(t, w).Dial()
	if err := closed.Request(realm.Ctx, client.Guest("")); err == nil || closed.Welcome.Guests {
		t.Errorf("with no guests: %v, %v", err, closed.Welcome)
	}
}
