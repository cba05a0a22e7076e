package gateway

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gobwas/ws"

	"github.com/tickhold/tickhold/proto"
)

// keptMessage is the most memory that a websocket keeps between reads.
const keptMessage = 1 << 10

// maxHandshake is the size of the largest HTTP request that opens a WebSocket.
const maxHandshake = 16 << 10

// websocket unwraps the stream of a connection that began with an HTTP request. The stream is what TCP would
// carry, so where one of its messages ends means nothing, unless the client speaks JSON.
type websocket struct {
	open       bool // the handshake is done
	fragmented bool // a message is under way
	left, read int  // bytes of the data frame that is under way
	mask       [4]byte
	stream     []byte // unwrapped, and not yet a whole frame of ours
	// textReady says that stream is a whole message of JSON. No more is read until it has been converted.
	textReady bool
	// needsStream says that the handshake may ask for JSON, and so must not be answered on a loop.
	needsStream bool
	// code, if set, is that of the close frame, in place of the one that the reason has.
	code ws.StatusCode
}

type readWriter struct {
	io.Reader
	io.Writer
}

// startsHTTP reports whether a connection's first byte is that of a GET. No Hello is as long as it would say.
func startsHTTP(first byte) bool { return first == 'G' }

// receive handles what it can of data, and returns how much that was.
func (c *connection) receive(now time.Time, data []byte) (used int) {
	if !c.heard && len(data) > 0 {
		c.heard = true
		if startsHTTP(data[0]) {
			c.websocket = new(websocket)
		}
		withinQuota := c.websocket != nil || !c.provisional || c.identifyClient(now, c.client)
		if !withinQuota {
			c.session.dropFor(proto.Reason_TOO_MANY_CONNECTIONS)
		}
	}
	if c.websocket == nil {
		return c.session.receive(now, data)
	}
	for c.session.phase != over {
		n := c.unwrap(now, data[used:])
		used += n
		if n == 0 || c.websocket.textReady {
			return used
		}
	}
	return len(data)
}

// unwrap handles the handshake, a header, a control frame or some data.
func (c *connection) unwrap(now time.Time, data []byte) (used int) {
	w, s := c.websocket, &c.session
	if !w.open {
		return c.handshake(now, data)
	}
	if w.left > 0 {
		part := data[:min(len(data), w.left)]
		ws.Cipher(part, w.mask, w.read)
		w.left, w.read, w.stream = w.left-len(part), w.read+len(part), append(w.stream, part...)
		if s.speaksJSON {
			c.checkTextEnd(now)
			return len(part)
		}
		rest := w.stream[s.receive(now, w.stream):]
		w.stream = append(recycled(w.stream, keptMessage), rest...)
		return len(part)
	}
	source := bytes.NewReader(data)
	header, err := ws.ReadHeader(source)
	used = len(data) - source.Len()
	state := ws.StateServerSide
	if w.fragmented {
		state = state.Set(ws.StateFragmented)
	}
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return 0
	case err != nil || ws.CheckHeader(header, state) != nil:
		w.code = ws.StatusProtocolError
		s.drop(proto.Reason_GARBLED, "that is not a valid WebSocket frame")
	case s.speaksJSON && !header.OpCode.IsControl():
		c.startTextFrame(now, header)
	case header.OpCode == ws.OpText:
		w.code = ws.StatusUnsupportedData
		s.drop(proto.Reason_GARBLED,
			"send binary WebSocket messages, or ask for the subprotocol "+proto.JSONSubprotocol+" to send text")
	case !header.OpCode.IsControl():
		w.fragmented, w.left, w.read, w.mask = !header.Fin, int(header.Length), 0, header.Mask
		if header.Length == 0 {
			s.countMessage(now)
		}
	case source.Len() < int(header.Length):
		return 0
	default:
		payload := data[used : used+int(header.Length)]
		ws.Cipher(payload, header.Mask, 0)
		c.control(now, header.OpCode, payload)
		used += len(payload)
	}
	return used
}

func (c *connection) control(now time.Time, op ws.OpCode, payload []byte) {
	s := &c.session
	if op == ws.OpClose {
		c.websocket.code = answerToClose(payload)
		s.hangUp() // as a lost link, because a page that reloads closes its socket
		return
	}
	s.countMessage(now)
	if s.phase != over && op == ws.OpPing {
		c.writeFrame(ws.OpPong, payload)
	}
}

