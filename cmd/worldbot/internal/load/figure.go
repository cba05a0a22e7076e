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
	Trend
	// Duration and Statistic are the two parts of a name such as "command p99". Other figures have neither.
	Duration, Statistic string
}

type reading = func(*Report) (value float64, measured bool)

// Trend says what a change of a figure means.
type Trend struct {
	// Worse is 1 if more is worse, -1 if less is, and 0 if neither is better.
	Worse float64
	// Grows marks a total, which grows with the length of a run.
	Grows bool
}

// The first three are totals, and the others are levels.
var (
	achieved, suffered, counted = Trend{-1, true}, Trend{1, true}, Trend{0, true}
	benefit, cost, neutral      = Trend{-1, false}, Trend{1, false}, Trend{0, false}
)

var statistics = []string{"mean", "p50", "p99", "max"}

// plain returns a figure with no unit, which every report has.
func plain[N int | int64 | float64](name string, trend Trend, read func(*Report) N) Figure {
	return Figure{Name: name, Trend: trend, Read: func(r *Report) (float64, bool) { return float64(read(r)), true }}
}

func serverFigure(name, unit string, read func(*Server) float64) Figure {
	return Figure{Name: name, Unit: unit, Trend: cost, Read: func(r *Report) (float64, bool) {
		if r.Server == nil {
			return 0, false
		}
		return read(r.Server), true
	}}
}

func latencyFigures(name string, of func(*Report) Latency) (all []Figure) {
	for i, statistic := range statistics {
		all = append(all, Figure{
			Name: name + " " + statistic, Unit: "ms", Trend: cost, Duration: name, Statistic: statistic,
			Read: func(r *Report) (float64, bool) {
				l := of(r)
				return []float64{l.Mean, l.P50, l.P99, l.Max}[i], l.Count > 0
			},
		})
	}
	return append(all, plain(name+" count", counted, func(r *Report) int64 { return of(r).Count }))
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
	plain("kills", achieved, func(r *Report) int { return r.Kills }),
	plain("handoffs", achieved, func(r *Report) int { return r.Handoffs }),
	plain("crossings", achieved, func(r *Report) int { return r.Crossings }),
	plain("deaths", suffered, func(r *Report) int { return r.Deaths }),
	plain("resurrections", achieved, func(r *Report) int { return r.Resurrections }),
	plain("pick_ups", achieved, func(r *Report) int { return r.PickUps }),
	plain("trades", achieved, func(r *Report) int { return r.Trades }),
	plain("quests", achieved, func(r *Report) int { return r.Quests }),
	plain("quests started", achieved, func(r *Report) int { return r.AllQuests().Started }),
	plain("quests stuck", cost, func(r *Report) int { return r.AllQuests().Stuck }),
	plain("casts", achieved, func(r *Report) int { return r.Casts }),
	plain("lines_heard", achieved, func(r *Report) int { return r.LinesHeard }),
	plain("deaths_in_one_tick", neutral, func(r *Report) int { return r.DeathsInOneTick }),
	plain("dungeons parties", neutral, func(r *Report) int { return r.Dungeons.Parties }),
	plain("dungeons shards", neutral, func(r *Report) int { return r.Dungeons.Shards }),
	plain("dungeons bots", neutral, func(r *Report) int { return r.Dungeons.Bots }),
	plain("dungeons finished", benefit, func(r *Report) int { return r.Dungeons.Finished }),
	partFigure("refusals", suffered,
		func(r *Report) (*Report, bool) { return r, true }, (*Report).Refused, commands),
}

