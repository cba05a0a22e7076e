package admin

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
)

// Drain is the body of a request to drain a map. With no Shard it means all of the map's.
type Drain struct {
	Shard int `json:"shard,omitempty"`
}

// NodeName is the body of a request to drain a node or to call that off, and its answer. With
// no Node it means the one that is asked.
type NodeName struct {
	Node string `json:"node,omitempty"`
}

// shardName names a shard.
type shardName struct {
	Map    string
	Number int
}

// drainAPI empties shards and nodes.
type drainAPI struct {
	*Config
	status *statusAPI

	drainShardsCall nodeCall[shardName, []int]
	setDrainingCall nodeCall[bool, nothing]
}

func addDrainAPI(config *Config, routes *router, status *statusAPI) {
	a := &drainAPI{Config: config, status: status}
	a.drainShardsCall = newNodeCall(config, "drain_shards", a.drainShardsHere)
	a.setDrainingCall = newNodeCall(config, "set_draining", a.setDrainingHere)
	route(routes, "POST /api/maps/{map}/drain", a.drain)
	route(routes, "POST /api/drain", a.drainNode)
	route(routes, "POST /api/undrain", a.undrainNode)
}

func (a *drainAPI) drain(r *http.Request, in Drain) (drained []int, err error) {
	m, err := a.mapNamed(r.PathValue("map"))
	if err != nil {
		return nil, err
	}
	all := a.drainShardsCall.everywhere(r.Context(), shardName{m.Name, in.Shard})
	for _, from := range all {
		drained = append(drained, from.answer...)
	}
	switch {
	case len(drained) == 0:
		return nil, cmp.Or(all[0].err, all.notFound("the map %s has no shard %d", m.Name, in.Shard))
	case in.Shard == 0:
		err = all.partialFailure("drained")
	}
	slices.Sort(drained)
	return drained, err
}

func (a *drainAPI) drainShardsHere(ctx context.Context, which shardName) (drained []int, err error) {
	status, err := a.Node.Status(ctx)
	for _, s := range status.Shards {
		if s.Map == which.Map && s.Number == cmp.Or(which.Number, s.Number) {
			drained = append(drained, s.Number)
			a.Node.Send(roster.Drain{Map: s.Map, Number: s.Number})
		}
	}
	return drained, err
}

// CanRelieve reports whether some node could take the shards of the one with a name.
func (s Status) CanRelieve(name string) bool {
	at := slices.IndexFunc(s.Nodes, func(n NodeStatus) bool { return n.Name == name })
	return at >= 0 && slices.ContainsFunc(s.Nodes, func(n NodeStatus) bool {
		return n.Name != name && n.Answered && !n.Draining && !n.Paused && n.MapsDiffer == s.Nodes[at].MapsDiffer
	})
}

func (a *drainAPI) memberNamed(name string) (store.Member, error) {
	if a.Bus == nil {
		return a.Self, refuse(http.StatusConflict,
			"this node is the realm's only one, so no other could take its players; to drain shards, name their map")
	}
	var names []string
	for _, m := range a.members() {
		names = append(names, m.Name)
		if m.Name == cmp.Or(name, m.Name) {
			return m, nil
		}
	}
	slices.Sort(names)
	return a.Self, refuse(http.StatusNotFound, "the realm has no node %q, only %s", name, strings.Join(names, ", "))
}

// drainNode only starts the drain. The status shows how far it has come.
func (a *drainAPI) drainNode(r *http.Request, in NodeName) (NodeName, error) {
	m, err := a.memberNamed(in.Node)
	if err != nil {
		return in, err
	}
	status, err := a.status.collect(r.Context())
	if err == nil && !status.CanRelieve(m.Name) {
		err = refuse(http.StatusConflict, "no other node could take the players of %s: "+
			"it needs one that answers, has the same maps, and is neither draining nor paused", m.Name)
	}
	if err == nil {
		_, err = a.setDrainingCall.on(r.Context(), m, true)
	}
	return NodeName{m.Name}, err
}

func (a *drainAPI) undrainNode(r *http.Request, in NodeName) (NodeName, error) {
	m, err := a.memberNamed(in.Node)
	if err == nil {
		_, err = a.setDrainingCall.on(r.Context(), m, false)
	}
	return NodeName{m.Name}, err
}

func (a *drainAPI) setDrainingHere(_ context.Context, draining bool) (nothing, error) {
	a.status.draining.Store(draining)
	a.Node.SetDraining(draining)
	return nothing{}, nil
}
