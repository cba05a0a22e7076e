package page

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/tune"
)

// loadChart is a figure against the number of bots, with a curve for each count of shards.
type loadChart struct {
	Title         string
	Rows, Columns []mark
	Curves        []curve
	// Threshold is the height of the figure's limit, or 0.
	Threshold float64
	// Band is the range of the best capacity, if it has both ends.
	Band  *band
	Empty bool
}

type band struct{ X, Width float64 }

// curve goes through the median of each load's trials.
type curve struct {
	Name, Colour, Path string
	Dots               []dot
	// Knee is on the curve at the most bots that always held, if a heavier load broke.
	Knee *dot
	Best bool
}

type dot struct {
	X, Y  float64
	Held  bool
	Label string
}

func drawLoads(r *tune.Result, m measure) loadChart {
	var values []float64
	most := 1.0
	for _, t := range r.Trials {
		most = max(most, float64(t.Bots))
		if value := m.read(t.Report); value != nil {
			values = append(values, *value)
		}
	}
	c := loadChart{Title: m.title, Empty: len(values) == 0}
	if c.Empty {
		return c
	}
	if m.limit != nil {
		values = append(values, *m.limit)
	}
	across := linearAxis(1.03*most, left, right)
	up := linearAxis(slices.Max(values), bottom, top)
	if m.unit == "ms" { // an overload is a hundred times as slow, which would flatten all the rest
		up = logAxis(slices.Min(values), slices.Max(values), bottom, top)
	}
	c.Columns, c.Rows = across.marks, up.marks
	if m.limit != nil {
		c.Threshold = up.at(*m.limit)
	}
	if best := r.Capacity; best != nil && best.Broke > 0 {
		from := across.at(float64(best.Held))
		c.Band = &band{from, math.Round(across.at(float64(best.Broke)) - from)}
	}
	for i, capacity := range r.Capacities {
		line := drawCurve(tune.Steps(r.Trials, capacity.Shards), capacity, m, across, up)
		line.Colour, line.Best = colourOf(i), r.Capacity != nil && r.Capacity.Shards == capacity.Shards
		c.Curves = append(c.Curves, line)
	}
	return c
}

func drawCurve(steps []tune.Step, capacity tune.Capacity, m measure, across, up axis) curve {
	c, pen := curve{Name: capacity.Name()}, "M"
	for _, step := range steps {
		var heights []float64
		x := across.at(float64(step.Bots))
		for _, t := range step.Trials {
			if value := m.read(t.Report); value != nil {
				heights = append(heights, up.at(*value))
				c.Dots = append(c.Dots, dot{x, up.at(*value), t.Held(), fmt.Sprintf("%s, %d bots: %s, %s",
					c.Name, t.Bots, load.Format(*value, m.unit), cmp.Or(t.Broke, "held"))})
			}
		}
		if len(heights) == 0 {
			continue
		}
		slices.Sort(heights)
		median := heights[(len(heights)-1)/2]
		c.Path += fmt.Sprintf("%s%v %v", pen, x, median)
		pen = "L"
		if step.Bots == capacity.Held && capacity.Limit != load.NoLimit {
			c.Knee = &dot{X: x, Y: median, Label: fmt.Sprint("knee: ", step.Bots)}
		}
	}
	return c
}

// axis places values between two coordinates of a chart.
type axis struct {
	at    func(value float64) float64
	marks []mark
}

func between(from, to, share float64) float64 { return math.Round(10*(from+(to-from)*share)) / 10 }

// linearAxis starts at 0.
func linearAxis(highest, from, to float64) (a axis) {
	step := roundStep(highest / 7)
	steps := max(1, math.Ceil(highest/step))
	a.at = func(value float64) float64 { return between(from, to, value/(steps*step)) }
	for i := range int(steps) + 1 {
		a.marks = append(a.marks, mark{a.at(float64(i) * step), shortLabel(float64(i) * step)})
	}
	return a
}

// shortLabel keeps a large number within the chart's margin.
func shortLabel(value float64) string {
	switch {
	case value >= 1e6:
		return label(value/1e6) + "M"
	case value >= 1e5:
		return label(value/1e3) + "k"
	}
	return label(value)
}

// logAxis spans whole powers of ten, from no less than 1.
func logAxis(lowest, highest, from, to float64) (a axis) {
	first := math.Floor(math.Log10(max(lowest, 1)))
	last := max(first+1, math.Ceil(math.Log10(max(highest, 1))))
	a.at = func(value float64) float64 { return between(from, to, (math.Log10(max(value, 1))-first)/(last-first)) }
	for power := first; power <= last; power++ {
		value := math.Pow(10, power)
		a.marks = append(a.marks, mark{a.at(value), label(value)})
		if power < last {
			a.marks = append(a.marks, mark{a.at(3 * value), label(3 * value)})
		}
	}
	return a
}
