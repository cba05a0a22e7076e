package page

import (
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/tune"
)

func TestTheTuningPageMarksTheKneeAndNamesTheLimit(t *testing.T) {
	var plan load.Plan
	if err := plan.AddThreshold("command p99 under 100 ms"); err != nil {
		t.Fatal(err)
	}
	best := tune.Capacity{Shards: 2, Held: 400, Broke: 500, Limit: load.HotShard}
	r := &tune.Result{
		Capacities: []tune.Capacity{{Shards: 1, Broke: 400, Limit: load.HotShard}, best}, Capacity: &best,
		Limit: load.HotShard, Evidence: "<b>town</b>/1 was busy", Settings: "[shards.maps.\"a&b\"]\ncount = 2\n",
	}
	for _, trial := range [][3]int{{1, 400, 1000}, {2, 400, 10}, {2, 400, 90}, {2, 400, 10}, {2, 500, 1000}} {
		report := new(load.Report)
		report.Latency.Command = load.Latency{Count: 1, P99: float64(trial[2])}
		report.Judge(plan.Thresholds)
		r.Trials = append(r.Trials, tune.Trial{Shards: trial[0], Bots: trial[1], Report: report})
		if err := report.Failure(); err != nil {
			r.Trials[len(r.Trials)-1].Broke = err.Error()
		}
	}

	// The axes go from 0 to 600 bots, and from 10 to 1,000 ms.
	c := drawLoads(r, measures(r, plan)[0])
	one, two := c.Curves[0], c.Curves[1]
	if c.Threshold != (top+bottom)/2 || one.Knee != nil || len(two.Dots) != 4 || two.Path != "M382.7 200L465.3 10" ||
		*two.Knee != (dot{X: 382.7, Y: bottom, Label: "knee: 400"}) || *c.Band != (band{382.7, 83}) {
		t.Errorf("the chart is %+v", c)
	}
	var page strings.Builder
	if err := WriteTuning(&page, r, plan); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"between 400 and 500 bots, with 2 shards", "The limit is one hot shard: &lt;b&gt;town", "knee: 400",
		"<pre>[shards.maps.&#34;a&amp;b&#34;]\ncount = 2\n</pre>", "fewer than 400 bots",
	} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if err := WriteTuning(&page, &tune.Result{CutShort: true}, plan); err != nil {
		t.Errorf("with no trials: %v", err)
	}
}
