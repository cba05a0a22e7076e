package load

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Threshold is a bound on one figure of a report.
type Threshold struct {
	text   string
	figure Figure
	under  bool
	limit  float64
}

// DefaultThresholds mark the limit of a server for a user who gives none.
var DefaultThresholds = []string{"command p99 under 150 ms", "late_ticks under 5%"}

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
	return o.Threshold + ": " + Format(*o.Measured, o.Unit)
}

func (o Outcome) isUpperBoundOn(figure string) bool {
	t, err := parseThreshold(o.Threshold)
	return err == nil && t.under && strings.EqualFold(t.figure.Name, figure)
}

// Format returns the value of a figure with its unit.
func Format(value float64, unit string) string {
	switch {
	case unit == "%":
		return fmt.Sprintf("%.1f%%", value)
	case unit != "":
		return fmt.Sprintf("%.1f %s", value, unit)
	case value == math.Trunc(value) || math.Abs(value) >= 100:
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.2f", value)
}

var thresholdText = regexp.MustCompile(`(?i)^(.+?) ?(\bunder\b|<|\bover\b|>) ?(\d[\d.]*) ?(\S*)$`)

// AddThreshold adds one from text such as "command p99 under 50 ms".
func (p *Plan) AddThreshold(text string) error {
	t, err := parseThreshold(text)
	if err == nil {
		p.Thresholds = append(p.Thresholds, t)
	}
	return err
}

func parseThreshold(text string) (t Threshold, err error) {
	t.text = strings.Join(strings.Fields(text), " ")
	match := thresholdText.FindStringSubmatch(t.text)
	if match == nil {
		return t, fmt.Errorf(`a threshold is a figure, "under" or "over", and a number, `+
			`such as "command p99 under 50 ms", not %q`, t.text)
	}
	number, unit := match[3], strings.ToLower(match[4])
	t.under = strings.EqualFold(match[2], "under") || match[2] == "<"
	t.figure, err = FindFigure(match[1])
	if err != nil {
		return t, fmt.Errorf("the threshold %q is on %w", t.text, err)
	}
	if unit == "%" && t.figure.Share != nil {
		t.figure.Unit, t.figure.Read = "%", t.figure.Share
	}
	if t.figure.Unit == "ms" {
		d, err := time.ParseDuration(number + unit)
		if err != nil {
			return t, fmt.Errorf("the threshold %q needs a time with its unit, such as 50 ms", t.text)
		}
		t.limit = milliseconds(d)
		return t, nil
	}
	t.limit, err = strconv.ParseFloat(number, 64)
	if err != nil || unit != t.figure.Unit {
		return t, fmt.Errorf("the threshold %q needs a plain number, such as 5%s", t.text, t.figure.Unit)
	}
	return t, nil
}

// Limit returns the bound, in the unit of the figure.
func (t Threshold) Limit() float64 { return t.limit }

func (t Threshold) check(r *Report) Outcome {
	o := Outcome{Threshold: t.text, Unit: t.figure.Unit}
	if value, measured := t.figure.Read(r); measured {
		o.Measured, o.Held = &value, t.under && value < t.limit || !t.under && value > t.limit
	}
	return o
}
