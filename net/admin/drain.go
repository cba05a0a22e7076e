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

func (a *api) drain(r *http.Request, in Drain) (drained []int, err error) {
	m, err := a.mapNamed(r.PathValue("map"))
	if err != nil {
		return nil, err
	}
	all := a.errands.drainShards.everywhere(r.Context(), shardName{m.Name, in.Shard})
	for _, from := range all {
		drained = append(drained, from.answer...)
	}
	switch {
	case len(drained) == 0:
		return nil, cmp.Or(all[0].err, all.notFound("the map %s has no shard %d", m.Name, in.Shard))
	case in.Shard == 0:
		err = all.shortfall("drained")
	}
	slices.Sort(drained)
	return drained, err
}

func (a *api) drainShardsHere(ctx context.Context, which shardName) (drained []int, err error) {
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

func (a *api) memberNamed(name string) (store.Member, error) {
	if a.Bus == nil {
		return a.Self, refuse(http.StatusConflict, "this node is the realm's only one, so no other could take its players; to drain shards, name their map")
	}
	var names []string
	for _, m := range a.members() {
		if names = append(names, m.Name); m.Name == cmp.Or(name, m.Name) {
			return m, nil
		}
	}
	slices.Sort(names)
	return a.Self, refuse(http.StatusNotFound, "the realm has no node %q, only %s", name, strings.Join(names, ", "))
}

// drainNode only starts the drain. The status shows how far it has come.
func (a *api) drainNode(r *http.Request, in NodeName) (NodeName, error) {
	m, err := a.memberNamed(in.Node)
	if err != nil {
		return in, err
	}
	status, err := a.survey(r.Context())
	if err == nil && !status.CanRelieve(m.Name) {
		err = refuse(http.StatusConflict, "no other node could take the players of %s: it needs one that answers, has the same maps, and is neither draining nor paused", m.Name)
	}
	if err == nil {
		_, err = a.errands.setDraining.on(r.Context(), m, true)
	}
	return NodeName{m.Name}, err
}

func (a *api) undrainNode(r *http.Request, in NodeName) (NodeName, error) {
	m, err := a.memberNamed(in.Node)
	if err == nil {
		_, err = a.errands.setDraining.on(r.Context(), m, false)
	}
	return NodeName{m.Name}, err
}

func (a *api) setDrainingHere(_ context.Context, draining bool) (nothing, error) {
	a.draining.Store(draining)
	a.Node.SetDraining(draining)
	return nothing{}, nil
}
