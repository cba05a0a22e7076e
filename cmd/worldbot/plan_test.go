package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/tune"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/worldtest"
)

func writePlan(t *testing.T, text string) string { return saveText(t, "plan.toml", text) }

var plain = "-- a&b --\n" + worldtest.Field(30, 30)

func TestAPlanWithStagesThresholdsAndAPage(t *testing.T) {
	data, _ := serve(t, plain)
	page := filepath.Join(data, "report.html")
	got := worldbot(t, "--data", data, "--html", page, "--plan", writePlan(t, `
thresholds = ["Command p99 under 1m", "kills over 0", "death_to_life mean < 5 s"]
mix = { crowd = 2, pileup = 1, churn = 1 }
stages = [{ bots = 24, duration = "500ms" }, { bots = 24, duration = "4s" }, { bots = 12, duration = "500ms" }]`))
	want := (load.Bots{Requested: 12, Online: 12, Active: got.Bots.Active, Peak: 24})
	if got.Bots != want || got.ViolationCount > 0 || got.Latency.Login.Count < 24+6 {
		t.Errorf("got %+v", got)
	}
	o := got.Thresholds
	if got.status != 1 || len(o) != 3 || !o[0].Held || o[1].Held || o[2].Held || o[2].Measured != nil {
		t.Errorf("the status is %d, with %+v", got.status, o)
	}
	html, _ := os.ReadFile(page)
	if text := string(html); strings.Count(text, "<svg") != 6 || !strings.Contains(text, "a&amp;b/1") ||
		strings.Contains(text, "NaN") || strings.Contains(text, "ZgotmplZ") {
		t.Errorf("the page is:\n%s", text)
	}
}

func TestBotsInLineAreReported(t *testing.T) {
	data, _ := serve(t, plain, "--set", "shards.max=1", "--set", "shards.capacity=3")
	got := worldbot(t, "--data", data, "--bots", "8", "--duration", "100ms")
	if got.status != 1 || got.Bots.Online != 3 || got.Bots.Queued != 5 || got.Bots.Failed != 0 ||
		!strings.Contains(got.said, "raise shards.capacity") {
		t.Errorf("got %+v", got)
	}
}

func TestMistakesInAPlanNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"[mix]\ncrowed = 1": `:2: the scenario must be one of play, warp, wipe, crowd, pileup, churn, market, quest, ` +
			`idle, social, dungeon, or a .lua file, not "crowed"; did you mean "crowd"?`,
		"[mix]\nplay = 0":                         `:1: mix needs a scenario`,
		"\n[[stages]]\nbots = 5":                  `:2: stages.1.duration is missing`,
		`thresholds = ["comand p99 under 5ms"]`:   `did you mean "command p99"?`,
		`thresholds = ["command p99 under 50"]`:   `needs a time with its unit`,
		`thresholds = ["command p99 is 50 ms"]`:   `a threshold is a figure`,
		`thresholds = ["late_ticks under 0.01"]`:  `needs a plain number, such as 5%`,
		`thresholds = ["command p99 under 1,5s"]`: `needs a time with its unit`,
		`at = "town"`: `:1: a place is MAP,X,Y`,
		"":            `the plan is empty`,
	} {
		if got := worldbot(t, "--plan", writePlan(t, text)); got.status != 2 || !strings.Contains(got.said, want) {
			t.Errorf("%q gave %d and %q", text, got.status, got.said)
		}
	}
}

func TestTuneLeavesTheSettingsAsItFoundThem(t *testing.T) {
	data, s := serve(t, plain, "--set", "shards.count=3", "--set", "shards.capacity=77")
	var out, said strings.Builder
	// Everyone sees everyone, so traffic grows as the square of the bots and halves with each doubling of the shards.
	status := cli.Run(t.Context(), command(), []string{
		"tune", "--data", data, "--json", "-", "--scenario", "pileup",
		"--bots", "16", "--max-bots", "16", "--counts", "4,1", "--step", "2s", "--repeats", "1",
		"--threshold", "updates_per_s under 1300",
	}, cli.Streams{Out: &out, Err: &said})
	var result tune.Result
	if err := json.Unmarshal([]byte(out.String()), &result); err != nil || len(result.Trials) != 2 {
		t.Fatalf("%d, %v: %s", status, err, &said)
	}
	if !strings.HasPrefix(result.Trials[0].Broke, "broke updates_per_s") {
		t.Errorf("one shard held: %s", &said)
	}
	rested := func(t tune.Trial) bool { return t.Report.Valid && t.Report.Server.Degraded() == "" }
	if rested(result.Trials[0]) && rested(result.Trials[1]) && (status != 0 ||
		result.Settings != "[shards.maps.\"a&b\"]\ncount = 4\ncapacity = 4\n") {
		t.Errorf("%d: %s", status, &said)
	}
	size, err := admin.Client{Address: s.Admin, Token: s.AdminToken}.Size(t.Context(), "a&b")
	if size != (roster.Size{Count: 3, Max: 16, Capacity: 77}) || err != nil {
		t.Errorf("the settings are %+v, %v", size, err)
	}
	reloaded := servertest.Run(t, "", "admin", "--data", data, "status")
	if !strings.Contains(reloaded.Out, "0 online") {
		t.Errorf("got %+v", reloaded)
	}
}
