package client_test

import (
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/prototext"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

func TestTheBytesInTheManualAreItsMessages(t *testing.T) {
	manual, err := os.ReadFile("../../docs/protocol.md")
	examples := regexp.MustCompile(`(?m)^([<>]) ([0-9a-f ]+)\r?\n  (.*)$`).FindAllStringSubmatch(string(manual), -1)
	if err != nil || len(examples) < 9 {
		t.Fatalf("%d examples: %v", len(examples), err)
	}
	session := client.NewSession(new(client.Maps), 0)
	for _, example := range examples {
		var m protobuf.Message = new(proto.ClientMessage)
		if example[1] == "<" {
			m = new(proto.ServerMessage)
		}
		if err := prototext.Unmarshal([]byte(example[3]), m); err != nil {
			t.Fatal(err)
		}
		frame, _ := proto.AppendFrame(nil, m)
		if want := fmt.Sprintf("% x", frame); example[2] != want {
			t.Errorf("%s is %s", example[3], want)
		}
		if example[1] == "<" {
			_ = session.Consume(time.Time{}, frame, func(*proto.ServerMessage) error { return nil })
		}
	}
	if at := session.View.Me().Position(1550); at.X != 1408 {
		t.Errorf("Ada is at %v", at)
	}
}
