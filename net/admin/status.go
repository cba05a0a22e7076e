package admin

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/shard/engine"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/node"
	"github.com/tickhold/tickhold/shard/roster"
)

// collectTimeout is how long a request that is polled waits for other nodes.
const collectTimeout = time.Second

// Status describes a realm. Its numbers are the totals of the nodes that answered.
type Status struct {
	node.Status
	// Placed is Shards, each with its node.
	Placed []Shard `json:"shards"`
	// Nodes is empty on SQLite. Node is the name of the one that was asked.
	Nodes          []NodeStatus   `json:"nodes,omitempty"`
	Node           string         `json:"node,omitempty"`
	World          string         `json:"world"`
	Connections    int            `json:"connections"`
	MaxConnections int            `json:"max_connections"`
	Drops          map[string]int `json:"drops"`
	// CPUSeconds is the time that it has used, on so many Cores.
	CPUSeconds float64 `json:"cpu_seconds"`
	Cores      int     `json:"cores"`
	// WorldDigest changes when a reload finds that the world's files have.
	WorldDigest string `json:"world_digest"`
}

// UnmarshalJSON fills Shards as well as Placed.
func (s *Status) UnmarshalJSON(text []byte) error {
	type plain Status
	err := json.Unmarshal(text, (*plain)(s))
	s.fillShards()
	return err
}

func (s *Status) fillShards() {
	s.Shards = nil
	for _, placed := range s.Placed {
		s.Shards = append(s.Shards, placed.ShardStatus)
	}
}

// Shard is a shard, and on PostgreSQL the name of its node.
type Shard struct {
	node.ShardStatus
	Node string `json:"node,omitempty"`
}

// NodeStatus describes a node that holds a lease.
type NodeStatus struct {
	Name      string `json:"name"`
	Address   string `json:"address"`
	WebSocket string `json:"websocket"`
	Draining  bool   `json:"draining"`
	// MapsDiffer is whether it runs other maps than the node that was asked.
	MapsDiffer bool `json:"maps_differ"`
	// Unless it Answered, Error says why not, and the rest is unknown.
	Answered bool   `json:"answered"`
	Error    string `json:"error,omitempty"`

	// Paused is whether its lease has lapsed.
	Paused      bool  `json:"paused"`
	Online      int   `json:"online"`
	Queued      int   `json:"queued"`
	Connections int   `json:"connections"`
	Shards      int   `json:"shards"`
	SaveLagMS   int64 `json:"save_lag_ms"`
	// AwaitsLeftovers is whether loot or timers may be on their way to it or from it.
	AwaitsLeftovers bool `json:"awaits_leftovers"`
	// CutOffFrom names the nodes that it does not hear.
	CutOffFrom []string `json:"cut_off_from,omitempty"`
}

// report is one node's part of a [Status].
type report struct {
	Status                             node.Status
	Connections, MaxConnections, Cores int
	Drops                              map[string]int
	CPU                                time.Duration
	Draining                           bool
	Maps                               string
}

// statusAPI reports the state of the realm, and the health of this node.
type statusAPI struct {
	*Config
	totals   totals
	draining atomic.Bool

	statusCall nodeCall[nothing, report]
	whoCall    nodeCall[nothing, []Whereabouts]
}

func newStatusAPI(config *Config, routes *router) *statusAPI {
	a := &statusAPI{Config: config}
	a.statusCall = newNodeCall(config, "status", a.statusHere)
	a.whoCall = newNodeCall(config, "who", a.whoHere)
	route(routes, "GET /api/status", a.status)
	route(routes, "GET /api/who", a.who)
	return a
}

func (a *statusAPI) statusHere(ctx context.Context, _ nothing) (report, error) {
	status, err := a.Node.Status(ctx)
	return report{
		status, a.Gateway.Connections(), a.MaxConnections, runtime.GOMAXPROCS(0), a.Gateway.Drops(), a.CPU(),
		a.draining.Load(), engine.MapsDigest(a.World()),
	}, err
}

func (a *statusAPI) status(r *http.Request, _ nothing) (Status, error) { return a.collect(r.Context()) }

// collect needs neither the database nor any other node.
func (a *statusAPI) collect(ctx context.Context) (Status, error) {
	all := a.statusCall.at(ctx, a.members()[:1], nothing{})
	if all[0].err != nil {
		return Status{}, all[0].err
	}
	ctx, cancel := context.WithTimeout(ctx, collectTimeout)
	defer cancel()
	all = append(all, a.statusCall.at(ctx, a.others(), nothing{})...)
	current := a.World()
	s := Status{
		World: current.Name, WorldDigest: hex.EncodeToString(current.Digest[:]), Node: a.Self.Name, Placed: []Shard{},
	}
	for _, from := range all {
		s.add(from)
		if a.Self.ID != 0 {
			s.Nodes = append(s.Nodes, describeNode(from, all))
		}
	}
	a.totals.count(all, &s)
	if len(all) > 1 {
		slices.SortFunc(s.Nodes, func(x, y NodeStatus) int { return strings.Compare(x.Name, y.Name) })
		slices.SortFunc(s.Placed, func(x, y Shard) int {
			return cmp.Or(strings.Compare(x.Map, y.Map), cmp.Compare(x.Number, y.Number),
				strings.Compare(x.Node, y.Node))
		})
	}
	s.fillShards()
	return s, nil
}

