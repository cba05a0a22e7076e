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
	"github.com/tickhold/tickhold/shard/store"
)

// nodeCall is the part of a request that each node does for itself. The node that took the request checks it,
// makes the call on the nodes that it concerns, and is the only one to log it.
type nodeCall[In, Out any] struct {
	config *Config
	name   string
	here   func(context.Context, In) (Out, error)
}

// newNodeCall also has this node answer the call when others make it.
func newNodeCall[In, Out any](c *Config, name string, here func(context.Context, In) (Out, error)) nodeCall[In, Out] {
	call := nodeCall[In, Out]{c, "admin." + name, here}
	if c.Bus != nil {
		cluster.Serve(c.Bus, call.name, here)
	}
	return call
}

// others returns the rest of the realm's nodes, as the database last had them.
func (c *Config) others() []store.Member {
	if c.Bus == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Node.Members()), func(m store.Member) bool { return m.ID == c.Self.ID })
}

// members has this node first.
func (c *Config) members() []store.Member { return append([]store.Member{c.Self}, c.others()...) }

type reply[Out any] struct {
	store.Member
	answer Out
	err    error
}

type replies[Out any] []reply[Out]

// at makes the call on some nodes at once.
func (n nodeCall[In, Out]) at(ctx context.Context, nodes []store.Member, in In) replies[Out] {
	all := make(replies[Out], len(nodes))
	var asking sync.WaitGroup
	for i, m := range nodes {
		asking.Go(func() {
			r := &all[i]
			r.Member = m
			if m.ID == n.config.Self.ID {
				r.answer, r.err = n.here(ctx, in)
			} else {
				r.answer, r.err = cluster.Ask[Out](ctx, n.config.Bus, m.ID, n.name, in)
			}
		})
	}
	asking.Wait()
	return all
}

// on makes the call on one node.
func (n nodeCall[In, Out]) on(ctx context.Context, m store.Member, in In) (Out, error) {
	only := n.at(ctx, []store.Member{m}, in)
	if only[0].err != nil && m.ID != n.config.Self.ID {
		return only[0].answer, refuse(http.StatusServiceUnavailable, "%s", only.failures())
	}
	return only[0].answer, only[0].err
}

func (n nodeCall[In, Out]) everywhere(ctx context.Context, in In) replies[Out] {
	return n.at(ctx, n.config.members(), in)
}

// hereFirst asks the others only if this node has found nothing wrong. They get their own
// time, and more if this one took long.
func (n nodeCall[In, Out]) hereFirst(ctx context.Context, in In) replies[Out] {
	began := time.Now()
	all := n.at(ctx, []store.Member{n.config.Self}, in)
	if all[0].err != nil {
		return all
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout+2*time.Since(began))
	defer cancel()
	return append(all, n.at(ctx, n.config.others(), in)...)
}

// failures says in one line what went wrong on which node, or returns "".
func (all replies[Out]) failures() string {
	var each []string
	for _, r := range all {
		switch {
		case errors.Is(r.err, cluster.ErrDown), errors.Is(r.err, cluster.ErrUnreached):
			each = append(each, fmt.Sprintf("the node %s did not answer, as %v", r.Name, r.err))
		case r.err != nil:
			cause := strings.ReplaceAll(r.err.Error(), "\n", ", and ")
			each = append(each, fmt.Sprintf("the node %s: %s", r.Name, cause))
		}
	}
	return strings.Join(each, "; ")
}

// partialFailure returns the refusal of a command that some node has not carried out, or nil. The first
// reply must be this node's.
func (all replies[Out]) partialFailure(done string) error {
	var succeeded []string
	for _, r := range all {
		if r.err == nil {
			succeeded = append(succeeded, r.Name)
		}
	}
	if len(succeeded) == 0 || len(succeeded) == len(all) {
		return all[0].err
	}
	return refuse(http.StatusServiceUnavailable, "%s only on %s; %s",
		done, strings.Join(succeeded, ", "), all.failures())
}

// notFound returns the refusal for something that none of the nodes that answered has.
func (all replies[Out]) notFound(format string, args ...any) error {
	if missed := all.failures(); missed != "" {
		return refuse(http.StatusServiceUnavailable, "%s within reach; %s", fmt.Sprintf(format, args...), missed)
	}
	return refuse(http.StatusNotFound, format, args...)
}

// incomplete accompanies an answer that lacks the part of some node. The answer is still sent,
// with this text in [warningHeader].
type incomplete string

const warningHeader = "Tickhold-Warning"

func (i incomplete) Error() string { return string(i) }

// missing returns this node's error, or else an [incomplete] if another node has not answered a query.
func (all replies[Out]) missing() error {
	if missed := all.failures(); missed != "" && all[0].err == nil {
		return incomplete(missed)
	}
	return all[0].err
}
