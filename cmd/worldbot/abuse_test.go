//go:build unix

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

var (
	honest = flag.Int("honest", 20, "how many honest bots play beside the bad clients")
	siege  = flag.Duration("siege", 0,
		"repeat the abuse for so long, and compare the bots' latency with that over as long a time without it")
)

// besieged is a server with its default limits, and few descriptors.
type besieged struct {
	*servertest.Server
	data  string
	files int
}

func TestBadClientsLeaveHonestBotsAlone(t *testing.T) {
	if l, err := net.Listen("tcp", "127.1.0.1:0"); err != nil {
		t.Skip("needs all of 127.0.0.0/8 on loopback, as on Linux")
	} else {
		_ = l.Close()
	}
	s := besieged{data: t.TempDir(), files: *honest + 1000}
	cheapHashes := []string{"--set", "passwords.memory_kib=8"}
	if *siege > 0 {
		cheapHashes = nil
	}
	s.Server = servertest.StartWithFiles(t, s.files, s.data, cheapHashes...)
	if *siege > 0 {
		s.play(t, "in peace", func() { time.Sleep(*siege) })
	}
	s.play(t, "under siege", func() {
		for end, round := time.Now().Add(*siege), 0; round == 0 || time.Now().Before(end); round++ {
			var all sync.WaitGroup
			for name, abuse := range abuses {
				all.Go(func() {
					t.Run(name, func(t *testing.T) { abuse(t, s, rand.New(rand.NewPCG(uint64(round), 0))) })
				})
			}
			all.Wait()
			t.Run("descriptors", s.exhaust)
		}
	})
	ended := s.Signal(os.Interrupt)
	if ended.Status != 0 || strings.Contains(ended.Err, "ERROR") || strings.Contains(ended.Err, "too many open files") {
		t.Errorf("the server ended with %+v", ended)
	}
}

// play has the honest bots play, in a process of their own, while something happens.
func (s besieged) play(t *testing.T, title string, meanwhile func()) {
	file := filepath.Join(s.data, "report.json")
	bots, said := spawn(t, ":", "--data", s.data, "--bots", fmt.Sprint(*honest), "--duration", "1h", "--json", file)
	awaitStatus(t, s.Server, func(status admin.Status) bool { return status.Online == *honest })
	meanwhile()
	_ = bots.Process.Signal(os.Interrupt)
	err := bots.Wait() // which fails if a bot was dropped, or the server broke a rule
	var r load.Report
	if text, _ := os.ReadFile(file); err != nil || json.Unmarshal(text, &r) != nil || r.Bots.Online != *honest {
		t.Fatalf("%s: %v, %s\n%s", title, err, said, text)
	}
	t.Logf("%s, for %.0f s: %d bots online; commands took %.1f ms at p50 and %.1f at p99; "+
		"the server used %.2f of a core, with %.1f%% of ticks late",
		title, r.Seconds, r.Bots.Online, r.Latency.Command.P50, r.Latency.Command.P99,
		r.Server.CoresUsed, 100*r.Server.LateTicks)
}

func (s besieged) admin(t *testing.T, args ...string) {
	t.Helper()
	if got := servertest.Run(t, "", append([]string{"admin", "--data", s.data}, args...)...); got.Status != 0 {
		t.Errorf("%v gave %+v", args, got)
	}
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%.200s (-want +got):\n%s", what, diff)
	}
}

const secret = "correct horse"