// handshake upgrades from exactly the bytes of the request, once they are all there.
func (c *connection) handshake(now time.Time, data []byte) (used int) {
	end := bytes.Index(data[:min(len(data), maxHandshake)], []byte("\r\n\r\n"))
	if end < 0 {
		if len(data) >= maxHandshake {
			c.session.drop(proto.Reason_FRAME_TOO_LARGE, "")
		}
		return 0
	}
	mayBeJSON := mentionsJSON(data[:end])
	if _, onLoop := c.transport.(socket); onLoop && mayBeJSON {
		c.websocket.needsStream = true
		return 0
	}
	withinQuota := !c.provisional || c.identifyClient(now, c.hub.gateway.clientOfHandshake(c.client, data[:end+4]))
	var (
		host, forwardedHost, origin string
		answer                      bytes.Buffer
	)
	cause, upgrader := proto.Reason_GARBLED, ws.Upgrader{}
	out, onStream := c.transport.(*stream)
	if onStream && mayBeJSON {
		upgrader.Protocol = isJSONSubprotocol
	}
	upgrader.OnHost = func(value []byte) error {
		host = string(value)
		return nil
	}
	upgrader.OnHeader = func(key, value []byte) error {
		if strings.EqualFold(string(key), "Origin") {
			origin = string(value)
		} else if strings.EqualFold(string(key), "X-Forwarded-Host") && c.client.Forwarded {
			forwardedHost = string(value) // no page can set it
		}
		return nil
	}
	upgrader.OnBeforeUpgrade = func() (ws.HandshakeHeader, error) {
		config := c.session.config
		if config.allowsOrigin(origin, host) || config.allowsOrigin(origin, forwardedHost) ||
			slices.Contains(c.hub.gateway.peers.Load().origins, originOf(origin)) {
			return nil, nil
		}
		cause = proto.Reason_FORBIDDEN
		return nil, ws.RejectConnectionError(ws.RejectionStatus(http.StatusForbidden),
			ws.RejectionReason("pages of that origin may not connect; see server.origins"))
	}
	agreed, err := upgrader.Upgrade(readWriter{bytes.NewReader(data[:end+4]), &answer})
	c.writeRaw(answer.Bytes())
	if err != nil {
		c.session.drop(cause, "")
	}
	c.websocket.open = err == nil
	if err == nil && agreed.Protocol == proto.JSONSubprotocol {
		c.session.speaksJSON = true
		out.convertWith(c.hub.gateway.json)
	}
	if !withinQuota {
		c.session.dropFor(proto.Reason_TOO_MANY_CONNECTIONS)
	}
	return end + 4
}

// allowsOrigin reports whether a page may connect to a host. A program sends no origin.
func (c *Config) allowsOrigin(origin, host string) bool {
	page, err := url.Parse(origin)
	return origin == "" || err == nil && page.Host != "" && strings.EqualFold(page.Host, host) ||
		slices.ContainsFunc(c.Origins, func(allowed string) bool {
			return allowed == "*" || strings.EqualFold(strings.TrimSuffix(allowed, "/"), origin)
		})
}

func (c *connection) writeFrame(op ws.OpCode, payload []byte) {
	if !c.websocket.open {
		return
	}
	frame := &c.hub.scratch
	frame.Reset()
	_ = ws.WriteFrame(frame, ws.NewFrame(op, true, payload)) // writing to memory cannot fail
	c.writeRaw(frame.Bytes())
}

// sendCloseFrame sends the frame that ends a WebSocket, whose text is the reason's name.
func (c *connection) sendCloseFrame() {
	code := cmp.Or(c.websocket.code, closeCode(c.session.cause))
	c.writeFrame(ws.OpClose, ws.NewCloseFrameBody(code, c.session.cause.Label()))
}

// statusTryAgainLater is in IANA's list of close codes, which is longer than that of package ws.
const statusTryAgainLater ws.StatusCode = 1013

func closeCode(reason proto.Reason) ws.StatusCode {
	switch reason {
	case proto.Reason_NONE, proto.Reason_TAKEN_OVER:
		return ws.StatusNormalClosure
	case proto.Reason_SHUTTING_DOWN:
		return ws.StatusGoingAway
	case proto.Reason_GARBLED:
		return ws.StatusInvalidFramePayloadData
	case proto.Reason_FRAME_TOO_LARGE:
		return ws.StatusMessageTooBig
	case proto.Reason_SERVER_ERROR:
		return ws.StatusInternalServerError
	case proto.Reason_SERVER_FULL, proto.Reason_TOO_MANY_CONNECTIONS, proto.Reason_MAP_CLOSED:
		return statusTryAgainLater
	}
	return ws.StatusPolicyViolation
}

// answerToClose returns the code of a client's close frame, or the one that says what is wrong with that frame.
func answerToClose(payload []byte) ws.StatusCode {
	code, text := ws.ParseCloseFrameData(payload)
	registered := code >= 1000 && code <= 1003 || code >= 1007 && code <= 1014
	switch {
	case len(payload) == 0:
		return ws.StatusNormalClosure
	case !registered && !code.IsApplicationSpec() && !code.IsPrivateSpec():
		return ws.StatusProtocolError
	case !utf8.ValidString(text):
		return ws.StatusInvalidFramePayloadData
	}
	return code
}
