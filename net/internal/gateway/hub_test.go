package gateway

import (
	"slices"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/worldtest"
)

// A busy hub finds a view, the change of an account and the kick that follows it all waiting at once.
func TestABusyHubTellsAClientWhyItsAccountWasLoggedOut(t *testing.T) {
	config := Config{
		World: worldtest.Sketch(t, "-- town --\n..."), Log: zap.NewNop(), Realm: deafRealm{},
		Limits: Limits{Unsent: 1 << 10},
	}
	for name, test := range map[string]struct {
		changed store.Account
		want    *proto.ServerMessage
	}{
		"a new password": {
			store.Account{ID: 1, PasswordHash: "new"},
			goodbye(proto.Reason_KICKED, "the account's password has been reset"),
		},
		"a ban": {
			store.Account{ID: 1, BannedUntil: store.Permanent, BanReason: "rude"},
			goodbye(proto.Reason_BANNED, "the account is banned: rude"),
		},
	} {
		now, g := time.Unix(1e9, 0), New(config, func(func()) {})
		pipes := g.NewPipeHub(false)
		pipe := pipes.Dial(now)
		s, sink := &pipe.connection.session, pipe.connection.newSink()
		s.phase, s.account.ID = playing, 1
		view := appendFrame(nil, &proto.ServerMessage{Body: &proto.ServerMessage_View{View: new(proto.View)}})

		sink.Send(view)
		g.UpdateAccount(test.changed)
		sink.End(proto.Reason_KICKED)
		pipes.Deliver(now)

		got, open := pipe.Read()
		if want := appendFrame(view, test.want); open || !slices.Equal(got, want) {
			t.Errorf("after %s the client read %q, want %q; open: %v", name, got, want, open)
		}
	}
}

type deafRealm struct{}

func (deafRealm) Send(roster.Message) {}
