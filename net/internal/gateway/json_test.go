package gateway_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gobwas/ws"
	"go.uber.org/zap"
	"google.golang.org/protobuf/encoding/protojson"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world/worldtest"
)

// jsonClient is a WebSocket with the subprotocol tickhold.json.
type jsonClient struct {
	realm  *Realm
	socket net.Conn
	source io.Reader
}

func dialJSON(realm *Realm, url string, secure *tls.Config) *jsonClient {
	realm.t.Helper()
	dialer := ws.Dialer{Protocols: []string{"other", proto.JSONSubprotocol}, TLSConfig: secure}
	socket, early, agreed, err := dialer.Dial(realm.Ctx, url)
	realm.Must(err)
	realm.t.Cleanup(func() { _ = socket.Close() })
	realm.Must(socket.SetDeadline(time.Now().Add(patience)))
	if agreed.Protocol != proto.JSONSubprotocol {
		realm.t.Fatalf("the subprotocol is %q", agreed.Protocol)
	}
	c := &jsonClient{realm, socket, socket}
	if early != nil {
		c.source = early
	}
	return c
}

func readFrame(source io.Reader) (frame ws.Frame, err error) {
	if frame.Header, err = ws.ReadHeader(source); err == nil {
		frame.Payload, err = io.ReadAll(io.LimitReader(source, frame.Header.Length))
	}
	return frame, err
}

func text(format string, args ...any) []byte {
	return masked(ws.OpText, true, fmt.Appendf(nil, format, args...))
}

const helloJSON = `{"hello": {"version": 1}}`

func (c *jsonClient) send(format string, args ...any) {
	c.realm.t.Helper()
	_, err := c.socket.Write(text(format, args...))
	c.realm.Must(err)
}

// until reads up to the first message that is wanted. Each must be a text message of its own.
func (c *jsonClient) until(wanted func(*proto.ServerMessage) bool) *proto.ServerMessage {
	c.realm.t.Helper()
	for {
		frame, err := readFrame(c.source)
		c.realm.Must(err)
		m := new(proto.ServerMessage)
		if frame.Header.OpCode != ws.OpText || protojson.Unmarshal(frame.Payload, m) != nil {
			c.realm.t.Fatalf("it read %q, with the opcode %d", frame.Payload, frame.Header.OpCode)
		}
		if wanted(m) {
			return m
		}
	}
}

func isArrival(m *proto.ServerMessage) bool { return m.GetArrival() != nil }

func (c *jsonClient) answer(seq uint32) (refusal proto.Reason) {
	c.realm.t.Helper()
	c.until(func(m *proto.ServerMessage) bool {
		return slices.ContainsFunc(m.GetView().GetAnswers(), func(a *proto.Answer) bool {
			refusal = a.Refusal
			return a.Seq == seq
		})
	})
	return refusal
}

// takeOver brings the character of a player into the world again, over JSON.
func takeOver(realm *Realm, p *Player) (c *jsonClient, token string, arrival *proto.Arrival) {
	realm.t.Helper()
	c = dialJSON(realm, "ws://"+realm.Address, nil)
	c.send(helloJSON)
	c.send(`{"botToken": %q}`, proto.SignBotToken(Key, p.Account.Name, time.Now().Add(patience)))
	c.until(func(m *proto.ServerMessage) bool { return m.GetAccount() != nil })
	c.send(`{"enter": "%d"}`, p.ID)
	realm.While(func() {
		token = c.until(func(m *proto.ServerMessage) bool { return m.GetResumeToken() != "" }).GetResumeToken()
		arrival = c.until(isArrival).GetArrival()
	})
	return c, token, arrival
}

