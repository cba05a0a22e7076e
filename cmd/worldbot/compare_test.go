package main

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"
	"golang.org/x/text/encoding/unicode"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/reportfile"
)

// released was written by the last version that kept no histograms, with 20 bots and a warm-up.
const released = "testdata/report-without-histograms.json"

var noon = time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC)

// durations returns a histogram of count values, spread evenly from low to high milliseconds.
func durations(count int, low, high float64) *hdr.Histogram {
	h := load.NewHistogram()
	for i := range count {
		_ = h.RecordValue(int64(1000 * (low + (high-low)*float64(i)/float64(count))))
	}
	return h
}

type change = func(*load.Report)

func timed(name string, h *hdr.Histogram) change {
	return func(r *load.Report) { r.Histograms[name] = h }
}

func degraded(share float64, level int) change {
	return func(r *load.Report) { r.Server = &load.Server{DegradedTicks: share, MaxDegradation: level} }
}

func allowingDegraded(share float64) change {
	return func(r *load.Report) {
		degraded(share, 1)(r)
		r.Thresholds = []load.Outcome{{Threshold: "degraded_ticks under 50%", Held: true}}
	}
}

// saveRun writes the report of a minute with 20 bots, after some changes.
func saveRun(t *testing.T, name string, changes ...change) (path string) {
	t.Helper()
	r := &load.Report{
		Scenario: "play", Seconds: 60, Started: noon, Valid: true, Kills: 100,
		Bots:       load.Bots{Requested: 20, Online: 20, Peak: 20},
		Histograms: map[string]*hdr.Histogram{"command": durations(10_000, 10, 20)},
	}
	for second := range 60 {
		r.Timeline = append(r.Timeline, load.Sample{Second: float64(second + 1), Online: 20})
	}
	for _, change := range changes {
		change(r)
	}
	r.SetDurations(r.Histograms)
	text, err := json.MarshalIndent(reportfile.Of(r, name), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	return saveText(t, name+".json", string(text))
}

func saveText(t *testing.T, name, text string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func offline(t *testing.T, args ...string) (status int, said string) {
	var out, errs strings.Builder
	status = cli.Run(t.Context(), command(), args, cli.Streams{Out: &out, Err: &errs})
	return status, out.String() + errs.String()
}

func merged(t *testing.T, args ...string) *reportfile.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "all.json")
	status, said := offline(t, append([]string{"merge", "--json", path}, args...)...)
	file, err := reportfile.Read(path)
	if err != nil || status != exitStatuses[file.Result] || !strings.Contains(said, file.Sentence()) {
		t.Fatalf("%v, status %d: %s", err, status, said)
	}
	return file
}

