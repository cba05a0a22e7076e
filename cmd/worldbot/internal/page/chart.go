package page

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The plot, in the units of a chart's viewBox.
const left, right, top, bottom = 52, 548, 10, 200

var colours = []string{"#2563eb", "#ea580c", "#16a34a", "#9333ea", "#dc2626", "#0891b2", "#ca8a04", "#db2777"}

// point is a value at a time. NaN breaks the line.
type point struct{ second, value float64 }

type series struct {
	Name string
	// Colour is empty for those beyond the palette, which are grey and have no legend.
	Colour, Path string
	points       []point
}

type mark struct {
	At    float64
	Label string
}

type chart struct {
	Title         string
	Series        []series
	Rows, Columns []mark
	// Others is how many series have no legend.
	Others int
	Empty  bool
}

func draw(title string, seconds float64, all ...series) chart {
	c, highest := chart{Title: title, Series: all, Others: max(0, len(all)-len(colours)), Empty: true}, 0.0
	for _, s := range all {
		for _, p := range s.points {
			if !math.IsNaN(p.value) {
				highest, c.Empty = max(highest, p.value), false
			}
		}
	}
	rise, run := roundStep(highest/4), roundStep(seconds/6)
	ceiling := rise * max(1, math.Ceil(highest/rise))
	x := func(second float64) float64 { return math.Round(left + (right-left)*second/seconds) }
	y := func(value float64) float64 { return math.Round(10*(bottom-(bottom-top)*value/ceiling)) / 10 }
	for v := 0.0; v < ceiling+rise/2; v += rise {
		c.Rows = append(c.Rows, mark{y(v), label(v)})
	}
	for s := 0.0; s <= seconds; s += run {
		c.Columns = append(c.Columns, mark{x(s), label(s) + " s"})
	}
	for i := range all {
		all[i].Path = path(all[i].points, x, y)
		if i < len(colours) {
			all[i].Colour = colours[i]
		}
	}
	return c
}

// path keeps only the highest point of each column of pixels, so that a long run
// makes a small page and loses no spike.
func path(points []point, x, y func(float64) float64) string {
	var d strings.Builder
	drawing := false
	for i := 0; i < len(points); i++ {
		column, value := x(points[i].second), points[i].value
		for ; i+1 < len(points) && x(points[i+1].second) == column; i++ {
			if next := points[i+1].value; math.IsNaN(value) || next > value {
				value = next
			}
		}
		switch {
		case math.IsNaN(value):
		case drawing:
			fmt.Fprintf(&d, "L%v %v", column, y(value))
		default:
			fmt.Fprintf(&d, "M%v %vh0", column, y(value)) // a lone point still shows
		}
		drawing = !math.IsNaN(value)
	}
	return d.String()
}

// roundStep returns the least of 1, 2, 5, 10, 20 and so on, or their tenths, that is at least step.
func roundStep(step float64) float64 {
	if step <= 0 {
		return 1
	}
	decade := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*decade >= step {
			return factor * decade
		}
	}
	return 10 * decade
}

func label(v float64) string { return strconv.FormatFloat(math.Round(v*1e6)/1e6, 'f', -1, 64) }
