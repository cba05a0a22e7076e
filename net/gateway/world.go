package gateway

import (
	"maps"
	"slices"
	"sync"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
)

// edition is the world that a gateway serves at one time. It never changes.
type edition struct {
	*content.World
	// maps has the data of each by its hash. Those of earlier worlds stay, as their shards
	// take a while to empty.
	maps map[string][]byte
	// reachable is the places that one can walk to from the start.
	reachable func() []nav.Place
}

// SetWorld has the gateway go on with another world. Call it before the realm does, and
// from one goroutine at a time.
func (g *Gateway) SetWorld(w *content.World) {
	next := &edition{w, map[string][]byte{}, sync.OnceValue(func() []nav.Place {
		return slices.Collect(w.Atlas.Catchment([]nav.Place{w.Start}).Places)
	})}
	if last := g.world.Load(); last != nil {
		maps.Copy(next.maps, last.maps)
	}
	for _, m := range w.Maps {
		next.maps[string(m.Hash)] = m.Data
	}
	g.world.Store(next)
}