var botFigures = []Figure{
	plain("seconds", neutral, func(r *Report) float64 { return r.Seconds }),
	plain("bots requested", neutral, func(r *Report) int { return r.Bots.Requested }),
	plain("bots online", benefit, func(r *Report) int { return r.Bots.Online }),
	plain("bots active", benefit, func(r *Report) int { return r.Bots.Active }),
	plain("bots failed", cost, func(r *Report) int { return r.Bots.Failed }),
	plain("bots queued", cost, func(r *Report) int { return r.Bots.Queued }),
	plain("bots peak", neutral, func(r *Report) int { return r.Bots.Peak }),
	plain("returns checked", counted, func(r *Report) int { return r.Returns.Checked }),
	plain("returns set_back", suffered, func(r *Report) int { return r.Returns.SetBack }),
	plain("returns unseen", suffered, func(r *Report) int { return r.Returns.Unseen }),
	plain("violation_count", cost, func(r *Report) int { return r.ViolationCount }),
	{Name: "held_bots", Trend: benefit, Read: func(r *Report) (float64, bool) {
		return float64(cmp.Or(r.Ramp, new(Ramp)).HeldBots), r.Ramp != nil
	}},
}

var costFigures = []Figure{
	plain("updates_per_s", neutral, func(r *Report) float64 { return r.UpdatesPerSecond }),
	plain("bytes_per_s", cost, func(r *Report) float64 { return r.BytesPerSecond }),
	plain("mean_seen", neutral, func(r *Report) float64 { return r.MeanSeen }),
	plain("own_cores", cost, func(r *Report) float64 { return r.OwnCores }),
	{Name: "delivered_share", Unit: "%", Trend: benefit, Read: func(r *Report) (float64, bool) {
		return 100 * r.Delivered, r.Delivered > 0
	}},
	serverFigure("late_ticks", "%", func(s *Server) float64 { return 100 * s.LateTicks }),
	serverFigure(degradedTicks, "%", func(s *Server) float64 { return 100 * s.DegradedTicks }),
	serverFigure(maxDegradation, "", func(s *Server) float64 { return float64(s.MaxDegradation) }),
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
			parts = sortedKeys(enum)
			for i, part := range parts {
				parts[i] = strings.ToLower(part)
			}
		}
		for _, part := range parts {
			all = append(all, plain(strings.TrimSuffix(prefix, name)+part, counted, func(r *Report) int {
				n, _ := lookUp(of(r), part)
				return n
			}))
		}
		return all
	}
}

func questFigures(prefix, name string) []Figure {
	figure := func(word string, trend Trend, read func(Quest) int) Figure {
		return Figure{Name: prefix + " " + word, Trend: trend, Read: func(r *Report) (float64, bool) {
			q, found := lookUp(r.QuestsByName, name)
			return float64(read(q)), found
		}}
	}
	return []Figure{
		figure("started", achieved, func(q Quest) int { return q.Started }),
		figure("finished", achieved, func(q Quest) int { return q.Finished }),
		figure("stuck", cost, func(q Quest) int { return q.Stuck }),
	}
}

func timingFigures(prefix, name string) []Figure {
	return latencyFigures(prefix, func(r *Report) Latency {
		l, _ := lookUp(r.Timings, name)
		return l
	})
}

// countFigures reads 0 for a count that no bot added to, as with one of failures in a run that had none.
func countFigures(prefix, name string) []Figure {
	return breakdown(func(r *Report) map[string]int { return r.Counts }, nil)(prefix, name)
}

func checkFigures(prefix, name string) []Figure {
	of := func(r *Report) (Check, bool) { return lookUp(r.Checks, name) }
	times := func(c Check) int { return c.Passed + c.Failed }
	return []Figure{
		partFigure(prefix+" failed", suffered, of, func(c Check) int { return c.Failed }, times),
		partFigure(prefix+" passed", achieved, of, func(c Check) int { return c.Passed }, times),
	}
}

// partFigure returns a total that can also be read as a percentage of a whole.
func partFigure[T any](name string, trend Trend, of func(*Report) (T, bool), part, whole func(T) int) Figure {
	return Figure{
		Name: name, Trend: trend,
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
	return Figure{}, fmt.Errorf("%q, which is not a known figure%s", name, suggest.Hint(name, names))
}