func TestAJSONClientPlaysThroughAHandoffAndAResume(t *testing.T) {
	realm := start(t, func(c *Config) { c.Node.Roster.LinkGrace = time.Hour })
	c, token, first := takeOver(realm, realm.Join(realm.Character("ada", "town", 0, 0))[0])
	realm.While(func() {
		c.send(`{"command": {"seq": 1, "epoch": %d, "later": [{}], "ask_way": {"map": "cave"}}}`, first.Epoch)
		equal(t, "a command with an unknown field", c.answer(1), proto.Reason_NONE)
		c.send(`{"command": {"seq": 2, "epoch": "%d", "dance": {}}}`, first.Epoch)
		equal(t, "an unknown command", c.answer(2), proto.Reason_INVALID)
		c.send(`{"command": {"seq": 3, "epoch": "%d", "teleport": {"map": "cave"}}}`, first.Epoch)
		equal(t, "the map after a handoff", c.until(isArrival).GetArrival().Map, "cave")

		realm.Must(c.socket.Close())
		c = dialJSON(realm, "ws://"+realm.Address, nil)
		c.send(helloJSON)
		c.send(`{"resume": %q}`, token)
		equal(t, "the map after a resume", c.until(isArrival).GetArrival().Map, "cave")
	})
	realm.Must(c.socket.Close())
	realm.Until(func() bool { return realm.Gateway.Connections() == 0 })
}

func TestAJSONClientFollowsARedirectOverTLS(t *testing.T) {
	page := httptest.NewTLSServer(nil) // for its certificate
	page.Close()
	trust := &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AddCert(page.Certificate())
	n := startTwoNodes(t)
	front, here := n.serve(n.config, page.TLS)
	front.SetRealm(map[shard.NodeID]*proto.Node{2: {Name: "two", Websocket: "ws://" + n.Address}}, 0)
	c := dialJSON(n.Realm, "wss://"+here, trust)
	c.send(helloJSON)
	c.send(`{"resume": %q}`, n.ada.Token)
	redirect(n.roster.route(), shard.Redirect{To: 2, Stay: adaStay, Applied: 4})
	sent := c.until(func(m *proto.ServerMessage) bool { return m.GetRedirect() != nil }).GetRedirect()

	c = dialJSON(n.Realm, sent.Node.Websocket, nil)
	c.send(helloJSON)
	c.send(`{"ticket": %q}`, sent.Ticket)
	c.send(`{"command": {"seq": %d, "epoch": 1, "steer": {}}}`, sent.Applied+1)
	n.While(func() {
		equal(t, "the map", c.until(isArrival).GetArrival().Map, "yard")
		c.answer(5)
	})
}

func TestJSONHasTheLimitsOfBinaryAndSaysWhatIsWrong(t *testing.T) {
	realm := Start(t, worldtest.Sketch(t, "-- yard --\n."), func(c *Config) {
		c.Gateway.Limits.Rate, c.Gateway.Limits.Burst = 1, 20
	})
	greeting := slices.Concat(handshake("Sec-WebSocket-Protocol: tickhold.json\r\n"),
		masked(ws.OpText, false, []byte(helloJSON[:5])), masked(ws.OpPing, true, nil),
		masked(ws.OpContinuation, false, []byte(helloJSON[5:])), masked(ws.OpContinuation, true, nil))
	half, start := bytes.Repeat([]byte(" "), 2049), masked(ws.OpText, false, nil)
	for name, c := range map[string]struct {
		then   []byte
		code   ws.StatusCode
		detail string
	}{
		"binary":          {masked(ws.OpBinary, true, frames(hello(1))), 1003, "send text messages"},
		"nothing":         {text(""), 1007, "not a ClientMessage in JSON"},
		"no field":        {text("{}"), 1007, `needs one field, such as "hello"`},
		"an unknown one":  {text(`{"pign": {}}`), 1007, `unknown field "pign"`},
		"two bodies":      {text(`{"ping": {}, "leave": {}}`), 1007, "already set"},
		"two messages":    {text(`{"ping": {}}{"ping": {}}`), 1007, "line 1:13"},
		"a wrong type":    {text(`{"ping": {"stamp": 1.5}}`), 1007, "stamp"},
		"not UTF-8":       {text(`{"guest": "%s"}`, "\xff"), 1007, "UTF-8"},
		"deep":            {text(`{"x": %s`, strings.Repeat("[", 4000)), 1007, "not a ClientMessage in JSON"},
		"a misspelt enum": {text(`{"x": 1, "command": {"chat": {"channel": "party"}}}`), 1007, `no value "party"`},
		"a huge header":   {[]byte("\x81\xff\x7f\xff\xff\xff\xff\xff\xff\xffmask"), 1009, "at most 4096 bytes"},
		"large in parts": {
			slices.Concat(masked(ws.OpText, false, half), masked(ws.OpContinuation, true, half)), 1009, "at most 4096",
		},
		"many messages": {bytes.Repeat(text(`{"ping": {}}`), 25), 1008, "at most 1 messages a second"},
		"many empty parts": {
			append(start, bytes.Repeat(masked(ws.OpContinuation, false, nil), 25)...), 1008, "at most 1 messages",
		},
	} {
		for _, piece := range []int{7, 1 << 20} {
			_, reader := upgrade(t, realm, slices.Concat(greeting, c.then), piece)
			var read []*proto.ServerMessage
			var code ws.StatusCode
			for code == 0 {
				frame, err := readFrame(reader)
				realm.Must(err)
				if m := new(proto.ServerMessage); frame.Header.OpCode == ws.OpClose {
					code, _ = ws.ParseCloseFrameData(frame.Payload)
				} else if frame.Header.OpCode != ws.OpPong {
					realm.Must(protojson.Unmarshal(frame.Payload, m))
					read = append(read, m)
				}
			}
			detail := read[len(read)-1].GetGoodbye().GetDetail()
			if read[0].GetWelcome() == nil || code != c.code || !strings.Contains(detail, c.detail) {
				t.Errorf("%s, in pieces of %d: it read %v, and the code %d", name, piece, read, code)
			}
		}
	}
	headers := "Sec-WebSocket-Protocol: tickhold.json\r\nOrigin: https://elsewhere.example\r\n"
	status, _ := upgrade(t, realm, handshake(headers), 1<<20)
	equal(t, "the status for another origin", status, 403)
}

