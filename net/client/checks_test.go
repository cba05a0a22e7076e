package client_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/prototext"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

// inWorld returns a session that sees entity 7 and has sent two commands.
func inWorld(t *testing.T) *client.Session {
	s := client.NewSession(new(client.Maps), 0)
	hear(t, s, `arrival {epoch: 5 self: 7}`, `view {epoch: 5 time: 1000 enters {status {id: 7} x: 100 vx: 256}}`)
	for range 2 {
		if _, err := s.Command(client.Steer(0, 0)); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func hear(t *testing.T, s *client.Session, messages ...string) {
	t.Helper()
	for _, text := range messages {
		m := new(proto.ServerMessage)
		if err := prototext.Unmarshal([]byte(text), m); err != nil {
			t.Fatal(err)
		}
		frame, _ := proto.AppendFrame(nil, m)
		for _, b := range frame {
			s.Feed([]byte{b})
			if _, err := s.Next(time.Time{}); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestEachCheckFires(t *testing.T) {
	for message, want := range map[string][]client.Rule{
		`view {epoch: 5 moved: 7 motions: [0,0,0,0] answers {seq: 1} answers {seq: 2}}`: nil,
		`view {epoch: 5 leaves: 7 enters {status {id: 7}}}`:                             nil,

		`view {epoch: 5 leaves: 8}`:                         {client.UnknownEntity},
		`view {epoch: 5 moved: 8 motions: [0,0,0,0]}`:       {client.UnknownEntity},
		`view {epoch: 5 statuses {id: 8}}`:                  {client.UnknownEntity},
		`view {epoch: 5 enters {status {id: 7}}}`:           {client.EnteredTwice},
		`view {epoch: 5 answers {seq: 2}}`:                  {client.Unanswered},
		`left {}`:                                           {client.Unanswered},
		`view {epoch: 5 answers {seq: 1} answers {seq: 1}}`: {client.AnsweredTwice},
		`view {epoch: 5 answers {seq: 3}}`:                  {client.AnsweredTwice},
		`view {epoch: 4}`:                                   {client.EpochWentBack},
		`arrival {epoch: 5}`:                                {client.EpochWentBack},
		`view {epoch: 6}`:                                   {client.MalformedView},
		`view {epoch: 5 moved: 7 motions: 1}`:               {client.MalformedView},
		`view {epoch: 5 enters {}}`:                         {client.MalformedView},
	} {
		s := inWorld(t)
		hear(t, s, message)
		var got []client.Rule
		for _, v := range s.Violations() {
			got = append(got, v.Rule)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", message, diff)
		}
	}
}

func TestAnEntityKeepsItsCourse(t *testing.T) {
	view := inWorld(t).View
	if got, want := view.Me().Position(view.Time(time.Time{}.Add(time.Second/2))), (world.Point{X: 228}); got != want {
		t.Errorf("half a second later it is at %v, want %v", got, want)
	}
}

func TestARefusedResumeLeavesTheLine(t *testing.T) {
	s := client.NewSession(new(client.Maps), 0)
	hear(t, s, `queued {place: 1}`, `refused {reason: SESSION_OVER}`)
	if s.Queued != nil {
		t.Errorf("it still has %v", s.Queued)
	}
}
