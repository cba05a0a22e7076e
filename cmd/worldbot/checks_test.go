package main

import (
	"bufio"
	"net"
	"sync"
	"testing"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/encoding/prototext"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// faultyServer serves bots as a real server would, and then sends each a script.
func faultyServer(t *testing.T, script ...string) (address string) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var serving sync.WaitGroup
	t.Cleanup(func() {
		_ = listener.Close()
		serving.Wait()
	})
	serving.Go(func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			serving.Go(func() { converse(t, socket, script) })
		}
	})
	return listener.Addr().String()
}

func converse(t *testing.T, socket net.Conn, script []string) {
	defer socket.Close()
	field, _ := proto.AppendFrame(nil, &proto.MapData{Width: 8, Height: 8, Blocked: make([]byte, 8)})
	field, hash := field[1:], proto.MapHash(field[1:])
	send := func(texts ...string) {
		for _, text := range texts {
			m := new(proto.ServerMessage)
			if err := prototext.Unmarshal([]byte(text), m); err != nil {
				t.Error(err)
			}
			if arrival := m.GetArrival(); arrival != nil {
				arrival.MapHash = hash
			} else if chunk := m.GetMapChunk(); chunk != nil {
				chunk.Hash, chunk.Data = hash, field
			}
			_, _ = protodelim.MarshalTo(socket, m)
		}
	}
	for in, m := bufio.NewReader(socket), new(proto.ClientMessage); protodelim.UnmarshalFrom(in, m) == nil; {
		switch m.Body.(type) {
		case *proto.ClientMessage_Hello:
			send(`welcome {idle_timeout_ms: 30000}`)
		case *proto.ClientMessage_BotToken:
			send(`account {characters {id: 1}}`)
		case *proto.ClientMessage_Enter:
			send(`arrival {epoch: 2 self: 1 map: "field"}`, `view {epoch: 2 enters {status {id: 1} x: 900 y: 900}}`)
		case *proto.ClientMessage_GetMap:
			send(`map_chunk {chunks: 1}`)
		case *proto.ClientMessage_Command:
			send(script...)
			script = nil
		case *proto.ClientMessage_Leave:
			send(`left {}`)
		}
	}
}

func TestEachCheckCatchesAServerThatBreaksItsRule(t *testing.T) {
	t.Setenv(keyVariable, "any key")
	for rule, script := range map[client.Rule][]string{
		client.UnknownEntity: {`view {epoch: 2 statuses {id: 9}}`},
		client.EnteredTwice:  {`view {epoch: 2 enters {status {id: 1}}}`},
		client.Unanswered:    nil,
		client.AnsweredTwice: {`view {epoch: 2 answers {seq: 1} answers {seq: 1}}`},
		client.EpochWentBack: {`arrival {epoch: 1 self: 1}`},
		client.MalformedView: {`view {epoch: 2 moved: 1}`},
		client.WrongPlace: {
			`view {epoch: 2 self {death {place {map: "cave"}}}}`, `view {epoch: 2 events {revived {way: AT_CORPSE}}}`,
		},
	} {
		got := worldbot(t, "--addr", faultyServer(t, script...), "--data", t.TempDir(),
			"--bots", "1", "--duration", "600ms", "--scenario", "crowd")
		if got.status != 1 || len(got.Violations) == 0 || got.Violations[0].Rule != rule {
			t.Errorf("%s: got %d and %+v", rule, got.status, got.Violations)
		}
	}
}
