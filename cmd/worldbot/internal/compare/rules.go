package compare

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
)

// DefaultTolerance is by how many percent a figure may get worse.
const DefaultTolerance = 10

// rule says how one figure is compared.
type rule struct {
	load.Figure
	// judged is false for a figure that is only shown, and asked is true if the user gave it a tolerance.
	judged, asked bool
	// A change counts if it is beyond both.
	percent, amount float64
}

// noise is the change that is too small to count, whatever share of the old value it is. It is by unit or by name.
var noise = map[string]float64{"ms": 1, "%": 1, "cores_used": 0.05}

// enoughSamples is how many durations a statistic needs, not to be mostly chance.
var enoughSamples = map[string]int64{"mean": 20, "p50": 20, "p99": 100}

var quantiles = map[string]float64{"p50": 0.5, "p99": 0.99}

func newRule(figure load.Figure, percent float64, judged bool) rule {
	if figure.Share != nil {
		figure.Unit, figure.Read, figure.Grows = "%", figure.Share, false
	}
	return rule{Figure: figure, judged: judged, percent: percent, amount: max(noise[figure.Unit], noise[figure.Name])}
}

// find returns a figure that a report has. A name that cannot be spelled gives one that is never measured.
func find(name string) load.Figure {
	figure, err := load.FindFigure(name)
	if err != nil {
		return load.Figure{Name: name, Read: func(*load.Report) (float64, bool) { return 0, false }}
	}
	return figure
}

func (r rule) read(report *load.Report) *float64 {
	value, measured := r.Read(report)
	if !measured {
		return nil
	}
	if r.Grows {
		value *= 60 / report.Seconds
	}
	return &value
}

func (r rule) hasEnough(report *load.Report) bool {
	if r.Duration == "" {
		return true
	}
	count, _ := find(r.Duration + " count").Read(report)
	return int64(count) >= enoughSamples[r.Statistic]
}

// couldBeChance reports whether a percentile's margins of error overlap. The margin is two standard
// errors of its rank, so it holds whatever the shape of the distribution.
func (r rule) couldBeChance(before, after *load.Report) bool {
	q, a, b := quantiles[r.Statistic], before.Histograms[r.Duration], after.Histograms[r.Duration]
	if q == 0 || a == nil || b == nil {
		return false
	}
	margins := func(h *hdr.Histogram) (low, high int64) {
		spread := 2 * math.Sqrt(q*(1-q)/float64(h.TotalCount()))
		return h.ValueAtPercentile(100 * (q - spread)), h.ValueAtPercentile(100 * min(1, q+spread))
	}
	lowA, highA := margins(a)
	lowB, highB := margins(b)
	return lowA <= highB && lowB <= highA
}

func (r rule) apply(before, after *load.Report) Change {
	c := Change{Figure: r.Name, Unit: r.Unit, Old: r.read(before), New: r.read(after)}
	if r.Grows {
		c.Unit = "a minute"
	}
	switch {
	case !r.judged:
		c.Status = notJudged
	case c.Old == nil:
		c.Status = onlyNew
	case c.New == nil && r.hasEnough(before):
		c.Status = onlyOld
	case !r.hasEnough(before) || !r.hasEnough(after):
		c.Status = tooFew
	case math.Abs(*c.New-*c.Old) <= max(r.amount, math.Abs(*c.Old)*r.percent/100):
		c.Status = same
	case r.couldBeChance(before, after):
		c.Status = chance
	case (*c.New-*c.Old)*r.Worse < 0:
		c.Status = better
	default:
		c.Status = Worse
	}
	return c
}

// Tolerances says how much worse the figures may get. Make it with [ParseTolerances].
type Tolerances struct {
	percent float64
	own     []rule
}

var toleranceText = regexp.MustCompile(`^(?:(.+) )??(\d[\d.]*) ?(%|[a-zµ]*)$`)

// ParseTolerances reads texts such as "10%" for all figures, and "command p99 25%" or "login p99 50 ms" for one.
func ParseTolerances(texts []string) (Tolerances, error) {
	t := Tolerances{percent: DefaultTolerance}
	for _, text := range texts {
		if err := t.add(strings.Join(strings.Fields(text), " ")); err != nil {
			return t, err
		}
	}
	return t, nil
}

func (t *Tolerances) add(text string) error {
	wrong := fmt.Errorf(`a tolerance is a percentage, such as "10%%", or a figure and a percentage or a time, `+
		`such as "command p99 25%%" or "login p99 50 ms", not %q`, text)
	match := toleranceText.FindStringSubmatch(text)
	if match == nil {
		return wrong
	}
	name, unit := match[1], match[3]
	number, err := strconv.ParseFloat(match[2], 64)
	if err != nil || name == "" && unit != "%" {
		return wrong
	}
	if name == "" {
		t.percent = number
		return nil
	}
	figure, err := load.FindFigure(name)
	if err != nil {
		return fmt.Errorf("the tolerance %q is on %w", text, err)
	}
	r := newRule(figure, 0, true)
	r.asked = true
	switch d, err := time.ParseDuration(match[2] + unit); {
	case unit == "%" && r.Unit == "%":
		r.amount = number
	case unit == "%":
		r.percent = number
	case r.Unit == "ms" && err == nil:
		r.amount = d.Seconds() * 1000
	default:
		return wrong
	}
	t.own = append(t.own, r)
	return nil
}

// rules returns one for each figure that is worth comparing. What bots do in a run is partly
// chance, so such totals are only shown.
func (t Tolerances) rules(before, after *load.Report) (all []rule) {
	add := func(judged bool, names ...string) {
		for _, name := range names {
			all = append(all, newRule(find(name), t.percent, judged))
		}
	}
	for _, l := range before.Latency.Named() {
		add(true, l.Name+" p50", l.Name+" p99")
	}
	for _, name := range namesIn(before.Timings, after.Timings) {
		add(true, "timing "+name+" p50", "timing "+name+" p99")
	}
	for _, name := range namesIn(before.Checks, after.Checks) {
		// A check that is reported only when it fails has not been lost if it is gone.
		_, stillThere := after.Checks[name]
		add(stillThere || before.Checks[name].Passed > 0, "check "+name+" failed")
	}
	add(true, "held_bots", "late_ticks", "degraded_ticks", "cores_used", "delivered_share")
	add(false, "max_degradation")
	add(false, "bytes_per_s", "refusals", "kills", "deaths", "handoffs", "pick_ups", "trades", "quests", "casts")
	for _, name := range namesIn(before.Counts, after.Counts) {
		add(false, "count "+name)
	}
	for _, own := range t.own {
		if at := slices.IndexFunc(all, func(r rule) bool { return strings.EqualFold(r.Name, own.Name) }); at >= 0 {
			all[at] = own
		} else {
			all = append(all, own)
		}
	}
	return all
}

func namesIn[V any](a, b map[string]V) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.Compact(names)
}