var abuses = map[string]func(*testing.T, besieged, *rand.Rand){
	"cut frames": func(t *testing.T, s besieged, _ *rand.Rand) {
		stream := framed(hello, client.BotLogin("a guess"), client.Ping(1<<63))
		for at := range stream {
			v := newBadClient(t, s.Listen)
			whole, half := v.dial(), v.dial()
			half.say(stream[:at])
			whole.say(stream[:at])
			time.Sleep(10 * time.Millisecond) // so that the rest comes in another packet
			whole.say(stream[at:])
			pong := whole.await(func(m *proto.ServerMessage) bool { return m.GetPong() != nil }).GetPong()
			expect(t, fmt.Sprint("cut at ", at), pong.GetStamp(), 1<<63)
			_, _ = half.Close(), whole.Close()
		}
	},
	"garbage": func(t *testing.T, s besieged, random *rand.Rand) {
		v := newBadClient(t, s.Listen)
		for data, want := range map[string]proto.Reason{
			"\x00": proto.Reason_GARBLED, "\x03\xf8\x7f\x01": proto.Reason_GARBLED,
			"\x03\x52\x01\xff": proto.Reason_GARBLED,
			"\x81\x20":         proto.Reason_FRAME_TOO_LARGE, "\xff\xff\xff\xff": proto.Reason_FRAME_TOO_LARGE,
		} {
			l := v.greeted()
			l.say([]byte(data))
			expect(t, fmt.Sprintf("%q", data), l.closeReason(), want)
		}
		for range 50 {
			l, noise := v.dial(), make([]byte, 8<<10)
			for i := range noise {
				noise[i] = byte(random.Uint32())
			}
			l.say(noise)
			l.closeReason()
		}
	},
	"wrong phases": func(t *testing.T, s besieged, random *rand.Rand) {
		v := newBadClient(t, s.Listen)
		for phase, l := range map[string]*line{
			"greeting": v.dial(), "login": v.greeted(), "choosing": v.greeted(client.Guest("")),
		} {
			for _, c := range everyKind(random, new(proto.Command), "action") {
				command := &proto.ClientMessage{Body: &proto.ClientMessage_Command{Command: c}}
				expect(t, fmt.Sprint(phase, c), l.ask(command), "wrong_phase")
			}
		}
		for _, steps := range [][]*proto.ClientMessage{nil, {client.Guest("")}} {
			v := newBadClient(t, s.Listen)
			for _, m := range everyKind(random, new(proto.ClientMessage), "body") {
				if answer := v.greeted(steps...).ask(m); answer == "none" || answer == "server_error" {
					t.Errorf("%.200v got %s", m, answer)
				}
			}
		}
	},
	"extremes in each state of life": func(t *testing.T, s besieged, random *rand.Rand) {
		l := newBadClient(t, s.Listen).greeted(client.Guest(""))
		expect(t, "entering", l.ask(client.Enter(l.characters[0].Id)), "")
		for _, m := range everyKind(random, new(proto.ClientMessage), "body") {
			if m.GetCommand() == nil && m.GetLeave() == nil && m.GetPing() == nil && m.GetGetMap() == nil {
				expect(t, fmt.Sprint(m), l.ask(m), "wrong_phase")
			}
		}
		for _, c := range []*proto.Command{
			client.Smite("*"), client.ForceShard(0), client.TeleportTo("bot-1"),
			client.Teleport(&proto.Place{Map: "town"}),
			{Action: &proto.Command_Conjure{Conjure: &proto.Goods{}}},
		} {
			expect(t, fmt.Sprint(c), l.do(c), proto.Reason_FORBIDDEN)
		}
		expect(t, "a game master's line", l.do(client.Say("/give gold 9")), proto.Reason_UNKNOWN_COMMAND)
		for _, state := range []string{"alive", "dead", "a ghost"} {
			if state == "dead" {
				s.admin(t, "kill", l.characters[0].Name)
			}
			if state == "a ghost" {
				expect(t, "releasing", l.do(client.Release()), proto.Reason_NONE)
			}
			for _, c := range everyKind(random, new(proto.Command), "action") {
				if _, revives := c.Action.(*proto.Command_Revive); revives && state == "a ghost" {
					c = client.Revive(-1) // as a way that exists would end the state
				}
				if c.GetRelease() == nil || state != "dead" {
					expect(t, fmt.Sprint(state, c), l.do(c) != proto.Reason_SERVER_ERROR, true)
					time.Sleep(10 * time.Millisecond) // to stay within the rate
				}
			}
		}
		l.say(framed(client.Leave()))
	},
	"slowness": func(t *testing.T, s besieged, _ *rand.Rand) {
		v := newBadClient(t, s.Listen)
		silent, slow, deaf := v.dial(), v.dial(), v.greeted(client.Guest(""))
		v.greeted() // which never logs in
		deaf.say(framed(client.Enter(deaf.characters[0].Id)))
		for _, b := range framed(client.Login(strings.Repeat("a", 99), ""))[:5] {
			slow.say([]byte{b})
			deaf.say(slices.Repeat(framed(client.Ping(1)), 90))
			time.Sleep(time.Second)
		}
		expect(t, "silence, and a byte a second", []proto.Reason{silent.closeReason(), slow.closeReason()},
			[]proto.Reason{proto.Reason_SILENT, proto.Reason_SILENT})
	},
	"floods": func(t *testing.T, s besieged, _ *rand.Rand) {
		v := newBadClient(t, s.Listen)
		l := v.greeted()
		l.say(slices.Repeat(framed(client.Ping(1)), 1000))
		expect(t, "messages", l.closeReason(), proto.Reason_FLOODING)
		answers := map[string]int{}
		for range 1000 {
			l := v.dial()
			l.say(slices.Repeat(framed(hello), 150))
			answers[l.await(func(*proto.ServerMessage) bool { return true }).GetGoodbye().GetReason().Label()]++
			_ = l.Close()
		}
		if answers["too_many_connections"] < 500 {
			t.Errorf("1,000 connections in a row got %v", answers)
		}
	},
	"slow pages": func(t *testing.T, s besieged, _ *rand.Rand) {
		for range 3 {
			for v, i := newBadClient(t, s.HTTP), 0; i < 150; i++ {
				v.dial().say([]byte("GET / HTTP/1.1\r\nHost: a\r\n"))
			}
		}
		page, err := http.Get("http://" + s.HTTP)
		if err != nil {
			t.Fatal(err)
		}
		defer page.Body.Close()
		if text, _ := io.ReadAll(page.Body); !strings.Contains(string(text), "</html>") {
			t.Errorf("the page is %q", text)
		}
	},
	"guesses": func(t *testing.T, s besieged, random *rand.Rand) {
		owner, name := newBadClient(t, s.Listen), fmt.Sprint("zoë-", random.Uint32())
		owner.greeted(client.Register(name, secret))
		for _, target := range []string{name, "nobody-" + name} {
			var got []string
			for i := range 12 {
				spelling := []string{target, strings.ToUpper(target), strings.ReplaceAll(target, "ë", "e\u0308")}[i%3]
				got = append(got, newBadClient(t, s.Listen).greeted().ask(client.Login(spelling, "a guess")))
			}
			expect(t, target, got,
				append(slices.Repeat([]string{"bad_credentials"}, 10), "too_many_attempts", "too_many_attempts"))
		}
		expect(t, "the right password from elsewhere",
			newBadClient(t, s.Listen).greeted().ask(client.Login(name, secret)), "too_many_attempts")
		owner.greeted(client.Login(name, secret))
		for _, twin := range []string{
			strings.ToUpper(name), strings.ReplaceAll(name, "ë", "e\u0308"), strings.ReplaceAll(name, "z", "ｚ"),
		} {
			expect(t, twin, owner.greeted().ask(client.Register(twin, secret)), "name_taken")
		}
	},
	"many accounts": func(t *testing.T, s besieged, random *rand.Rand) {
		for what, request := range map[string]func(string) *proto.ClientMessage{
			"registrations": func(name string) *proto.ClientMessage { return client.Register(name, secret) },
			"guests":        func(string) *proto.ClientMessage { return client.Guest("") },
			"logins":        func(name string) *proto.ClientMessage { return client.Login(name, secret) },
		} {
			v, tries := newBadClient(t, s.Listen), 0
			for v.greeted().ask(request(fmt.Sprint("n", random.Uint64()))) != "too_many_attempts" && tries < 60 {
				tries++
			}
			if tries < 30 || tries == 60 || tries > 30 && what != "logins" { // which come back as time passes
				t.Errorf("one address got %d %s", tries, what)
			}
		}
	},
}

// exhaust opens more connections than the server has descriptors, from many addresses.
func (s besieged) exhaust(t *testing.T) {
	var last *line
	for range s.files/90 + 1 {
		for v, i := newBadClient(t, s.Listen), 0; i < 90; i++ {
			last = v.dial()
		}
	}
	expect(t, "the last", last.closeReason(), proto.Reason_SERVER_FULL)
	s.admin(t, "reload")
	s.admin(t, "create-account", fmt.Sprint("late-", villains.Load()))
}
