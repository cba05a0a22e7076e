package load

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tickhold/tickhold/world/suggest"
)

// Threshold is a bound on one figure of a report.
type Threshold struct {
	text   string
	figure figure
	under  bool
	limit  float64
}

// Outcome is the result of checking a threshold.
type Outcome struct {
	Threshold string `json:"threshold"`
	// Measured is in milliseconds for a latency, and null if there was nothing to measure.
	Measured *float64 `json:"measured"`
	Unit     string   `json:"unit,omitempty"`
	Held     bool     `json:"held"`
}

// String returns the threshold and what was measured.
func (o Outcome) String() string {
	if o.Measured == nil {
		return o.Threshold + ": nothing was measured"
	}
	return strings.TrimSpace(fmt.Sprintf("%s: %.1f %s", o.Threshold, *o.Measured, o.Unit))
}

type figure struct {
	unit string
	read func(*Report) (value float64, measured bool)
}

func figures() map[string]figure {
	total := func(read func(*Report) float64) figure {
		return figure{"", func(r *Report) (float64, bool) { return read(r), true }}
	}
	all := map[string]figure{
		"kills":         total(func(r *Report) float64 { return float64(r.Kills) }),
		"handoffs":      total(func(r *Report) float64 { return float64(r.Handoffs) }),
		"crossings":     total(func(r *Report) float64 { return float64(r.Crossings) }),
		"deaths":        total(func(r *Report) float64 { return float64(r.Deaths) }),
		"resurrections": total(func(r *Report) float64 { return float64(r.Resurrections) }),
		"updates_per_s": total(func(r *Report) float64 { return r.UpdatesPerSecond }),
		"bytes_per_s":   total(func(r *Report) float64 { return r.BytesPerSecond }),
		"late_ticks": {"%", func(r *Report) (float64, bool) {
			if r.Server == nil {
				return 0, false
			}
			return 100 * r.Server.LateTicks, true
		}},
	}
	for i, named := range new(Latencies).Named() {
		for j, statistic := range []string{"mean", "p50", "p99", "max"} {
			all[named.Name+" "+statistic] = figure{"ms", func(r *Report) (float64, bool) {
				l := r.Latency.Named()[i]
				return []float64{l.Mean, l.P50, l.P99, l.Max}[j], l.Count > 0
			}}
		}
	}
	return all
}

var thresholdText = regexp.MustCompile(`^(.+?) ?(\bunder\b|<|\bover\b|>) ?(\d[\d.]*) ?(\S*)$`)

// AddThreshold adds one from text such as "command p99 under 50 ms".
func (p *Plan) AddThreshold(text string) error {
	text = strings.Join(strings.Fields(text), " ")
	match := thresholdText.FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return fmt.Errorf(`a threshold is a figure, "under" or "over", and a number, `+
			`such as "command p99 under 50 ms", not %q`, text)
	}
	name, number, unit, all := match[1], match[3], match[4], figures()
	t := Threshold{text: text, figure: all[name], under: match[2] == "under" || match[2] == "<"}
	if t.figure.read == nil {
		return fmt.Errorf("the threshold %q is on %q, which is no figure%s",
			text, name, suggest.Hint(name, slices.Sorted(maps.Keys(all))))
	}
	if t.figure.unit == "ms" {
		d, err := time.ParseDuration(number + unit)
		t.limit = milliseconds(d)
		if err != nil {
			return fmt.Errorf("the threshold %q needs a time with its unit, such as 50 ms", text)
		}
	} else if n, err := strconv.ParseFloat(number, 64); err == nil && unit == t.figure.unit {
		t.limit = n
	} else {
		return fmt.Errorf("the threshold %q needs a plain number, such as 5%s", text, t.figure.unit)
	}
	p.Thresholds = append(p.Thresholds, t)
	return nil
}

func (t Threshold) check(r *Report) Outcome {
	o := Outcome{Threshold: t.text, Unit: t.figure.unit}
	if value, measured := t.figure.read(r); measured {
		o.Measured, o.Held = &value, t.under && value < t.limit || !t.under && value > t.limit
	}
	return o
}
