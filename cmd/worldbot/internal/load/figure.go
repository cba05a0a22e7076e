package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/suggest"
)

// Figure is one number of a report, which a threshold can bound and two reports can be compared by.
type Figure struct {
	Name string
	// Unit is "ms", "%" or empty.
	Unit string
	Read reading
	// Share, if set, reads the figure as a percentage of its whole.
	Share reading
}

type reading = func(*Report) (value float64, measured bool)

var statistics = []string{"mean", "p50", "p99", "max"}

func total[N int | int64 | float64](name string, read func(*Report) N) Figure {
	return Figure{Name: name, Read: func(r *Report) (float64, bool) { return float64(read(r)), true }}
}

func serverFigure(name, unit string, read func(*Server) float64) Figure {
	return Figure{Name: name, Unit: unit, Read: func(r *Report) (float64, bool) {
		if r.Server == nil {
			return 0, false
		}
		return read(r.Server), true
	}}
}

func latencyFigures(name string, of func(*Report) Latency) (all []Figure) {
	for i, statistic := range statistics {
		all = append(all, Figure{Name: name + " " + statistic, Unit: "ms", Read: func(r *Report) (float64, bool) {
			l := of(r)
			return []float64{l.Mean, l.P50, l.P99, l.Max}[i], l.Count > 0
		}})
	}
	return append(all, total(name+" count", func(r *Report) int64 { return of(r).Count }))
}

// fixedFigures lists the figures that every report has.
func fixedFigures() (all []Figure) {
	for i, named := range new(Latencies).Named() {
		of := func(r *Report) Latency { return r.Latency.Named()[i].Latency }
		all = append(all, latencyFigures(named.Name, of)...)
	}
	all = append(all, latencyFigures(ownLag, func(r *Report) Latency { return r.Lag })...)
	return slices.Concat(all, playFigures, botFigures, costFigures)
}

var playFigures = []Figure{
	total("kills", func(r *Report) int { return r.Kills }),
	total("handoffs", func(r *Report) int { return r.Handoffs }),
	total("crossings", func(r *Report) int { return r.Crossings }),
	total("deaths", func(r *Report) int { return r.Deaths }),
	total("resurrections", func(r *Report) int { return r.Resurrections }),
	total("pick_ups", func(r *Report) int { return r.PickUps }),
	total("trades", func(r *Report) int { return r.Trades }),
	total("quests", func(r *Report) int { return r.Quests }),
	total("quests started", func(r *Report) int { return r.AllQuests().Started }),
	total("quests stuck", func(r *Report) int { return r.AllQuests().Stuck }),
	total("casts", func(r *Report) int { return r.Casts }),
	total("lines_heard", func(r *Report) int { return r.LinesHeard }),
	total("deaths_in_one_tick", func(r *Report) int { return r.DeathsInOneTick }),
	total("dungeons parties", func(r *Report) int { return r.Dungeons.Parties }),
	total("dungeons shards", func(r *Report) int { return r.Dungeons.Shards }),
	total("dungeons bots", func(r *Report) int { return r.Dungeons.Bots }),
	total("dungeons finished", func(r *Report) int { return r.Dungeons.Finished }),
	partFigure("refusals", func(r *Report) (*Report, bool) { return r, true }, (*Report).Refused, commands),
}

var botFigures = []Figure{
	total("seconds", func(r *Report) float64 { return r.Seconds }),
	total("bots requested", func(r *Report) int { return r.Bots.Requested }),
	total("bots online", func(r *Report) int { return r.Bots.Online }),
	total("bots active", func(r *Report) int { return r.Bots.Active }),
	total("bots failed", func(r *Report) int { return r.Bots.Failed }),
	total("bots queued", func(r *Report) int { return r.Bots.Queued }),
	total("bots peak", func(r *Report) int { return r.Bots.Peak }),
	total("returns checked", func(r *Report) int { return r.Returns.Checked }),
	total("returns set_back", func(r *Report) int { return r.Returns.SetBack }),
	total("returns unseen", func(r *Report) int { return r.Returns.Unseen }),
	total("violation_count", func(r *Report) int { return r.ViolationCount }),
	{Name: "held_bots", Read: func(r *Report) (float64, bool) {
		return float64(cmp.Or(r.Ramp, new(Ramp)).HeldBots), r.Ramp != nil
	}},
}

var costFigures = []Figure{
	total("updates_per_s", func(r *Report) float64 { return r.UpdatesPerSecond }),
	total("bytes_per_s", func(r *Report) float64 { return r.BytesPerSecond }),
	total("mean_seen", func(r *Report) float64 { return r.MeanSeen }),
	total("own_cores", func(r *Report) float64 { return r.OwnCores }),
	{Name: "delivered_share", Unit: "%", Read: func(r *Report) (float64, bool) {
		return 100 * r.Delivered, r.Delivered > 0
	}},
	serverFigure("late_ticks", "%", func(s *Server) float64 { return 100 * s.LateTicks }),
	serverFigure("cores_used", "", func(s *Server) float64 { return s.CoresUsed }),
	serverFigure("max_save_lag", "ms", func(s *Server) float64 { return float64(s.MaxSaveLagMS) }),
}