func TestCompare(t *testing.T) {
	checked := func(failed int) change {
		return func(r *load.Report) {
			r.Checks = map[string]load.Check{"paid": {Passed: 100 - failed, Failed: failed}}
			r.Thresholds = []load.Outcome{{Threshold: "check paid failed under 50%", Held: true}}
		}
	}
	slower, unchanged := timed("command", durations(10_000, 13, 26)), func(*load.Report) {}
	outliers := func(count int64) change {
		return func(r *load.Report) { _ = r.Histograms["command"].RecordValues(90_000, count) }
	}
	logins := func(count int, ms float64) change { return timed("login", durations(count, ms, ms+1)) }
	for name, test := range map[string]struct {
		before, after change
		tolerance     string
		status        int
		want          string
	}{
		"the same":       {unchanged, unchanged, "10%", 0, "Passed: none of 2 figures"},
		"slower":         {unchanged, slower, "10%", 1, "command p99 went from 19.9 ms to 25.9 ms"},
		"faster":         {slower, unchanged, "10%", 0, "better"},
		"tolerated":      {unchanged, slower, "35 %", 0, "Passed"},
		"p99 tolerated":  {unchanged, slower, "Command p99 7 ms", 1, "to 19.5 ms.\n"},
		"below 1 ms":     {logins(999, 1), logins(999, 1.5), "1%", 0, "none of 4 figures"},
		"too few":        {logins(5, 1), logins(5, 50), "1%", 0, "too few"},
		"a few outliers": {outliers(90), outliers(110), "10%", 0, "within chance"},
		"a timing": {
			timed("timing buy", durations(200, 5, 6)), timed("timing buy", durations(200, 9, 10)), "10%", 1,
			"timing buy p50 went from",
		},
		"a timing is gone":  {timed("timing buy", durations(200, 5, 6)), unchanged, "10%", 3, "p99 was measured"},
		"a check":           {checked(1), checked(9), "10%", 1, "check paid failed went from 1.0% to 9.0%"},
		"a failure is gone": {checked(100), unchanged, "10%", 0, "not judged"},
		"a check is gone":   {checked(1), unchanged, "10%", 3, "check paid failed was measured in"},
		"a total is shown":  {unchanged, func(r *load.Report) { r.Seconds = 120 }, "10%", 0, "50.0 a minute"},
		"and can be judged": {
			unchanged, func(r *load.Report) { r.Seconds = 120 }, "kills 20%", 1, "100.0 a minute to 50.0",
		},
		"a count": {
			func(r *load.Report) { r.Counts = map[string]int{"loaves": 10} },
			func(r *load.Report) { r.Counts = map[string]int{"loaves": 20} }, "count loaves 5%", 1, "count loaves went",
		},
		"a lower limit": {
			func(r *load.Report) { r.Ramp = &load.Ramp{HeldBots: 20} },
			func(r *load.Report) { r.Ramp = &load.Ramp{HeldBots: 12} }, "10%", 1, "held_bots went from 20 to 12",
		},
		"degraded play":      {degraded(0, 0), degraded(0.005, 1), "10%", 3, "new.json the server lowered"},
		"more degraded play": {allowingDegraded(0.1), allowingDegraded(0.3), "10%", 1, "degraded_ticks went from"},
		"less degraded play": {allowingDegraded(0.3), allowingDegraded(0.1), "10%", 0, "Passed"},
		"a misspelt timing":  {unchanged, unchanged, "timing by p99 5%", 3, "could not be judged"},
		"a doubtful base":    {func(r *load.Report) { r.CutShort = true }, slower, "10%", 3, "run was stopped"},
		"a failed run":       {unchanged, func(r *load.Report) { r.ViolationCount = 1 }, "10%", 1, "failed by itself"},
		"other bots":         {unchanged, func(r *load.Report) { r.Bots.Peak = 40 }, "10%", 2, "new.json had 40"},
		"another scenario":   {unchanged, func(r *load.Report) { r.Scenario = "warp" }, "10%", 2, `played "warp"`},
		"stages":             {unchanged, func(r *load.Report) { r.Ramp = new(load.Ramp) }, "10%", 2, "had stages"},
		"a script in another folder": {
			func(r *load.Report) { r.Scenario = "50% my game/bots/a.lua, 50% play" },
			func(r *load.Report) { r.Scenario = "50% a.lua, 50% play" }, "10%", 0, "Passed",
		},
		"no unit":   {unchanged, unchanged, "0.1", 2, "a tolerance is a percentage"},
		"no figure": {unchanged, unchanged, "comand p99 5%", 2, `did you mean "command p99"?`},
	} {
		before, after := saveRun(t, "old", test.before), saveRun(t, "new", test.after)
		status, said := offline(t, "compare", before, after, "--tolerance", test.tolerance)
		if status != test.status || !strings.Contains(said, test.want) {
			t.Errorf("%s gave %d:\n%s", name, status, said)
		}
	}
}

func TestAReportOfTheLastVersionCanBeCompared(t *testing.T) {
	status, said := offline(t, "compare", released, saveRun(t, "new", timed("command", durations(999, 80, 90))))
	if status != 1 || !strings.Contains(said, "command p50 went from") {
		t.Errorf("got %d:\n%s", status, said)
	}
}

