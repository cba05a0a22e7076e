package bot_test

import (
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/prototext"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

func TestABotChecksWhereItComesBack(t *testing.T) {
	for ending, wrong := range map[string]bool{
		`events {revived {way: AT_CORPSE}} moved: 1 motions: [5000,0,0,0]`: false,
		`events {revived {way: AT_CORPSE}}`:                                true,
		`events {revived {way: AFTER_FAKE_RUN}}`:                           true,
		`events {revived {way: BY_HEALER}}`:                                false,
	} {
		violated := false
		b := bot.New(bot.Config{Maps: new(client.Maps), Note: func(n bot.Note) {
			violated = violated || n.Violation.Rule == client.WrongPlace
		}}, time.Time{})
		for _, text := range []string{
			`arrival {epoch: 1 self: 1 map: "cave"}`,
			`view {epoch: 1 enters {status {id: 1 state: GHOST}} self {death {place {map: "cave" x: 20} radius: 768}}}`,
			`view {epoch: 1 ` + ending + `}`,
		} {
			m := new(proto.ServerMessage)
			if err := prototext.Unmarshal([]byte(text), m); err != nil {
				t.Fatal(err)
			}
			frame, _ := proto.AppendFrame(nil, m)
			if _, err := b.Step(time.Time{}, frame); err != nil {
				t.Fatal(err)
			}
		}
		if violated != wrong {
			t.Errorf("%s: a violation is %v", ending, violated)
		}
	}
}
