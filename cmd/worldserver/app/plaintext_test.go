package app

import (
	"net"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/logqueue"
	"github.com/tickhold/tickhold/cmd/internal/runfile"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/logging"
)

// somewhere is a listener that only has an address.
type somewhere struct {
	net.Listener
	ip string
}

func (s somewhere) Addr() net.Addr { return &net.TCPAddr{IP: net.ParseIP(s.ip)} }

func TestAPublicListenerWithoutTLSIsWarnedOf(t *testing.T) {
	for _, c := range []struct{ listener, ip, want string }{
		{runfile.Game, "0.0.0.0", "passwords would cross"}, {runfile.Admin, "192.0.2.1", "the admin token would cross"},
		{runfile.Game, "::1", ""}, {runfile.HTTP, "0.0.0.0", ""},
	} {
		var said strings.Builder
		queue := logqueue.New(&said)
		log, err := logging.New(config.Log{Level: "info"}, queue)
		if err != nil {
			t.Fatal(err)
		}
		s := &server{setup: &setup{Config: new(config.Config)}, log: log, run: runfile.Run{TLS: []string{runfile.HTTP}}}
		s.front(c.listener, somewhere{ip: c.ip})
		if err := queue.Flush(t.Context()); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(said.String(), c.want) || c.want == "" && said.Len() > 0 {
			t.Errorf("%+v: %q", c, &said)
		}
	}
}