func TestMergedPercentilesAreThoseOfAllBots(t *testing.T) {
	random, all := rand.New(rand.NewPCG(1, 2)), []float64{}
	var paths []string
	for name, size := range map[string]struct{ count, mean int }{"a": {9000, 10}, "b": {900, 80}, "c": {100, 900}} {
		h := load.NewHistogram()
		for range size.count {
			microseconds := int64(1000 * float64(size.mean) * random.ExpFloat64())
			_ = h.RecordValue(microseconds)
			all = append(all, float64(microseconds)/1000)
		}
		paths = append(paths, saveRun(t, name, timed("command", h), timed("timing buy", h)))
	}
	slices.Sort(all)
	inSteps := merged(t, merged(t, paths[:2]...).Path, paths[2])
	for _, got := range []load.Latency{merged(t, paths...).Latency.Command, inSteps.Timings["buy"]} {
		near := func(got, want float64) bool { return got >= want && got <= want*1.001 }
		if got.Count != 10_000 || !near(got.P50, all[4999]) || !near(got.P99, all[9899]) || !near(got.Max, all[9999]) {
			t.Errorf("got %+v, want %v, %v and %v", got, all[4999], all[9899], all[9999])
		}
	}
}

// A whole number that is added to the report fails this test until merge adds it up.
func TestMergeAddsUpEveryTotal(t *testing.T) {
	var each func(v reflect.Value, do func(name string, number reflect.Value))
	each = func(v reflect.Value, do func(string, reflect.Value)) {
		for i := range v.NumField() {
			switch field, about := v.Field(i), v.Type().Field(i); {
			case !about.IsExported() || about.Name == "DeathsInOneTick":
			case field.Kind() == reflect.Struct:
				each(field, do)
			case field.Kind() == reflect.Int || field.Type() == reflect.TypeFor[map[string]int]():
				do(about.Name, field)
			}
		}
	}
	of := func(n int, like reflect.Value) reflect.Value {
		if like.Kind() == reflect.Map {
			return reflect.ValueOf(map[string]int{"x": n})
		}
		return reflect.ValueOf(n)
	}
	fill := func(r *load.Report) {
		each(reflect.ValueOf(r).Elem(), func(_ string, v reflect.Value) { v.Set(of(3, v)) })
		r.Checks = map[string]load.Check{"paid": {Passed: 1, Failed: 2}}
		r.QuestsByName = map[string]load.Quest{"rats": {Started: 2, Steps: []load.QuestStep{{Step: "go", Bots: 2}}}}
	}
	got := merged(t, saveRun(t, "a", fill), saveRun(t, "b", fill))
	each(reflect.ValueOf(got.Report).Elem(), func(name string, v reflect.Value) {
		if !reflect.DeepEqual(v.Interface(), of(6, v).Interface()) {
			t.Errorf("%s is %v", name, v)
		}
	})
	if q := got.QuestsByName["rats"]; got.Checks["paid"].Failed != 4 || q.Started != 4 || q.Steps[0].Bots != 4 {
		t.Errorf("got %+v and %+v", got.Checks, q)
	}
}

