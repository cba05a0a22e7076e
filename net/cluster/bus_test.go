package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func startNATS(t *testing.T, options *server.Options) *server.Server {
	t.Helper()
	options.Host, options.NoSigs, options.NoLog = "127.0.0.1", true, true
	if options.Port == 0 {
		options.Port = server.RANDOM_PORT
	}
	s := must(server.NewServer(options))
	s.Start()
	t.Cleanup(s.Shutdown)
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
	return s
}

func until(t *testing.T, what string, done func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// peer is a bus, and what it has heard.
type peer struct {
	*Bus
	heard chan []byte
}

func join(t *testing.T, url, secret string, id shard.NodeID) peer {
	t.Helper()
	p := peer{must(Connect(Config{URLs: []string{url}, Secret: secret, Log: zap.NewNop()})), make(chan []byte, 10_000)}
	t.Cleanup(p.Close)
	if err := p.Join(id); err != nil {
		t.Fatal(err)
	}
	p.Listen(func(data []byte) { p.heard <- data })
	return p
}

func (p peer) expectMessage(t *testing.T, want []byte) {
	t.Helper()
	select {
	case got := <-p.heard:
		if !bytes.Equal(got, want) {
			t.Fatalf("node %d heard %.40q (%d bytes), not %.40q (%d)", p.self, got, len(got), want, len(want))
		}
	case <-time.After(time.Minute):
		t.Fatalf("node %d never heard %.40q", p.self, want)
	}
}

func TestMessagesKeepTheirOrderAndTheirRealm(t *testing.T) {
	url := startNATS(t, &server.Options{MaxPayload: 4 << 10}).ClientURL()
	a, b, c := join(t, url, "vale", 1), join(t, url, "vale", 2), join(t, url, "vale", 3)
	stranger, itsFriend := join(t, url, "fen", 2), join(t, url, "fen", 1)
	large := make([]byte, 3<<20)
	rand.Read(large)
	messages := [][]byte{large, {}}
	for i := range 2000 {
		messages = append(messages, fmt.Append(nil, i))
	}
	for i, m := range messages {
		a.Publish(shard.NodeID(i%2*2), m)
	}
	for i, m := range messages {
		b.expectMessage(t, m)
		if i%2 == 0 {
			c.expectMessage(t, m)
		}
	}
	b.Publish(0, []byte("end"))
	itsFriend.Publish(0, []byte("fen"))
	a.expectMessage(t, []byte("end"))
	stranger.expectMessage(t, []byte("fen"))
}

func TestALostFragmentLosesOnlyItsMessage(t *testing.T) {
	frames := []header{
		{Seq: 1, First: true}, {Seq: 2}, {Seq: 3, Last: true}, {Seq: 4, First: true}, {Seq: 5, Last: true},
	}
	for lost, want := range []string{"45.", "45.", "45.", "123.", "123.", "123.45."} {
		s, got := new(sender), ""
		for i, h := range frames {
			for range 2 {
				if i == lost {
					continue
				}
				if message, whole := s.take(h, fmt.Append(nil, h.Seq)); whole {
					got += string(message) + "."
				}
			}
		}
		if got != want {
			t.Errorf("without frame %d it read %q, not %q", lost+1, got, want)
		}
	}
}

func TestOutages(t *testing.T) {
	s := startNATS(t, &server.Options{})
	url, port := s.ClientURL(), s.Addr().(*net.TCPAddr).Port
	s.Shutdown()
	a, b := join(t, url, "vale", 1), join(t, url, "vale", 2)
	Serve(b.Bus, "echo", func(_ context.Context, text string) (string, error) { return text, nil })
	for range 2 {
		until(t, "NATS is missed", func() bool { return !a.Connected() })
		if _, err := Ask[string](t.Context(), a.Bus, 2, "echo", ""); !errors.Is(err, ErrDown) {
			t.Errorf("a request with NATS down gave %v", err)
		}
		for range 100 {
			a.Publish(2, make([]byte, 1<<20))
		}
		s = startNATS(t, &server.Options{Port: port})
		until(t, "both are back", func() bool {
			text, _ := Ask[string](t.Context(), a.Bus, 2, "echo", "hello")
			return text == "hello"
		})
		a.Publish(2, []byte("new"))
		b.expectMessage(t, []byte("new"))
		s.Shutdown()
	}
}

func TestARequestActsOnceAndOnlyInTime(t *testing.T) {
	url := startNATS(t, &server.Options{}).ClientURL()
	a, b := join(t, url, "vale", 1), join(t, url, "vale", 2)
	var gold atomic.Int64
	Serve(b.Bus, "give", func(_ context.Context, n int64) (int64, error) {
		if n < 0 {
			return 0, errors.New("too little")
		}
		return gold.Add(n), nil
	})
	tap := must(nats.Connect(url))
	defer tap.Close()
	subject := a.seal.subject(2)
	copies := must(tap.SubscribeSync(subject))
	must(0, tap.Flush())
	if got := must(Ask[int64](t.Context(), a.Bus, 2, "give", 1)); got != 1 {
		t.Fatalf("the answer is %d", got)
	}

	for _, frame := range []*nats.Msg{must(copies.NextMsg(time.Minute)), must(copies.NextMsg(time.Minute))} {
		if bytes.Contains(frame.Data, []byte("give")) {
			t.Error("a request can be read without the secret")
		}
		must(0, tap.Publish(subject, frame.Data))
	}
	timely := fmt.Appendf(nil, `{"Step":%d,"Uptime":%d,"Service":"give","Body":10}`, request, time.Hour)
	must(0, tap.Publish(subject, newSeal("fen").encrypt(subject, header{
		From: 9, Seq: 1, Kind: enveloped, First: true, Last: true,
	}, timely)))
	must(0, tap.Publish(subject, timely))
	must(0, tap.Publish(subject, nil))
	must(0, tap.Flush())
	a.sendEnvelope(2, envelope{Step: request, Uptime: time.Since(b.began), Service: "give", Body: []byte("100")})

	if _, err := Ask[int64](t.Context(), a.Bus, 2, "give", -1); err == nil || err.Error() != "too little" {
		t.Errorf("a refused request gave %v", err)
	}
	if _, err := Ask[int64](t.Context(), a.Bus, 3, "give", 1); !errors.Is(err, ErrUnreached) {
		t.Errorf("a request to nobody gave %v", err)
	}
	b.Close()
	if gold.Load() != 1 {
		t.Errorf("%d gold was given, not 1", gold.Load())
	}
}
