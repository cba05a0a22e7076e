package gateway

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"time"

	"github.com/gobwas/ws"
	"google.golang.org/protobuf/encoding/protojson"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
)

// textBatch is how many bytes of JSON are gathered before a write. It bounds what is held for a client that does not
// read, beyond the binary frames that the limit on unsent output counts.
const textBatch = 16 << 10

// yieldAfter is how long conversions run before they yield. A turn passes straight from one goroutine to the next, so
// on a single core they would otherwise hold up a tick. To yield after each would starve them on a busy server.
const yieldAfter = 500 * time.Microsecond

// jsonConverter converts the messages of clients that speak JSON, so that sessions and shards know only binary.
//
// Each connection's own goroutines call it. They take turns, one message each and in the order that they asked, so
// no client can starve another. There is one turn at a time for every two cores, which leaves the rest to ticks and
// loops however many clients there are.
type jsonConverter struct {
	// turns has those that are free. Each says when a holder of it last yielded.
	turns chan time.Time
	world func() *servedWorld
}

func newJSONConverter(world func() *servedWorld) *jsonConverter {
	j := &jsonConverter{turns: make(chan time.Time, max(runtime.GOMAXPROCS(0)/2, 1)), world: world}
	for range cap(j.turns) {
		j.turns <- time.Time{}
	}
	return j
}

func (j *jsonConverter) inTurn(convert func()) {
	yielded := <-j.turns
	convert()
	if time.Since(yielded) > yieldAfter {
		runtime.Gosched()
		yielded = time.Now()
	}
	j.turns <- yielded
}

// toBinary returns the encoded ClientMessage that a text holds. Its error is meant for the client's author.
func (j *jsonConverter) toBinary(text []byte) (body []byte, err error) {
	j.inTurn(func() {
		var m *proto.ClientMessage
		if m, err = parseClientJSON(text); err != nil {
			return
		}
		if get := m.GetGetMap(); get.GetJson() {
			if served, ok := j.world().maps[string(get.Hash)]; ok {
				served.json() // so that the hub finds it converted
			}
		}
		body, err = protobuf.Marshal(m)
	})
	return body, err
}

// writeAsText writes head as it is, and then the WebSocket frames that a binary client would get, with one text
// message in place of each ServerMessage. It holds no turn while it writes.
func (j *jsonConverter) writeAsText(socket io.Writer, head, frames []byte) error {
	text := bytes.NewBuffer(head)
	for source := bytes.NewBuffer(frames); source.Len() > 0; {
		header, err := ws.ReadHeader(source)
		if err != nil {
			return err
		}
		payload := source.Next(int(header.Length))
		if header.OpCode.IsControl() {
			_ = ws.WriteFrame(text, ws.Frame{Header: header, Payload: payload}) // writing to memory cannot fail
		} else if err := j.convertMessages(socket, text, payload); err != nil {
			return err
		}
	}
	_, err := text.WriteTo(socket)
	return err
}

// convertMessages adds whole frames of the protocol to text, and writes that out whenever it holds a batch.
func (j *jsonConverter) convertMessages(socket io.Writer, text *bytes.Buffer, frames []byte) error {
	for len(frames) > 0 {
		body, size, err := proto.SplitFrame(frames, len(frames))
		if err != nil || size == 0 {
			return io.ErrUnexpectedEOF
		}
		frames = frames[size:]
		var unconverted error
		j.inTurn(func() { unconverted = writeTextFrame(text, body) })
		if unconverted == nil && text.Len() < textBatch {
			continue
		}
		if _, err := text.WriteTo(socket); err != nil || unconverted != nil {
			return errors.Join(err, unconverted)
		}
	}
	return nil
}

// writeTextFrame adds an encoded ServerMessage as a text message. One that cannot be converted, which a binary client
// could not decode either, becomes a goodbye, and the error that ends the connection.
func writeTextFrame(to *bytes.Buffer, body []byte) error {
	text, err := encodedAsJSON(body, new(proto.ServerMessage))
	if err != nil {
		text, _ = protojson.Marshal(goodbye(proto.Reason_SERVER_ERROR, "a message could not be written as JSON"))
	}
	_ = ws.WriteFrame(to, ws.NewTextFrame(text))
	return err
}

// mapAsJSON converts an encoded MapData. The loader has encoded that, so it cannot fail.
func mapAsJSON(data []byte) []byte {
	text, _ := encodedAsJSON(data, new(proto.MapData))
	return text
}

func encodedAsJSON(encoded []byte, empty protobuf.Message) ([]byte, error) {
	if err := protobuf.Unmarshal(encoded, empty); err != nil {
		return nil, err
	}
	return protojson.Marshal(empty)
}
