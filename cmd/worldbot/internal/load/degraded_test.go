package load

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/net/admin"
)

func TestDegradedPlayPassesOnlyIfAThresholdAllowsIt(t *testing.T) {
	const doubt = "Inconclusive: the server lowered its view rate in 12.5% of ticks, up to level 2."
	for text, want := range map[string]string{
		"late_ticks under 1%":      doubt,
		"degraded_ticks over 1%":   doubt,
		"degraded_ticks under 20%": "Passed",
		"Max_Degradation < 3":      "Passed",
		"degraded_ticks under 10%": "Failed: broke degraded_ticks under 10%: 12.5%.",
		"max_degradation under 2":  "Failed: broke max_degradation under 2: 2.",
	} {
		var plan Plan
		if err := plan.AddThreshold(text); err != nil {
			t.Fatal(err)
		}
		r := Report{Valid: true, Server: &Server{DegradedTicks: 0.125, MaxDegradation: 2}}
		r.Judge(plan.Thresholds)
		if !strings.HasPrefix(r.Sentence(), want) {
			t.Errorf("%s gave %q", text, r.Sentence())
		}
	}
}

func TestOnlyTheDegradedTicksOfTheRunCount(t *testing.T) {
	type status struct{ ticks, degraded, level int }
	for want, statuses := range map[string][]status{
		"":                                 {{1000, 700, 0}, {1100, 700, 0}},
		"in 25.0% of ticks, up to level 3": {{1000, 700, 4}, {1100, 750, 3}, {1200, 750, 0}},
		"in 0.1% of ticks, up to level 1":  {{0, 0, 0}, {90_000, 1, 0}},
		// The server has started again.
		"in 10.0% of ticks, up to level 1": {{1000, 700, 0}, {1100, 0, 0}, {1200, 10, 1}},
	} {
		answers := make(chan status, 1)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			s := <-answers
			fmt.Fprintf(w, `{"ticks": %d, "degraded_ticks": %d, "shards": [{"characters": 1, "degradation": %d}]}`,
				s.ticks, s.degraded, s.level)
		}))
		w := watch{server: &admin.Client{Address: server.Listener.Addr().String()}}
		var timeline []Sample
		for _, s := range statuses {
			answers <- s
			timeline = append(timeline, Sample{Server: w.askServer()})
		}
		server.Close()
		if got := summarize(timeline).Degraded(); strings.TrimPrefix(got, "the server lowered its view rate ") != want {
			t.Errorf("%v gave %q", statuses, got)
		}
	}
}
