package gateway

import (
	"maps"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/tickhold/tickhold/proto"
)

// drops counts the clients that the gateway has dropped, by reason.
type drops struct {
	metric *prometheus.CounterVec
	mu     sync.Mutex
	counts map[string]int
}

func (g *Gateway) register(registry prometheus.Registerer) {
	auto := promauto.With(registry)
	connections := prometheus.GaugeOpts{Name: "tickhold_connections", Help: "Clients that are connected."}
	auto.NewGaugeFunc(connections, func() float64 { return float64(g.Connections()) })
	dropped := prometheus.CounterOpts{Name: "tickhold_drops_total", Help: "Clients that the server dropped."}
	g.drops.metric = auto.NewCounterVec(dropped, []string{"reason"})
	g.drops.counts = map[string]int{}
	for reason := proto.Reason_WRONG_VERSION; reason <= proto.Reason_TOO_MANY_CONNECTIONS; reason++ {
		g.drops.metric.WithLabelValues(reason.Label())
	}
}

func (d *drops) add(reason proto.Reason) {
	d.metric.WithLabelValues(reason.Label()).Inc()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.counts[reason.Label()]++
}

// Drops returns how many clients have been dropped, by reason.
func (g *Gateway) Drops() map[string]int {
	g.drops.mu.Lock()
	defer g.drops.mu.Unlock()
	return maps.Clone(g.drops.counts)
}
