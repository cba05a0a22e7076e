package gateway

import (
	"bytes"
	"testing"
	"time"

	"github.com/gobwas/ws"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/worldtest"
)

// FuzzAStream covers frames, WebSockets, tokens and tickets. The answer must not depend on where the stream is cut.
func FuzzAStream(f *testing.F) {
	config := Config{
		World: worldtest.Sketch(f, "-- town --\n.."), Log: zap.NewNop(), RealmKey: "key", BotKey: "key",
		Passwords: Passwords{Queue: 1},
		Limits:    Limits{Connections: 1, FrameIn: 2048, Unsent: 1 << 20, Rate: 1, Burst: 50},
	}
	var plain []byte
	for _, m := range []*proto.ClientMessage{
		{Body: &proto.ClientMessage_Hello{Hello: &proto.Hello{Version: proto.Version}}}, client.Ping(7),
		client.Enter(1), client.BotLogin("a:1:ff"),
		client.Resume("1 2 3 false a:9:ff"), {Body: &proto.ClientMessage_Ticket{Ticket: "1 2 3 4/1 2 3 true a:9:ff"}},
		client.Login("ada", "secret"), client.Ping(8),
	} {
		plain = appendFrameOf(plain, m)
	}
	wrapped := bytes.NewBufferString("GET / HTTP/1.1\r\nHost: a\r\nOrigin: http://a\r\n" +
		"Upgrade: websocket\r\nConnection: Upgrade\r\n" +
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
	frames := []ws.Frame{
		ws.NewFrame(ws.OpBinary, false, plain[:6]), ws.NewPingFrame([]byte("hi")),
		ws.NewFrame(ws.OpContinuation, true, plain[6:]), ws.NewCloseFrame(nil),
	}
	for _, frame := range frames {
		_ = ws.WriteFrame(wrapped, ws.MaskFrameWith(frame, [4]byte{1, 2, 3, 4}))
	}
	for size := range uint8(20) {
		f.Add(plain, size)
		f.Add(wrapped.Bytes(), size)
	}
	answer := func(stream []byte, size int) []byte {
		now := time.Unix(1e9, 0)
		pipe := New(config, func(func()) {}).NewPipeHub(false).Dial(now)
		var unread []byte
		for ; len(stream) > 0 && !pipe.closed; stream = stream[min(size, len(stream)):] {
			unread = append(unread, stream[:min(size, len(stream))]...)
			unread = unread[pipe.connection.receive(now, unread):]
			pipe.connection.flush()
		}
		if pipe.connection.websocket == nil {
			return pipe.unread
		}
		_, frames, _ := bytes.Cut(pipe.unread, []byte("\r\n\r\n"))
		var joined []byte
		for source := bytes.NewReader(frames); pipe.connection.websocket.open && source.Len() > 0; {
			header, _ := ws.ReadHeader(source)
			payload := make([]byte, header.Length)
			_, _ = source.Read(payload)
			if header.OpCode == ws.OpBinary {
				joined = append(joined, payload...)
			}
		}
		return joined
	}
	f.Fuzz(func(t *testing.T, stream []byte, size uint8) {
		if whole, cut := answer(stream, len(stream)), answer(stream, int(size)+1); !bytes.Equal(whole, cut) {
			t.Errorf("whole, it is answered %q, and cut, %q", whole, cut)
		}
	})
}

func appendFrameOf(data []byte, m *proto.ClientMessage) []byte {
	data, _ = proto.AppendFrame(data, m)
	return data
}
