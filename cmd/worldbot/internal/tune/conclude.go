package tune

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/world/tomlfile"
)

func conclude(trials []Trial, plan load.Plan) *Result {
	r := &Result{Trials: trials, Limit: load.NoLimit, Evidence: "no threshold broke"}
	for i := range trials {
		if t := &trials[i]; t.Broke == "" && (r.Best == nil || t.Bots > r.Best.Bots) {
			r.Best = t
		}
	}
	if r.Best != nil {
		r.Settings = settings(r.Best)
	}
	// The limit is what broke the lightest load above the best, with the most shards.
	var wall *Trial
	for i := range trials {
		t := &trials[i]
		if t.Broke != "" && (r.Best == nil || t.Bots > r.Best.Bots) && (wall == nil || t.Bots <= wall.Bots) {
			wall = t
		}
	}
	if wall != nil {
		r.Limit, r.Evidence = load.Diagnose(wall.Report, plan.Address)
		r.Evidence = fmt.Sprintf("at %d bots, %s", wall.Bots, r.Evidence)
	}
	return r
}

// settings gives each map the count that was best, and the capacity that was seen to hold.
func settings(best *Trial) string {
	var out strings.Builder
	fmt.Fprintln(&out, "[shards]")
	most := 1
	for _, fullest := range best.Fullest {
		most = max(most, fullest)
	}
	for _, area := range slices.Sorted(maps.Keys(best.Fullest)) {
		fmt.Fprintf(&out, "\n[%s]\ncount = %d\ncapacity = %d\n",
			tomlfile.Path{"shards", "maps", area}, best.Shards, most)
	}
	return out.String()
}
