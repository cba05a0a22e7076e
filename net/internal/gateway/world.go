package gateway

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
)

// servedWorld is the world that a gateway serves at one time. It never changes.
type servedWorld struct {
	*content.World
	// maps has the data of each by its hash. Those of earlier worlds stay for keptMaps, as
	// their shards take a while to empty.
	maps map[string]servedMap
	// reachable has, by map, the cells that one can walk to from the start without opening a door.
	reachable func() []*nav.CellSet
	dungeons  []*proto.Place
}

type servedMap struct {
	data []byte
	// json converts the data when it is first called, which takes too long for a hub's goroutine.
	json    func() []byte
	retired time.Time
}

// keptMaps is longer than any drain.
const keptMaps = 2 * time.Hour

// maxDungeons is how many a Welcome names.
const maxDungeons = 16

// SetWorld has the gateway go on with another world. Call it before the realm does, and
// from one goroutine at a time.
func (g *Gateway) SetWorld(w *content.World) {
	next := &servedWorld{w, map[string]servedMap{}, sync.OnceValue(func() []*nav.CellSet {
		return w.Atlas.Reachable(w.Start, w.ShutDoors()...)
	}), nil}
	if last := g.world.Load(); last != nil {
		for hash, m := range last.maps {
			m.retired = cmp.Or(m.retired, time.Now())
			if time.Since(m.retired) < keptMaps {
				next.maps[hash] = m
			}
		}
	}
	for _, m := range w.Maps {
		data := m.Data // so that a retired map does not keep its world in memory
		asJSON := sync.OnceValue(func() []byte { return mapAsJSON(data) })
		next.maps[string(m.Hash)] = servedMap{data: data, json: asJSON}
		for _, warp := range m.Grid.Exits() {
			named := func(p *proto.Place) bool { return p.Map == w.Maps[warp.To.Map].Name }
			if w.LeadsIntoDungeon(m, warp) && len(next.dungeons) < maxDungeons &&
				!slices.ContainsFunc(next.dungeons, named) {
				next.dungeons = append(next.dungeons, w.Named(warp.To))
			}
		}
	}
	g.world.Store(next)
}
