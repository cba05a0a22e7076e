package admin

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/tickhold/tickhold/shard/node"
)

// scriptErrorAPI lists the lines of the game's code that have failed, on any node.
type scriptErrorAPI struct {
	call nodeCall[nothing, []node.ScriptError]
}

func addScriptErrorAPI(config *Config, routes *router) {
	here := func(context.Context, nothing) ([]node.ScriptError, error) { return config.Node.ScriptErrors(), nil }
	a := scriptErrorAPI{newNodeCall(config, "script_errors", here)}
	route(routes, "GET /api/script-errors", a.list)
}

func (a scriptErrorAPI) list(r *http.Request, _ nothing) ([]node.ScriptError, error) {
	ctx, cancel := context.WithTimeout(r.Context(), collectTimeout)
	defer cancel()
	all := a.call.everywhere(ctx, nothing{})
	var failures []node.ScriptError
	for _, from := range all {
		failures = append(failures, from.answer...)
	}
	return mergeScriptErrors(failures), all.missing()
}

// mergeScriptErrors returns one entry for each line, the latest first, with the sum of its counts.
func mergeScriptErrors(failures []node.ScriptError) []node.ScriptError {
	slices.SortStableFunc(failures, func(a, b node.ScriptError) int { return cmp.Compare(b.Time, a.Time) })
	merged := []node.ScriptError{}
	for _, e := range failures {
		at := slices.IndexFunc(merged, func(m node.ScriptError) bool { return m.File == e.File && m.Line == e.Line })
		if at >= 0 {
			merged[at].Count += e.Count
		} else {
			merged = append(merged, e)
		}
	}
	return merged[:min(len(merged), node.MaxScriptErrors)]
}
