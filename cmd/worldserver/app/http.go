package app

import (
	"context"
	"errors"
	stdlog "log"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/cmd/internal/usage"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/net/web"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/clock"
)

const (
	httpTimeout = 10 * time.Second
	maxHeaders  = 16 << 10
)

// httpLog takes the lines of an HTTP server. The log is sampled by message, so what varies goes in a field.
type httpLog struct{ log *zap.Logger }

func (l httpLog) Write(line []byte) (int, error) {
	text := strings.TrimSpace(string(line))
	if rest, ok := strings.CutPrefix(text, "http: TLS handshake error from "); ok {
		address, cause, _ := strings.Cut(rest, ": ")
		l.log.Info("a TLS handshake failed", zap.String("address", address), zap.String("error", cause))
	} else {
		l.log.Warn("the HTTP server met an error", zap.String("error", text))
	}
	return len(line), nil
}

// servePage serves the game's page, its art and its WebSocket.
func (s *server) servePage(listener net.Listener) {
	game := web.Config{
		World: s.liveConfig.world.Load, Page: s.liveConfig.page.Load, Reloads: s.liveConfig.reloads.Load,
		Socket: s.gate, Log: s.log.Named("world"),
	}
	s.serveHTTP(listener, web.Game(game))
}

func (s *server) serveHTTP(listener net.Listener, handler http.Handler) {
	log := s.log.Named("server")
	_, most, _ := divideDescriptors()
	h := &http.Server{
		Handler: handler, ReadTimeout: httpTimeout, WriteTimeout: httpTimeout, MaxHeaderBytes: maxHeaders,
		ErrorLog: stdlog.New(httpLog{log}, "", 0),
	}
	listener = s.gate.LimitHTTP(h, listener, most)
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := h.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("stopped serving HTTP", zap.Stringer("address", listener.Addr()), zap.Error(err))
		}
	})
	s.onStop(func() error {
		defer serving.Wait()
		return h.Close()
	})
}

// serveAdmin serves the admin API, the dashboard and the probes until running ends.
func (s *server) serveAdmin(running context.Context, listener net.Listener, maxConnections int) {
	go s.staffLog.Run(running)
	s.serveHTTP(listener, admin.Handler(running, admin.Config{
		Token: s.run.AdminToken, TickRate: clock.Rate(s.Shards.TickRate), World: s.liveConfig.world.Load,
		Node: s.node, Gateway: s.gate, Store: s.db, StaffLog: s.staffLog, Settings: s.liveConfig, Metrics: s.metrics,
		CPU: usage.CPU, MaxConnections: maxConnections, Self: s.self, Bus: s.bus, Log: s.log.Named("admin"),
		Accounts: s.accounts, Keys: store.Retention(s.Idempotency),
	}))
}
