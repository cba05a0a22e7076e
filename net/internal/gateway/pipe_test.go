package gateway

import (
	"slices"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/world/worldtest"
)

func TestPipesThatShareBuffersKeepTheirOwnBytesAndSayWhenToRead(t *testing.T) {
	config := Config{
		World: worldtest.Sketch(t, "-- town --\n..."), Log: zap.NewNop(), Realm: deafRealm{},
		Limits: Limits{Unsent: 1 << 10},
	}
	now, pipes := time.Unix(1e9, 0), New(config, func(func()) {}).NewPipeHub(true)
	var readable []int
	pipes.OnReadable = func(tag int) { readable = append(readable, tag) }
	a, b := pipes.Dial(now), pipes.Dial(now)
	a.Tag, b.Tag = 1, 2
	send := func(to *Pipe, frames string) {
		to.connection.newSink().Send([]byte(frames))
		pipes.Deliver(now)
	}
	expect := func(from *Pipe, want string) {
		t.Helper()
		if got, _ := from.Read(); string(got) != want {
			t.Errorf("pipe %d read %q, want %q", from.Tag, got, want)
		}
	}

	send(a, "one")
	expect(a, "one")
	send(b, "two")
	send(a, "three")
	send(b, "four")
	expect(a, "three")
	expect(a, "")
	expect(b, "twofour")
	if want := []int{1, 2, 1}; !slices.Equal(readable, want) {
		t.Errorf("the pipes %v were readable, want %v", readable, want)
	}

	readable, a.connection.session.phase = nil, over
	a.connection.flush()
	if _, open := a.Read(); open || !slices.Equal(readable, []int{1}) {
		t.Errorf("after a pipe was closed, %v were readable; open: %v", readable, open)
	}
}

func TestWhatWaitsForResidentsIsNoBacklog(t *testing.T) {
	for _, resident := range []bool{true, false} {
		g := New(Config{World: worldtest.Sketch(t, "-- town --\n..."), Log: zap.NewNop()}, func(func()) {})
		g.started = g.started.Add(-time.Second)
		g.NewPipeHub(resident)
		g.visitAll(func(*session) {})
		g.started = g.started.Add(-time.Second)
		if behind := g.Backlog() >= time.Second; behind == resident {
			t.Errorf("with resident = %v, the backlog is %v", resident, g.Backlog())
		}
	}
}
