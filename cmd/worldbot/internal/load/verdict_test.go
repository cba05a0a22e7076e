package load

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/net/bot"
)

func TestVerdicts(t *testing.T) {
	for text, want := range map[string]string{
		`{}`:                  "Passed: no bot was lost, and the server broke no rule.",
		`{"cut_short": true}`: "Inconclusive: the run was stopped before the end of its plan.",
		`{"valid": false, "invalid_because": "late"}`: "Inconclusive: the figures are not valid, as late.",
		`{"violation_count": 2, "cut_short": true}`: "Failed: the server broke the protocol's rules 2 times; " +
			"the run was stopped before the end of its plan.",
		`{"thresholds": [{"threshold": "kills over 9", "measured": 7}]}`: "Failed: broke kills over 9: 7.",
		`{"quest_bots": 1}`:              "Inconclusive: no bot had a quest to do",
		`{"quest_bots": 1, "quests": 1}`: "Passed",
	} {
		r := Report{Valid: true}
		if err := json.Unmarshal([]byte(text), &r); err != nil {
			t.Fatal(err)
		}
		if got := r.Reach().Sentence(); !strings.HasPrefix(got, want) {
			t.Errorf("%s gave %q", text, got)
		}
	}
}

func TestAWarmUpLeavesOutAllButTheBotsAndWhatWentWrong(t *testing.T) {
	tally, m := newTally(Plan{Mix: Mix{bot.Play: 1}}), new(member)
	tally.addBot(m)
	for _, n := range append([]bot.Note{{Kind: bot.LoggedIn}, {Kind: bot.Killed}, {Kind: bot.Violated}}, shopping...) {
		tally.note(m, "load-1", n)
	}
	tally.endWarmUp()
	r := tally.report()
	if r.Bots.Peak != 1 || r.ViolationCount != 1 || r.Checks["paid"].Failed != 1 || r.Result != Failed {
		t.Errorf("too little is kept: %+v", r)
	}
	if r.Kills+int(r.Latency.Login.Count)+len(r.Timings)+len(r.Counts) > 0 {
		t.Errorf("too much is kept: %+v", r)
	}
}

// A number that is added to the report fails this test until a figure reads it.
func TestEveryTotalHasAFigure(t *testing.T) {
	r := &Report{Server: new(Server), Ramp: new(Ramp)}
	settings := " WarmUp QuestBots Cores Busiest AtBots AtSecond "
	var visit func(v reflect.Value, path string)
	visit = func(v reflect.Value, path string) {
		switch v = reflect.Indirect(v); {
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				if field := v.Type().Field(i); field.IsExported() && !strings.Contains(settings, " "+field.Name+" ") {
					visit(v.Field(i), path+"."+field.Name)
				}
			}
		case v.CanInt() || v.CanFloat():
			v.Set(reflect.ValueOf(7).Convert(v.Type()))
			read := false
			for _, f := range fixedFigures() {
				value, _ := f.Read(r)
				read = read || value == 7 || f.Unit == "%" && value == 700
			}
			if !read {
				t.Errorf("no figure reads %s", path)
			}
			v.SetZero()
		}
	}
	visit(reflect.ValueOf(r), "Report")
}

func TestPartsOfTotalsHaveThresholds(t *testing.T) {
	r := &Report{KillsByMap: map[string]int{"Old Town": 3}, Refusals: map[string]int{"bag_full": 2}}
	r.Latency.Command.Count = 8
	for text, want := range map[string]string{
		"kills on old town over 2":       "3",
		"refusals for BAG_FULL under 1":  "2",
		"refusals for cooldown under 1":  "0",
		"refusals under 10%":             "25.0%",
		"refusals for bag_ful under 1":   `did you mean "refusals for bag_full"?`,
		"timing buy under 5 ms":          `"timing buy p`,
		"quest rats finished over 0":     "nothing was measured",
		"quest rats finished over 10 ms": "needs a plain number",
	} {
		threshold, err := parseThreshold(text)
		if err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		} else if err == nil && threshold.check(r).String() != text+": "+want {
			t.Errorf("got %s", threshold.check(r))
		}
	}
}
