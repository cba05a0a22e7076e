package admin

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/node"
	"github.com/tickhold/tickhold/world/clock"
)

const (
	// The charts show samples that are samplePause apart, back to maxSamples.
	samplePause = 2 * time.Second
	maxSamples  = 150
)

// dashboardAPI serves what only the dashboard shows: the maps, the traffic between them, and charts.
type dashboardAPI struct {
	*Config
	status *statusAPI

	flowsCall nodeCall[nothing, []node.Flow]
	lookCall  nodeCall[shardName, []entity]

	mu      sync.Mutex
	samples []sample
}

func newDashboardAPI(config *Config, routes *router, status *statusAPI) *dashboardAPI {
	a := &dashboardAPI{Config: config, status: status}
	a.flowsCall = newNodeCall(config, "flows", a.flowsHere)
	a.lookCall = newNodeCall(config, "look", a.lookHere)
	route(routes, "GET /api/history", a.history)
	route(routes, "GET /api/world", a.atlas)
	route(routes, "GET /api/flows", a.flows)
	route(routes, "GET /api/maps/{map}", a.grid)
	route(routes, "GET /api/maps/{map}/shards/{shard}", a.look)
	return a
}

type atlas struct {
	Name     string     `json:"name"`
	TickRate clock.Rate `json:"tick_rate"`
	Maps     []atlasMap `json:"maps"`
}

type atlasMap struct {
	Name  string   `json:"name"`
	Exits []string `json:"exits"`
	// Hash changes when the map's walls or warps do.
	Hash string `json:"hash"`
}

func (a *dashboardAPI) atlas(*http.Request, nothing) (atlas, error) {
	current := a.World()
	all := atlas{Name: current.Name, TickRate: a.TickRate}
	for _, m := range current.Maps {
		exits := []string{}
		for _, w := range m.Grid.Exits() {
			if to := current.Maps[w.To.Map]; to != m && !slices.Contains(exits, to.Name) {
				exits = append(exits, to.Name)
			}
		}
		all.Maps = append(all.Maps, atlasMap{m.Name, exits, fmt.Sprintf("%x", m.Hash)})
	}
	return all, nil
}

// grid answers with a map's encoded MapData.
func (a *dashboardAPI) grid(r *http.Request, _ nothing) ([]byte, error) {
	m, err := a.mapNamed(r.PathValue("map"))
	if err != nil {
		return nil, err
	}
	return m.Data, nil
}

func (a *dashboardAPI) flows(r *http.Request, _ nothing) ([]node.Flow, error) {
	ctx, cancel := context.WithTimeout(r.Context(), collectTimeout)
	defer cancel()
	all := a.flowsCall.everywhere(ctx, nothing{})
	counts, flows := map[node.Flow]uint64{}, []node.Flow{}
	for _, from := range all {
		for _, f := range from.answer {
			counts[node.Flow{From: f.From, To: f.To}] += f.Count
		}
	}
	for f, count := range counts {
		flows = append(flows, node.Flow{From: f.From, To: f.To, Count: count})
	}
	return flows, all.missing()
}

func (a *dashboardAPI) flowsHere(ctx context.Context, _ nothing) ([]node.Flow, error) {
	return a.Node.Flows(ctx)
}

type entity struct {
	Name  string  `json:"name"`
	Kind  string  `json:"kind"`
	State string  `json:"state"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
}

func (a *dashboardAPI) look(r *http.Request, _ nothing) ([]entity, error) {
	m, err := a.mapNamed(r.PathValue("map"))
	if err != nil {
		return nil, err
	}
	number, _ := strconv.Atoi(r.PathValue("shard"))
	which := shardName{m.Name, number}
	if entities, err := a.lookHere(r.Context(), which); entities != nil || err != nil {
		return entities, err
	}
	others := a.lookCall.at(r.Context(), a.others(), which)
	for _, from := range others {
		if from.answer != nil {
			return from.answer, nil
		}
	}
	return nil, others.notFound("the map %s has no shard %q", m.Name, r.PathValue("shard"))
}

// lookHere returns nil if this node has no such shard.
func (a *dashboardAPI) lookHere(ctx context.Context, which shardName) ([]entity, error) {
	seen, open, err := a.Node.Look(ctx, which.Map, which.Number)
	if !open {
		return nil, err
	}
	entities := make([]entity, len(seen))
	for i, f := range seen {
		x, y := float64(f.Position.X)/proto.UnitsPerCell, float64(f.Position.Y)/proto.UnitsPerCell
		entities[i] = entity{f.Name, f.Kind.Label(), f.State.Label(), x, y}
	}
	return entities, err
}

// sample is the realm at one time. Rates are since the sample before.
type sample struct {
	Online    int     `json:"online"`
	Cores     float64 `json:"cores"`
	Handoffs  float64 `json:"handoffs_per_s"`
	SaveLagMS int64   `json:"save_lag_ms"`
	LateTicks float64 `json:"late_ticks_per_s"`
	// Each of these is the highest of any shard: the mean of a second, and the p99 and the worst of 10 s.
	TickMS      float64 `json:"tick_ms"`
	TickP99MS   float64 `json:"tick_p99_ms"`
	TickWorstMS float64 `json:"tick_worst_ms"`
}

func newSample(before, now Status, seconds float64) sample {
	s := sample{
		Online: now.Online, Cores: (now.CPUSeconds - before.CPUSeconds) / seconds, SaveLagMS: now.SaveLagMS,
		Handoffs:  float64(now.Handoffs-before.Handoffs) / seconds,
		LateTicks: float64(now.Overruns-before.Overruns) / seconds,
	}
	for _, shard := range now.Shards {
		s.TickMS = max(s.TickMS, shard.TickMS)
		if recent := shard.Recent; recent != nil {
			s.TickP99MS, s.TickWorstMS = max(s.TickP99MS, recent.P99MS), max(s.TickWorstMS, recent.WorstMS)
		}
	}
	return s
}

func (a *dashboardAPI) record(ctx context.Context) {
	before, _ := a.status.collect(ctx) // if it fails, so will the next
	since := time.Now()
	for pace := time.Tick(samplePause); ; {
		select {
		case <-ctx.Done():
			return
		case <-pace:
		}
		status, err := a.status.collect(ctx)
		if err != nil {
			return
		}
		s := newSample(before, status, time.Since(since).Seconds())
		before, since = status, time.Now()
		a.mu.Lock()
		a.samples = append(a.samples[max(0, len(a.samples)+1-maxSamples):], s)
		a.mu.Unlock()
	}
}

func (a *dashboardAPI) history(*http.Request, nothing) ([]sample, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return append([]sample{}, a.samples...), nil
}
