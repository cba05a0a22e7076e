package bot

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/prototext"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// rig plays the server's side to a bot in a realm, which has sent three commands.
type rig struct {
	*Bot
	t     *testing.T
	clock time.Time
	notes []Note
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, clock: time.Unix(1e9, 0)}
	r.Bot = New(Config{
		Scenario: Idle, Maps: new(client.Maps), Memory: Resuming("old"),
		Note: func(n Note) { r.notes = append(r.notes, n) },
	}, r.clock)
	_, _ = r.tell(0, `welcome {idle_timeout_ms: 30000 realm {silence_ms: 3000}}`, `resume_token: "new"`,
		`arrival {epoch: 1}`)
	for range 3 {
		r.do(client.Steer(0, 0))
	}
	_, _ = r.tell(0)
	return r
}

// tell steps the bot after a time, and returns the kinds of message that it sends.
func (r *rig) tell(after time.Duration, messages ...string) (sent string, err error) {
	var in []byte
	for _, text := range messages {
		m := new(proto.ServerMessage)
		if err := prototext.Unmarshal([]byte(text), m); err != nil {
			r.t.Fatal(err)
		}
		in, _ = proto.AppendFrame(in, m)
	}
	r.clock = r.clock.Add(after)
	out, err := r.Step(r.clock, in)
	for len(out) > 0 {
		body, size, _ := proto.SplitFrame(out, len(out))
		m := new(proto.ClientMessage)
		_ = protobuf.Unmarshal(body, m)
		fields := m.ProtoReflect()
		sent += string(fields.WhichOneof(fields.Descriptor().Oneofs().Get(0)).Name()) +
			strings.Repeat("+", int(m.GetCommand().GetSeq())) + " "
		out = out[size:]
	}
	return strings.TrimSpace(sent), err
}

func (r *rig) violated() bool {
	return slices.ContainsFunc(r.notes, func(n Note) bool { return n.Kind == Violated })
}

func TestABotFollowsARedirect(t *testing.T) {
	r := newRig(t)
	r.Leave()
	sent, err := r.tell(0, `view {epoch: 1 answers {seq: 1}}`, `redirect {node {name: "b"} ticket: "t" applied: 1}`)
	if sent != "" || err != nil || r.Redirect().GetName() != "b" {
		t.Fatalf("it sent %q to the old node, and goes to %v: %v", sent, r.Redirect(), err)
	}
	r.Follow(r.clock)
	if sent, _ := r.tell(0); sent != "hello ticket command++ command+++ leave" || r.Redirect() != nil {
		t.Errorf("it sent %q", sent)
	}
	sent, _ = r.tell(0, `arrival {epoch: 2}`,
		`view {epoch: 2 answers {seq: 2 refusal: STALE_EPOCH} answers {seq: 3 refusal: STALE_EPOCH}}`)
	_, err = r.tell(0, `left {}`)
	if sent != "get_map" || !errors.Is(err, ErrLeft) || r.violated() ||
		!slices.ContainsFunc(r.notes, func(n Note) bool { return n.Crossed }) {
		t.Errorf("it sent %q, ended with %v, and noted %v", sent, err, r.notes)
	}
}

func TestARedirectMustAgreeWithTheAnswers(t *testing.T) {
	for _, applied := range []string{"0", "2", "4"} {
		r := newRig(t)
		_, _ = r.tell(0, `view {epoch: 1 answers {seq: 1}}`, `redirect {node {} applied: `+applied+`}`)
		if !r.violated() {
			t.Errorf("after one answer, it took %s for applied", applied)
		}
	}
}

func TestARefusedTicketEndsTheLinkAndKeepsTheToken(t *testing.T) {
	r := newRig(t)
	_, _ = r.tell(0, `redirect {node {}}`)
	r.Follow(r.clock)
	_, err := r.tell(0, `refused {reason: SESSION_OVER}`)
	refusal, _ := errors.AsType[*client.Refusal](err)
	if refusal == nil || r.config.Memory.Token() != "new" || r.violated() {
		t.Errorf("it ended with %v, and the token %q", err, r.config.Memory.Token())
	}
}

func TestABotTellsASilentNodeFromAPausedOneAndOneThatIgnoresIt(t *testing.T) {
	for name, c := range map[string]struct {
		reply    []string
		lasts    time.Duration
		violated bool
	}{
		"silent":   {nil, 3 * time.Second, false},
		"paused":   {[]string{`pong {}`}, time.Hour, false},
		"ignoring": {[]string{`view {epoch: 1}`}, 11 * time.Second, true},
	} {
		r := newRig(t)
		began, err := r.clock, error(nil)
		for err == nil && r.clock.Sub(began) < time.Hour {
			_, err = r.tell(time.Second, c.reply...)
		}
		lasted := r.clock.Sub(began)
		if lasted != c.lasts || r.violated() != c.violated || errors.Is(err, client.ErrSilent) != (name == "silent") {
			t.Errorf("%s: it lasted %v, with %v", name, lasted, err)
		}
	}
}

func TestABotThatWasPausedPingsBeforeItGivesUpTheNode(t *testing.T) {
	if sent, err := newRig(t).tell(time.Minute); sent != "ping" || err != nil {
		t.Errorf("it sent %q: %v", sent, err)
	}
}