func TestAFullServerSaysSoInJSON(t *testing.T) {
	realm := start(t, func(c *Config) { c.Gateway.Limits.Connections = 1 })
	first := dialJSON(realm, "ws://"+realm.Address, nil)
	first.send(helloJSON)
	first.until(func(m *proto.ServerMessage) bool { return m.GetWelcome() != nil })
	last := dialJSON(realm, "ws://"+realm.Address, nil).until(func(*proto.ServerMessage) bool { return true })
	equal(t, "goodbye", last.GetGoodbye().GetReason(), proto.Reason_SERVER_FULL)
}

func TestAJSONClientGetsTheMapAsJSONAndIsDroppedIfItDoesNotRead(t *testing.T) {
	w := worldtest.Sketch(t, "-- town --\n"+worldtest.Field(400, 400))
	realm := Start(t, w, func(c *Config) { c.Gateway.Limits.Unsent = 64 << 10 })
	players := realm.Join(realm.Crowd(3, "c", "town", 0, 0)...)
	slow, _, arrival := takeOver(realm, players[0])
	bystander, _, _ := takeOver(realm, players[1])
	hash := base64.StdEncoding.EncodeToString(arrival.MapHash)
	request := `{"getMap": {"hash": "` + hash + `", "json": true, "chunk": %d}}`

	var joined []byte
	for number, count := uint32(0), uint32(1); number < count; number++ {
		slow.send(request, number)
		chunk := slow.until(func(m *proto.ServerMessage) bool { return m.GetMapChunk() != nil }).GetMapChunk()
		joined, count = append(joined, chunk.Data...), chunk.Chunks
	}
	var got, want proto.MapData
	realm.Must(protojson.Unmarshal(joined, &got))
	realm.Must(protobuf.Unmarshal(w.Maps[0].Data, &want))
	if !protobuf.Equal(&got, &want) || len(joined) <= proto.MaxServerFrame {
		t.Errorf("the map did not come whole, in several chunks: %.100s", joined)
	}

	binary := players[2]
	realm.Must(binary.Send(&proto.ClientMessage{
		Body: &proto.ClientMessage_GetMap{GetMap: &proto.GetMap{Hash: arrival.MapHash, Json: true}},
	}))
	var refused *proto.Refused
	binary.OnMessage = func(m *proto.ServerMessage) { refused = m.GetRefused() }
	_ = binary.Await(realm.Ctx, func() bool { return refused != nil })
	equal(t, "the answer to a binary client", refused.GetReason(), proto.Reason_INVALID)

	realm.Until(func() bool {
		_, _ = slow.socket.Write(text(request, 0)) // it fails once the server has hung up
		return realm.Logs.FilterField(zap.String("reason", "too_slow")).Len() == 1
	})
	bystander.send(`{"ping": {"stamp": "18446744073709551615"}}`)
	bystander.until(func(m *proto.ServerMessage) bool { return m.GetPong().GetStamp() == 1<<64-1 })
}
