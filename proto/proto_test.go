package proto_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
)

func TestAFrameIsWholeOnlyAtItsLastByte(t *testing.T) {
	sent := &proto.Speech{Text: strings.Repeat("é", 200)}
	frame, err := proto.AppendFrame(nil, sent)
	if err != nil {
		t.Fatal(err)
	}
	for cut := range frame {
		if _, size, err := proto.SplitFrame(frame[:cut], 4096); size != 0 || err != nil {
			t.Fatalf("%d of %d bytes gave size %d and %v", cut, len(frame), size, err)
		}
	}
	body, size, err := proto.SplitFrame(append(frame, 1, 2, 3), 4096)
	got := new(proto.Speech)
	if err != nil || size != len(frame) || protobuf.Unmarshal(body, got) != nil || got.Text != sent.Text {
		t.Errorf("got %v, size %d and %v", got, size, err)
	}
}

func TestALargeFrameIsRefusedFromItsPrefix(t *testing.T) {
	for _, prefix := range [][]byte{{0x81, 0x20}, {0xff, 0xff, 0xff, 0xff}, {0x80, 0x80, 0x80, 0x80, 0}} {
		if _, _, err := proto.SplitFrame(prefix, 4096); !errors.Is(err, proto.ErrFrameTooLarge) {
			t.Errorf("%x gave %v", prefix, err)
		}
	}
}

func TestBotTokens(t *testing.T) {
	now := time.Unix(1_800_000_000, 0)
	token := proto.SignBotToken("key", "ada", now)
	if name, ok := proto.VerifyBotToken("key", token, now); !ok || name != "ada" {
		t.Errorf("a good token gave %q, %v", name, ok)
	}
	for why, bad := range map[string][2]string{
		"another key":  {"other", token},
		"another name": {"key", "bo" + token[3:]},
		"expired":      {"key", proto.SignBotToken("key", "ada", now.Add(-time.Second))},
		"no key":       {"", proto.SignBotToken("", "ada", now)},
		"empty":        {"key", ""},
	} {
		if _, ok := proto.VerifyBotToken(bad[0], bad[1], now); ok {
			t.Errorf("%s: the token passed", why)
		}
	}
}
