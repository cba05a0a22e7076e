package page

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/tune"
	"github.com/tickhold/tickhold/world/content"
)

//go:embed tuning.html
var tuningSource string

var tuningLayout = template.Must(template.New("tuning").Funcs(template.FuncMap{
	"text":    content.Printable,
	"colour":  colourOf,
	"percent": func(share float64) string { return load.Format(100*share, "%") },
	"lines":   func(text string) []string { return strings.Split(text, "\n") },
}).Parse(tuningSource))

func colourOf(index int) string { return colours[index%len(colours)] }

// WriteTuning writes the page of a search that followed a plan.
func WriteTuning(w io.Writer, r *tune.Result, plan load.Plan) error {
	var charts []loadChart
	for _, m := range measures(r, plan) {
		charts = append(charts, drawLoads(r, m))
	}
	return tuningLayout.Execute(w, map[string]any{"Result": r, "Scenario": plan.Mix.String(), "Charts": charts})
}

// measure is a figure of each trial, to be drawn against its load.
type measure struct {
	title, unit string
	// read returns nil if nothing was measured.
	read func(*load.Report) *float64
	// limit is that of the figure's threshold, or nil.
	limit *float64
}

// measures returns the commands' latency, the figure of each other threshold, and the server's cores.
func measures(r *tune.Result, plan load.Plan) []measure {
	if len(r.Trials) == 0 {
		return nil
	}
	all := []measure{{title: "Command latency at p99, ms", unit: "ms", read: func(r *load.Report) *float64 {
		if r.Latency.Command.Count == 0 {
			return nil
		}
		return &r.Latency.Command.P99
	}}}
	for i, outcome := range r.Trials[0].Report.Thresholds {
		limit := new(plan.Thresholds[i].Limit())
		if strings.HasPrefix(strings.ToLower(outcome.Threshold), "command p99") && all[0].limit == nil {
			all[0].limit = limit
			continue
		}
		read := func(r *load.Report) *float64 { return r.Thresholds[i].Measured }
		all = append(all, measure{outcome.Threshold, outcome.Unit, read, limit})
	}
	return append(all, measure{title: "Cores that the server used", read: func(r *load.Report) *float64 {
		if r.Server == nil {
			return nil
		}
		return &r.Server.CoresUsed
	}})
}
