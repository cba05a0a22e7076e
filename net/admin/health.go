package admin

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/shard/node"
)

// probe answers a health check of this node: with "ok", or with a line for each of its problems.
func (a *statusAPI) probe(problemsOf func(node.Status) []string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
		defer cancel()
		status, err := a.Node.Status(ctx)
		if err != nil {
			http.Error(w, "the realm does not answer", http.StatusServiceUnavailable)
			return
		}
		if problems := problemsOf(status); len(problems) > 0 {
			http.Error(w, strings.Join(problems, "\n"), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}

// livenessProblems is empty, because a node is alive if its roster answers at all.
func livenessProblems(node.Status) []string { return nil }

// readinessProblems lists why new players should not be sent to this node. Anyone may read the
// list, so it names no map, file or address.
func (a *statusAPI) readinessProblems(status node.Status) (problems []string) {
	shardStalled := slices.ContainsFunc(status.Shards, func(s node.ShardStatus) bool { return s.Stalled })
	for _, check := range []struct {
		failed  bool
		problem string
	}{
		{status.Paused, "the node is paused, as it cannot renew its lease"},
		{status.Stalled, "saves are not reaching the database"},
		{status.DatabaseLost, "the database was deleted, replaced or emptied; the log says where the realm is kept"},
		{shardStalled, "a shard is stalled"},
		{a.Bus != nil && !a.Bus.Connected(), "the node is not connected to NATS"},
		{a.draining.Load(), "the node is draining"},
	} {
		if check.failed {
			problems = append(problems, check.problem)
		}
	}
	return problems
}
