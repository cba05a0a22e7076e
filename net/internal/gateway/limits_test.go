package gateway_test

import (
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/worldtest"
)

// goodbye reads until the server hangs up, and returns why it did.
func goodbye(t *testing.T, realm *Realm, p *Player) proto.Reason {
	t.Helper()
	return reasonOf(t, p.Await(realm.Ctx, func() bool { return false }))
}

func frames(messages ...*proto.ClientMessage) (data []byte) {
	for _, m := range messages {
		data, _ = proto.AppendFrame(data, m)
	}
	return data
}

func hello(version uint32) *proto.ClientMessage {
	return &proto.ClientMessage{Body: &proto.ClientMessage_Hello{Hello: &proto.Hello{Version: version}}}
}

// lastMessage sends bytes, and returns the server's last message before it hangs up.
func lastMessage(t *testing.T, realm *Realm, writes ...[]byte) *proto.ServerMessage {
	t.Helper()
	socket, err := new(net.Dialer).DialContext(realm.Ctx, "tcp", realm.Address)
	realm.Must(err)
	defer socket.Close()
	for _, data := range writes {
		_, err = socket.Write(data)
		realm.Must(err)
	}
	deadline, _ := realm.Ctx.Deadline()
	realm.Must(socket.SetDeadline(deadline))
	data, err := io.ReadAll(socket)
	realm.Must(err)
	last := new(proto.ServerMessage)
	for len(data) > 0 {
		body, size, err := proto.SplitFrame(data, proto.MaxServerFrame)
		realm.Must(err)
		realm.Must(protobuf.Unmarshal(body, last))
		data = data[size:]
	}
	return last
}

func TestABadClientIsDroppedWithAReasonAndNobodyElseNotices(t *testing.T) {
	realm := start(t, func(c *Config) {
		l := &c.Gateway.Limits
		l.Rate, l.Burst, l.HelloTimeout, l.LoginTimeout = 1, 50, 300*time.Millisecond, time.Second
	})
	bystander := realm.Join(realm.Character("ada", "town", 0, 0))[0]
	greeting, badToken := frames(hello(proto.Version)), frames(client.BotLogin("a guess"))
	var byteByByte [][]byte
	for _, b := range frames(hello(proto.Version + 1)) {
		byteByByte = append(byteByByte, []byte{b})
	}
	repeat := func(data []byte, n int) [][]byte {
		return [][]byte{[]byte(string(greeting) + strings.Repeat(string(data), n))}
	}
	for name, test := range map[string]struct {
		writes [][]byte
		want   proto.Reason
	}{
		"silent":            {nil, proto.Reason_SILENT},
		"half a frame":      {[][]byte{greeting[:2]}, proto.Reason_SILENT},
		"never logs in":     {[][]byte{greeting}, proto.Reason_SILENT},
		"a newer version":   {byteByByte, proto.Reason_WRONG_VERSION},
		"an empty frame":    {repeat([]byte{0}, 1), proto.Reason_GARBLED},
		"not protobuf":      {repeat([]byte{3, 0xff, 0xff, 0xff}, 1), proto.Reason_GARBLED},
		"text not in UTF-8": {repeat([]byte{3, 0x52, 1, 0xff}, 1), proto.Reason_GARBLED},
		"a huge frame":      {[][]byte{{0xff, 0xff, 0x7f}}, proto.Reason_FRAME_TOO_LARGE},
		"a flood":           {repeat(frames(client.Ping(1)), 100), proto.Reason_FLOODING},
		"guesses":           {repeat(badToken, 5), proto.Reason_TOO_MANY_ATTEMPTS},
	} {
		got := lastMessage(t, realm, test.writes...).GetGoodbye()
		if got.GetReason() != test.want || got.GetDetail() == "" {
			t.Errorf("%s: the goodbye is %v, want %v", name, got, test.want)
		}
	}
	realm.While(func() { realm.Must(bystander.Do(realm.Ctx, client.Say("still here"))) })
}

func TestAnIdleClientIsDroppedAndLoggedOut(t *testing.T) {
	realm := start(t, func(c *Config) { c.Gateway.Limits.IdleTimeout = time.Second })
	ada := realm.Join(realm.Character("ada", "town", 0, 0))[0]
	realm.Until(func() bool { return realm.Seats()[1] == 0 })
	equal(t, "goodbye", goodbye(t, realm, ada), proto.Reason_SILENT)
}

func TestACommandOutOfSequenceIsGarbled(t *testing.T) {
	realm := start(t)
	ada := realm.Join(realm.Character("ada", "town", 0, 0))[0]
	realm.Must(ada.Send(&proto.ClientMessage{Body: &proto.ClientMessage_Command{Command: &proto.Command{Seq: 2}}}))
	equal(t, "goodbye", goodbye(t, realm, ada), proto.Reason_GARBLED)
}

func TestAClientThatDoesNotReadIsDropped(t *testing.T) {
	w := worldtest.Sketch(t, "-- town --\n"+worldtest.Field(400, 400))
	realm := Start(t, w, func(c *Config) { c.Gateway.Limits.Unsent = 64 << 10 })
	players := realm.Join(realm.Crowd(2, "c", "town", 0, 0)...)
	slow, bystander := players[0], players[1]
	if len(w.Maps[0].Data) <= proto.MaxServerFrame || bystander.View.Area.Grid.Bounds().Width != 400 {
		t.Error("the map did not come whole, in several chunks")
	}
	getMap := &proto.ClientMessage{Body: &proto.ClientMessage_GetMap{GetMap: &proto.GetMap{Hash: slow.View.MapHash}}}
	realm.Until(func() bool {
		_, _ = slow.Send(getMap), slow.Write() // it fails once the server has hung up
		// The roster may free the seat before the gateway has logged the drop and closed the socket.
		return realm.Seats()[0] == 1 && realm.Gateway.Connections() < 2
	})
	equal(t, "drops for slowness", realm.Logs.FilterField(zap.String("reason", "too_slow")).Len(), 1)
	realm.While(func() { realm.Must(bystander.Do(realm.Ctx, client.Say("still here"))) })
}

func TestAFullServerSaysSo(t *testing.T) {
	realm := start(t, func(c *Config) { c.Gateway.Limits.Connections = 1 })
	realm.Dial()
	equal(t, "goodbye", lastMessage(t, realm).GetGoodbye().GetReason(), proto.Reason_SERVER_FULL)
}
