package gateway

import (
	"bytes"
	"strings"
	"testing"

	"github.com/gobwas/ws"

	"github.com/tickhold/tickhold/proto"
)

func TestNothingFollowsTheGoodbyeForAMessageThatIsNoJSON(t *testing.T) {
	damaged := appendFrame(nil, goodbye(proto.Reason_BUSY, "damaged"))
	damaged[len(damaged)-1] = 0xff // which is in no UTF-8 text
	var frames, sent bytes.Buffer
	if err := ws.WriteFrame(&frames, ws.NewBinaryFrame(appendFrame(damaged, goodbye(proto.Reason_BUSY, "next")))); err != nil {
		t.Fatal(err)
	}
	err := newJSONConverter(nil).writeAsText(&sent, nil, frames.Bytes())
	if text := sent.String(); err == nil || !strings.Contains(text, "SERVER_ERROR") || strings.Contains(text, "next") {
		t.Errorf("it sent %q, and returned %v", text, err)
	}
}