func TestAMergedReportIsJudgedAsAWhole(t *testing.T) {
	later := func(by time.Duration) change { return func(r *load.Report) { r.Started = noon.Add(by) } }
	a := saveRun(t, "a", func(r *load.Report) { r.Thresholds = []load.Outcome{{Threshold: "kills over 150"}} })
	for want, args := range map[string][]string{
		"Passed: every threshold held": {saveRun(t, "b", later(time.Second))},
		"Failed: broke kills under 9":  {saveRun(t, "b"), "--threshold", "kills under 9"},
		"playing for only 30.0 of the": {saveRun(t, "b", later(30*time.Second))},
		"Inconclusive: the run was":    {saveRun(t, "b", func(r *load.Report) { r.CutShort = true })},
		"not valid, as in ":            {saveRun(t, "b", func(r *load.Report) { r.Valid = false })},
	} {
		if got := merged(t, append(args, a)...).Sentence(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	late := saveRun(t, "c", degraded(0.1, 3), func(r *load.Report) { r.Server.LateTicks = 0.5 })
	got := merged(t, saveRun(t, "b", degraded(0.2, 1)), late)
	if got.Result != load.Inconclusive || !strings.Contains(got.Reason, "20.0% of ticks, up to level 3") {
		t.Errorf("got %q", got.Sentence())
	}
	ramp := saveRun(t, "b", later(2*time.Second), func(r *load.Report) {
		r.Ramp = &load.Ramp{Limit: load.HotShard, AtBots: 20, AtSecond: 30}
	})
	if got := merged(t, a, ramp).Ramp; got.AtBots != 40 || got.AtSecond != 32 || got.HeldBots != 40 {
		t.Errorf("got %+v", got)
	}
}

func TestReportsThatCannotBeUsedAreExplained(t *testing.T) {
	a, good := saveRun(t, "a"), readText(t, saveRun(t, "b"))
	edited := func(old, replacement string) string {
		return saveText(t, "b.json", strings.Replace(good, old, replacement, 1))
	}
	for want, other := range map[string]string{
		"is from an older worldbot":        released,
		"have the same run":                a,
		"ended 59m0s before":               saveRun(t, "b", func(r *load.Report) { r.Started = noon.Add(time.Hour) }),
		"cannot read a report":             filepath.Join(t.TempDir(), "none.json"),
		"b.json: the file is empty":        saveText(t, "b.json", ""),
		"b.json:2: this is not the JSON":   saveText(t, "b.json", good[:10]),
		`it has no "scenario"`:             saveText(t, "b.json", "[1]"),
		`the result of "worldbot tune"`:    saveText(t, "b.json", `{"trials": []}`),
		"kills cannot be this string":      edited(`"kills": 100`, `"kills": "many"`),
		"started must be a time":           edited("T12:", " 12:"),
		"seconds must be above 0":          edited(`"seconds": 60`, `"seconds": 0`),
		`"command" is damaged`:             edited(`"command": "HIST`, `"command": "MIST`),
		"10000 values, but its count is 7": edited(`"count": 10000`, `"count": 7`),
	} {
		if status, said := offline(t, "merge", a, other); status != 2 || !strings.Contains(said, want) {
			t.Errorf("got %d and %q, want %q", status, said, want)
		}
	}
	if status, _ := offline(t, "merge", a, saveRun(t, "b"), "--json", a); status != 2 || readText(t, a) == "" {
		t.Errorf("writing over an input gave %d", status)
	}
	windows, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(good)
	if got := merged(t, a, saveText(t, "b.json", windows)); got.Kills != 200 {
		t.Errorf("with UTF-16 there are %d kills", got.Kills)
	}
}

func TestNamesStayTextEverywhere(t *testing.T) {
	const name = "<b>\x1b[2J\u202e"
	hostile := func(r *load.Report) {
		r.Scenario, r.Histograms["timing "+name] = name, durations(5, 1, 2)
		r.Counts, r.Refusals = map[string]int{name: 1}, map[string]int{name: 1}
		r.Checks = map[string]load.Check{name: {Failed: 1, FirstFailure: name}}
		r.QuestsByName = map[string]load.Quest{name: {Steps: []load.QuestStep{{Step: name, Map: name}}}}
		r.Ramp, r.Timeline[0].TimingP99 = &load.Ramp{Evidence: name}, map[string]float64{name: 1}
	}
	a, b, page := saveRun(t, "a", hostile), saveRun(t, "b", hostile), filepath.Join(t.TempDir(), "all.html")
	_, summary := offline(t, "merge", a, b, "--html", page)
	_, comparison := offline(t, "compare", a, b)
	html := readText(t, page)
	for _, text := range []string{summary, comparison, html} {
		if strings.ContainsAny(text, "\x1b\u202e") || !strings.Contains(text, `\x1b[2J\u202e`) {
			t.Errorf("got %q", text)
		}
	}
	if strings.Contains(html, "<b>") || !strings.Contains(html, "timings at p99") {
		t.Errorf("the page is:\n%s", html)
	}
}
