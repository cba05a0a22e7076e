package app

import (
	"context"
	"net"

	"github.com/tickhold/tickhold/cmd/internal/usage"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/world/clock"
)

// serveAdmin serves the admin API, the dashboard and the probes until running ends.
func (s *server) serveAdmin(running context.Context, listener net.Listener, maxConnections int) {
	go s.staffLog.Run(running)
	s.serveHTTP(listener, admin.Handler(running, admin.Config{
		Token: s.run.AdminToken, TickRate: clock.Rate(s.Shards.TickRate), World: s.liveConfig.world.Load,
		Node: s.node, Gateway: s.gate, Store: s.db, StaffLog: s.staffLog, Settings: s.liveConfig, Metrics: s.metrics,
		CPU: usage.CPU, MaxConnections: maxConnections, Self: s.self, Bus: s.bus, Log: s.log.Named("admin"),
	}))
}
