// Package resident keeps bots living inside a server. They behave as
// load bots do and speak the same protocol, over pipes in memory. A few workers
// run them all, off the tick.
package resident

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/botscript"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/net/cluster"
	"github.com/tickhold/tickhold/net/internal/gateway"
	"github.com/tickhold/tickhold/world/content"
)

// Config is what a realm's residents are made from.
type Config struct {
	Gateway *gateway.Gateway
	World   *content.World
	// Key is the gateway's bot key.
	Key            string
	Count, Workers int
	// Mishaps is the mean time after which each drops dead, or 0 for never.
	Mishaps time.Duration
	// Script, if set, is what they all run in place of the built-in scenarios.
	Script *botscript.Script
	Seed   uint64
	Log    *zap.Logger
	// Cluster is nil unless the realm may have other nodes.
	Cluster *Cluster
}

// Pool is the residents of a realm. Its methods may be called from any goroutine.
type Pool struct {
	config Config
	maps   client.Maps
	wanted atomic.Int64
	script atomic.Pointer[sharedScript] // nil if they run none

	stop    context.CancelFunc
	running sync.WaitGroup
	workers []*worker
}

// Start logs the residents in, a few at a time.
func Start(config Config) *Pool {
	ctx, stop := context.WithCancel(context.Background())
	p := &Pool{config: config, stop: stop}
	p.wanted.Store(int64(config.Count))
	p.SetScript(config.Script)
	p.shareMaps()
	for i := range config.Workers {
		w := &worker{pool: p, first: i, pipes: config.Gateway.NewPipeHub(true), changed: make(chan struct{}, 1)}
		w.expected, w.here = map[int]string{}, map[int]bool{}
		w.started, w.pipes.OnReadable = time.Now(), w.wake
		p.workers = append(p.workers, w)
	}
	for _, w := range p.workers {
		p.running.Go(func() { w.run(ctx) })
	}
	if config.Cluster != nil {
		cluster.OnTell(config.Cluster.Bus, moveService, p.admit)
		p.running.Go(func() { p.search(ctx) })
	}
	return p
}

// shareMaps gives the residents the server's own grids, of which they would download copies.
func (p *Pool) shareMaps() {
	for _, m := range p.config.World.Maps {
		area := &client.Map{Grid: m.Grid, Origin: m.Origin}
		for i, w := range m.Grid.Exits() {
			exit := p.config.World.Named(w.To)
			if i < len(m.Grid.Warps()) {
				area.Exits = append(area.Exits, exit)
			}
			if !p.config.World.LeadsIntoDungeon(m, w) {
				area.Onward = append(area.Onward, exit)
			}
		}
		p.maps.Add(m.Hash, m.Name, area)
	}
}

// SetCount logs residents in or out until there are n.
func (p *Pool) SetCount(n int) {
	p.wanted.Store(int64(n))
	for _, w := range p.workers {
		select {
		case w.changed <- struct{}{}:
		default:
		}
	}
}

// Stop logs them all out.
func (p *Pool) Stop() {
	p.stop()
	p.running.Wait()
}
