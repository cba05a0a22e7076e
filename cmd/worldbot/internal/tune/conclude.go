package tune

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// conclude sums up the trials against the server at an address. Found is the settings that the tuned maps had.
func conclude(trials []Trial, found map[string]roster.Size, address string) *Result {
	r := &Result{Trials: trials}
	bestShards, best := bestKnee(trials)
	for _, shards := range counts(trials) {
		k := kneeOf(Steps(trials, shards))
		c := Capacity{Shards: shards, Held: k.held.Bots, Broke: k.broke.Bots}
		c.Limit, c.Evidence = limitAbove(0, k.next.Trials, address)
		r.Capacities = append(r.Capacities, c)
		if shards == bestShards {
			r.Capacity, r.Best = &c, &best.held.Trials[0]
			r.Settings = settings(best.held, trials, found)
		}
	}
	r.Limit, r.Evidence = limitAbove(best.held.Bots, trials, address)
	return r
}

// limitAbove diagnoses the lightest load above so many bots that broke. Of several trials it takes the
// last, which had the most shards.
func limitAbove(bots int, trials []Trial, address string) (load.Limit, string) {
	var wall *Trial
	for _, t := range trials {
		if !t.Held() && t.Bots > bots && (wall == nil || t.Bots <= wall.Bots) {
			wall = &t
		}
	}
	if wall == nil {
		return load.NoLimit, "no threshold broke"
	}
	limit, evidence := load.Diagnose(wall.Report, address)
	return limit, fmt.Sprintf("at %d bots, %s", wall.Bots, evidence)
}

// settings gives each map the count that was best, and the capacity that was seen to hold. It lowers a map's
// capacity only if the server broke with shards no fuller than that, as a light load says nothing against it.
// It has no [shards] of its own, so that it can be added to a config that has one.
func settings(best Step, trials []Trial, found map[string]roster.Size) string {
	held := 0 // it stays so if the server gave no figures
	for _, t := range best.Trials {
		held = max(held, t.fullestShard())
	}
	var tables []string
	for _, area := range slices.Sorted(maps.Keys(found)) {
		capacity := found[area].Capacity
		brokeWithin := func(t Trial) bool {
			return !t.Held() && t.Report.Valid && t.fullestShard() > 0 && t.fullestShard() <= capacity
		}
		if held > capacity || held > 0 && slices.ContainsFunc(trials, brokeWithin) {
			capacity = held
		}
		tables = append(tables, fmt.Sprintf("[%s]\ncount = %d\ncapacity = %d\n",
			tomlfile.Path{"shards", "maps", area}, best.Trials[0].Shards, capacity))
	}
	return strings.Join(tables, "\n")
}

func (t Trial) fullestShard() (most int) {
	for _, characters := range t.Fullest {
		most = max(most, characters)
	}
	return most
}

// Headline returns the capacity and its count of shards, as a sentence.
func (r *Result) Headline() string {
	text := "No load held every time."
	if c := r.Capacity; c != nil {
		text = fmt.Sprintf("The capacity is %s, with %s.", c.Range(), c.Name())
	}
	if r.CutShort {
		text += " The search was cut short, so that is not certain."
	}
	return text
}

// LimitSentence names the limit, and gives the evidence.
func (r *Result) LimitSentence() string {
	if r.Limit == load.NoLimit {
		return "No limit was met."
	}
	return fmt.Sprintf("The limit is %s: %s.", r.Limit, r.Evidence)
}