func (s *Status) add(from reply[report]) {
	r, part := from.answer, from.answer.Status
	s.People += part.People
	s.Online, s.Queued, s.SaveLagMS = s.Online+part.Online, s.Queued+part.Queued, max(s.SaveLagMS, part.SaveLagMS)
	s.Settling, s.Stalled, s.Paused = s.Settling || part.Settling, s.Stalled || part.Stalled, s.Paused || part.Paused
	s.SaveError = cmp.Or(s.SaveError, part.SaveError)
	s.Connections += r.Connections
	s.MaxConnections += r.MaxConnections
	s.Cores += r.Cores
	for _, one := range part.Shards {
		s.Placed = append(s.Placed, Shard{one, from.Name})
	}
}

func describeNode(from reply[report], all replies[report]) NodeStatus {
	r, ours := from.answer, all[0].answer.Maps
	n := NodeStatus{Name: from.Name, Address: from.Address, WebSocket: from.WebSocket}
	if from.err != nil {
		n.Draining, n.MapsDiffer, n.Error = from.Draining, from.Maps != ours, from.err.Error()
		return n
	}
	n.Answered, n.Draining, n.MapsDiffer, n.Paused = true, r.Draining, r.Maps != ours, r.Status.Paused
	n.Online, n.Queued, n.Connections = r.Status.Online, r.Status.Queued, r.Connections
	n.Shards, n.SaveLagMS = len(r.Status.Shards), r.Status.SaveLagMS
	n.AwaitsLeftovers = r.Status.AwaitsLeftovers
	for _, other := range all {
		if slices.Contains(r.Status.Unreachable, other.ID) {
			n.CutOffFrom = append(n.CutOffFrom, other.Name)
		}
	}
	return n
}

// totals keeps the last counters of every node that has answered, so that the realm's do not
// go back when one falls silent or leaves.
type totals struct {
	mu     sync.Mutex
	byNode map[shard.NodeID]counters
}

type counters struct {
	handoffs, ticks, overruns, degraded uint64
	cpu                                 time.Duration
	drops                               map[string]int
}

func (t *totals) count(all replies[report], s *Status) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byNode == nil {
		t.byNode = map[shard.NodeID]counters{}
	}
	for _, from := range all {
		if r := from.answer; from.err == nil && r.CPU >= t.byNode[from.ID].cpu {
			t.byNode[from.ID] = counters{
				r.Status.Handoffs, r.Status.Ticks, r.Status.Overruns, r.Status.DegradedTicks, r.CPU, r.Drops,
			}
		}
	}
	s.Drops = map[string]int{}
	for _, c := range t.byNode {
		s.Handoffs, s.Ticks, s.Overruns = s.Handoffs+c.handoffs, s.Ticks+c.ticks, s.Overruns+c.overruns
		s.DegradedTicks += c.degraded
		s.CPUSeconds += c.cpu.Seconds()
		for reason, count := range c.drops {
			s.Drops[reason] += count
		}
	}
}

// Whereabouts is where a character is, and on PostgreSQL the name of its node.
type Whereabouts struct {
	roster.Whereabouts
	Node string `json:"node,omitempty"`
}

func (a *statusAPI) who(r *http.Request, _ nothing) ([]Whereabouts, error) {
	var area string
	if name := r.URL.Query().Get("map"); name != "" {
		m, err := a.mapNamed(name)
		if err != nil {
			return nil, err
		}
		area = m.Name
	}
	all, list, listed := a.whoCall.everywhere(r.Context(), nothing{}), []Whereabouts{}, map[string]bool{}
	for _, from := range all {
		for _, w := range from.answer {
			if w.Map == cmp.Or(area, w.Map) && !listed[w.Name] { // two nodes may each have seen one that was crossing
				list, listed[w.Name] = append(list, w), true
			}
		}
	}
	return list, all.missing()
}

func (a *statusAPI) whoHere(ctx context.Context, _ nothing) (list []Whereabouts, err error) {
	here, err := a.Node.Who(ctx)
	for _, w := range here {
		list = append(list, Whereabouts{w, a.Self.Name})
	}
	return list, err
}
