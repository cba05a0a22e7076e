package worldtest

import (
	"testing"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/screen"
)

// Screen is what a client knows from its frames. It fails the test at any frame that breaks the protocol.
type Screen struct{ screen.Screen }

// Read applies whole frames, and returns their messages.
func (s *Screen) Read(t testing.TB, frames []byte) []*proto.ServerMessage {
	t.Helper()
	messages, err := s.Screen.Read(frames)
	if err != nil {
		t.Fatal(err)
	}
	return messages
}
