package app

import (
	"errors"
	"net"
	"net/http"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/web"
)

const (
	httpTimeout = 10 * time.Second
	maxHeaders  = 16 << 10
)

// servePage serves the game's page, its art and its WebSocket.
func (s *server) servePage(listener net.Listener) {
	s.serveHTTP(listener, web.Game(web.Config{World: s.live.world.Load, Socket: s.gate, Log: s.log.Named("world")}))
}

func (s *server) serveHTTP(listener net.Listener, handler http.Handler) {
	log := s.log.Named("server")
	_, most := shareFiles()
	h := &http.Server{
		Handler: handler, ReadTimeout: httpTimeout, WriteTimeout: httpTimeout, MaxHeaderBytes: maxHeaders,
		ConnState: s.gate.LimitHTTP(most), ErrorLog: zap.NewStdLog(log),
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := h.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("stopped serving HTTP", zap.Stringer("address", listener.Addr()), zap.Error(err))
		}
	}()
	s.onStop(func() error {
		defer func() { <-done }()
		return h.Close()
	})
}
