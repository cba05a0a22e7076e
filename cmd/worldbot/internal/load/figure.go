package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/suggest"
)

// Figure is one number of a report, which a threshold can bound and two reports can be compared by.
type Figure struct {
	Name string
	// Unit is "ms", "%" or empty.
	Unit string
	Read reading
	// share, if set, reads the figure as a percentage of its whole.
	share reading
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
		all = append(all, latencyFigures(named.Name, func(r *Report) Latency { return r.Latency.Named()[i].Latency })...)
	}
	return append(all,
		total("kills", func(r *Report) int { return r.Kills }),
		total("handoffs", func(r *Report) int { return r.Handoffs }),
		total("crossings", func(r *Report) int { return r.Crossings }),
		total("deaths", func(r *Report) int { return r.Deaths }),
		total("resurrections", func(r *Report) int { return r.Resurrections }),
		total("updates_per_s", func(r *Report) float64 { return r.UpdatesPerSecond }),
		total("bytes_per_s", func(r *Report) float64 { return r.BytesPerSecond }),
		serverFigure("late_ticks", "%", func(s *Server) float64 { return 100 * s.LateTicks }),
	)
}

// family is the figures that have a name from a script or a world in them, such as "timing buy p99".
type family struct {
	word    string
	names   func(*Report) []string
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
	{"timing", func(r *Report) []string { return sortedKeys(r.Timings) }, timingFigures},
	{"count", func(r *Report) []string { return sortedKeys(r.Counts) }, countFigures},
	{"check", func(r *Report) []string { return sortedKeys(r.Checks) }, checkFigures},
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
		share: func(r *Report) (float64, bool) {
			counts, _ := of(r)
			return 100 * float64(part(counts)) / float64(max(whole(counts), 1)), whole(counts) > 0
		},
	}
}

// FindFigure returns the figure with a name. Its error goes on from words such as "the threshold is on".
func FindFigure(name string) (Figure, error) {
	name = strings.Join(strings.Fields(name), " ")
	candidates := fixedFigures()
	word, rest, _ := strings.Cut(name, " ")
	for _, f := range families {
		if !strings.EqualFold(word, f.word) || rest == "" {
			continue
		}
		// The last word is either the end of the name, or says which of its figures is meant.
		candidates = append(candidates, f.figures(f.word+" "+rest, rest)...)
		if space := strings.LastIndex(rest, " "); space > 0 {
			candidates = append(candidates, f.figures(f.word+" "+rest[:space], rest[:space])...)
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
