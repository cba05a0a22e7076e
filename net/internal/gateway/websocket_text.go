package gateway

import (
	"bytes"
	"time"

	"github.com/gobwas/ws"

	"github.com/tickhold/tickhold/proto"
)

// mentionsJSON reports whether the head of a request may ask for JSON. Only the upgrade tells for sure.
func mentionsJSON(head []byte) bool { return bytes.Contains(head, []byte(proto.JSONSubprotocol)) }

func isJSONSubprotocol(name []byte) bool { return string(name) == proto.JSONSubprotocol }

// startTextFrame handles the header of a data frame from a client that speaks JSON. A message that is too large is
// refused from its header, so it is never buffered.
func (c *connection) startTextFrame(now time.Time, header ws.Header) {
	w, s := c.websocket, &c.session
	switch {
	case header.OpCode == ws.OpBinary:
		w.code = ws.StatusUnsupportedData
		s.drop(proto.Reason_GARBLED, "with the subprotocol "+proto.JSONSubprotocol+", send text messages, not binary")
	case header.Length > int64(s.config.Limits.FrameIn-len(w.stream)):
		s.dropAsTooLarge()
	case header.Length == 0 && !header.Fin:
		w.fragmented = true
		s.countMessage(now)
	default:
		w.fragmented, w.left, w.read, w.mask = !header.Fin, int(header.Length), 0, header.Mask
		c.checkTextEnd(now)
	}
}

// checkTextEnd counts a message of JSON once it is whole, and before its conversion, so no flood is converted.
func (c *connection) checkTextEnd(now time.Time) {
	if w := c.websocket; w.left == 0 && !w.fragmented {
		c.session.countMessage(now)
		w.textReady = c.session.phase != over
	}
}

// takeText returns the message of JSON that waits to be converted, if one does.
func (c *connection) takeText() (text []byte, ok bool) {
	w := c.websocket
	if w == nil || !w.textReady {
		return nil, false
	}
	text, w.stream, w.textReady = w.stream, nil, false
	return text, true
}

// receiveConverted handles what a message of JSON has been converted to, or the reason that it could not be.
func (s *session) receiveConverted(now time.Time, body []byte, err error) {
	if err != nil {
		s.drop(proto.Reason_GARBLED, "that text is not a ClientMessage in JSON: "+err.Error())
	} else if s.phase != over {
		s.decode(now, body)
	}
}
