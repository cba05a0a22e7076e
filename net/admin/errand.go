package admin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tickhold/tickhold/net/cluster"
	"github.com/tickhold/tickhold/shard/node"
	"github.com/tickhold/tickhold/shard/store"
)

// errand is one node's part of a request. The node that took the request checks it, runs the
// errand on the nodes that it concerns, and alone records it.
type errand[In, Out any] struct {
	api  *api
	name string
	here func(context.Context, In) (Out, error)
}

type errands struct {
	status      errand[nothing, report]
	who         errand[nothing, []Whereabouts]
	flows       errand[nothing, []node.Flow]
	look        errand[shardName, []figure]
	order       errand[order, outcome]
	amend       errand[accountName, nothing]
	expel       errand[int64, nothing]
	announce    errand[Announcement, nothing]
	drainShards errand[shardName, []int]
	setDraining errand[bool, nothing]
	resize      errand[resizing, nothing]
	residents   errand[Residents, nothing]
	reload      errand[nothing, Reloaded]
}

func (a *api) newErrands() errands {
	return errands{
		status:      offer(a, "status", a.statusHere),
		who:         offer(a, "who", a.whoHere),
		flows:       offer(a, "flows", a.flowsHere),
		look:        offer(a, "look", a.lookHere),
		order:       offer(a, "order", a.orderHere),
		amend:       offer(a, "amend", a.amendHere),
		expel:       offer(a, "expel", a.expelHere),
		announce:    offer(a, "announce", a.announceHere),
		drainShards: offer(a, "drain_shards", a.drainShardsHere),
		setDraining: offer(a, "set_draining", a.setDrainingHere),
		resize:      offer(a, "resize", a.resizeHere),
		residents:   offer(a, "residents", a.setResidentsHere),
		reload:      offer(a, "reload", a.reloadHere),
	}
}

func offer[In, Out any](a *api, name string, here func(context.Context, In) (Out, error)) errand[In, Out] {
	if name = "admin." + name; a.Bus != nil {
		cluster.Serve(a.Bus, name, here)
	}
	return errand[In, Out]{a, name, here}
}

// others returns the rest of the realm's nodes, as the database last had them.
func (a *api) others() []store.Member {
	if a.Bus == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.Node.Members()), func(m store.Member) bool { return m.ID == a.Self.ID })
}

// members has this node first.
func (a *api) members() []store.Member { return append([]store.Member{a.Self}, a.others()...) }

type reply[Out any] struct {
	store.Member
	answer Out
	err    error
}

type replies[Out any] []reply[Out]

// at runs the errand on some nodes at once.
func (e errand[In, Out]) at(ctx context.Context, nodes []store.Member, in In) replies[Out] {
	all := make(replies[Out], len(nodes))
	var asking sync.WaitGroup
	for i, m := range nodes {
		asking.Go(func() {
			r := &all[i]
			if r.Member = m; m.ID == e.api.Self.ID {
				r.answer, r.err = e.here(ctx, in)
			} else {
				r.answer, r.err = cluster.Ask[Out](ctx, e.api.Bus, m.ID, e.name, in)
			}
		})
	}
	asking.Wait()
	return all
}

// on runs the errand on one node.
func (e errand[In, Out]) on(ctx context.Context, m store.Member, in In) (Out, error) {
	only := e.at(ctx, []store.Member{m}, in)
	if only[0].err != nil && m.ID != e.api.Self.ID {
		return only[0].answer, refuse(http.StatusServiceUnavailable, "%s", only.failures())
	}
	return only[0].answer, only[0].err
}

func (e errand[In, Out]) everywhere(ctx context.Context, in In) replies[Out] {
	return e.at(ctx, e.api.members(), in)
}

// hereFirst asks the others only if this node has found nothing wrong. They get their own
// time, and more if this one took long.
func (e errand[In, Out]) hereFirst(ctx context.Context, in In) replies[Out] {
	began := time.Now()
	all := e.at(ctx, []store.Member{e.api.Self}, in)
	if all[0].err != nil {
		return all
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience+2*time.Since(began))
	defer cancel()
	return append(all, e.at(ctx, e.api.others(), in)...)
}

// failures says in one line what went wrong on which node, or returns "".
func (all replies[Out]) failures() string {
	var each []string
	for _, r := range all {
		switch {
		case errors.Is(r.err, cluster.ErrDown), errors.Is(r.err, cluster.ErrUnreached):
			each = append(each, fmt.Sprintf("the node %s did not answer, as %v", r.Name, r.err))
		case r.err != nil:
			each = append(each, fmt.Sprintf("the node %s: %s", r.Name, strings.ReplaceAll(r.err.Error(), "\n", ", and ")))
		}
	}
	return strings.Join(each, "; ")
}

// shortfall returns the refusal of a command that some node has not obeyed, or nil. The first
// reply must be this node's.
func (all replies[Out]) shortfall(done string) error {
	var obeyed []string
	for _, r := range all {
		if r.err == nil {
			obeyed = append(obeyed, r.Name)
		}
	}
	if len(obeyed) == 0 || len(obeyed) == len(all) {
		return all[0].err
	}
	return refuse(http.StatusServiceUnavailable, "%s only on %s; %s", done, strings.Join(obeyed, ", "), all.failures())
}

// notFound returns the refusal for something that none of the nodes that answered has.
func (all replies[Out]) notFound(format string, args ...any) error {
	if missed := all.failures(); missed != "" {
		return refuse(http.StatusServiceUnavailable, "%s within reach; %s", fmt.Sprintf(format, args...), missed)
	}
	return refuse(http.StatusNotFound, format, args...)
}

// incomplete goes with an answer that lacks the part of some node. That is sent all the same,
// with this in [warningHeader].
type incomplete string

const warningHeader = "Tickhold-Warning"

func (i incomplete) Error() string { return string(i) }

// gaps is shortfall for a question.
func (all replies[Out]) gaps() error {
	if missed := all.failures(); missed != "" && all[0].err == nil {
		return incomplete(missed)
	}
	return all[0].err
}