// Refused returns how many commands were refused.
func (r *Report) Refused() (count int) {
	for _, n := range r.Refusals {
		count += n
	}
	return count
}

func commands(r *Report) int { return int(r.Latency.Command.Count) }

// family is the figures that have a name from a script or a world in them, such as "timing buy p99".
type family struct {
	words   string
	figures func(prefix, name string) []Figure
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// lookUp prefers the very name, and otherwise ignores case.
func lookUp[V any](m map[string]V, name string) (value V, found bool) {
	if value, ok := m[name]; ok {
		return value, true
	}
	for _, key := range sortedKeys(m) {
		if strings.EqualFold(key, name) {
			return m[key], true
		}
	}
	return value, false
}

var families = []family{
	{"timing", timingFigures},
	{"count", countFigures},
	{"check", checkFigures},
	{"quest", questFigures},
	{"kills on", breakdown(func(r *Report) map[string]int { return r.KillsByMap }, nil)},
	{"handoffs into", breakdown(func(r *Report) map[string]int { return r.HandoffsByMap }, nil)},
	{"resurrections by", breakdown(func(r *Report) map[string]int { return r.RevivalsByWay }, proto.Revival_value)},
	{"refusals for", breakdown(func(r *Report) map[string]int { return r.Refusals }, proto.Reason_value)},
}

// breakdown returns the figures of a total's parts. If the parts are the values of an enum, no other name is one.
func breakdown(of func(*Report) map[string]int, enum map[string]int32) func(prefix, name string) []Figure {
	return func(prefix, name string) (all []Figure) {
		parts := []string{name}
		if enum != nil {
			parts = strings.Fields(strings.ToLower(strings.Join(sortedKeys(enum), " ")))
		}
		for _, part := range parts {
			all = append(all, total(strings.TrimSuffix(prefix, name)+part, func(r *Report) int {
				n, _ := lookUp(of(r), part)
				return n
			}))
		}
		return all
	}
}

func questFigures(prefix, name string) []Figure {
	figure := func(word string, read func(Quest) int) Figure {
		return Figure{Name: prefix + " " + word, Read: func(r *Report) (float64, bool) {
			q, found := lookUp(r.QuestsByName, name)
			return float64(read(q)), found
		}}
	}
	return []Figure{
		figure("started", func(q Quest) int { return q.Started }),
		figure("finished", func(q Quest) int { return q.Finished }),
		figure("stuck", func(q Quest) int { return q.Stuck }),
	}
}

func timingFigures(prefix, name string) []Figure {
	return latencyFigures(prefix, func(r *Report) Latency {
		l, _ := lookUp(r.Timings, name)
		return l
	})
}

func countFigures(prefix, name string) []Figure {
	return []Figure{{Name: prefix, Read: func(r *Report) (float64, bool) {
		n, found := lookUp(r.Counts, name)
		return float64(n), found
	}}}
}

func checkFigures(prefix, name string) []Figure {
	of := func(r *Report) (Check, bool) { return lookUp(r.Checks, name) }
	times := func(c Check) int { return c.Passed + c.Failed }
	return []Figure{
		partFigure(prefix+" failed", of, func(c Check) int { return c.Failed }, times),
		partFigure(prefix+" passed", of, func(c Check) int { return c.Passed }, times),
	}
}

// partFigure returns a total that can also be read as a percentage of a whole.
func partFigure[T any](name string, of func(*Report) (T, bool), part, whole func(T) int) Figure {
	return Figure{
		Name: name,
		Read: func(r *Report) (float64, bool) {
			counts, found := of(r)
			return float64(part(counts)), found
		},
		Share: func(r *Report) (float64, bool) {
			counts, _ := of(r)
			return 100 * float64(part(counts)) / float64(max(whole(counts), 1)), whole(counts) > 0
		},
	}
}

// FindFigure returns the figure with a name. Its error goes on from words such as "the threshold is on".
func FindFigure(name string) (Figure, error) {
	name = strings.Join(strings.Fields(name), " ")
	candidates := fixedFigures()
	for _, f := range families {
		start := f.words + " "
		if len(name) <= len(start) || !strings.EqualFold(name[:len(start)], start) {
			continue
		}
		// The last word is either the end of the name, or says which of its figures is meant.
		rest := name[len(start):]
		candidates = append(candidates, f.figures(start+rest, rest)...)
		if space := strings.LastIndex(rest, " "); space > 0 {
			candidates = append(candidates, f.figures(start+rest[:space], rest[:space])...)
		}
	}
	var names []string
	for _, f := range candidates {
		if strings.EqualFold(f.Name, name) {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return Figure{}, fmt.Errorf("%q, which is no figure%s", name, suggest.Hint(name, names))
}
