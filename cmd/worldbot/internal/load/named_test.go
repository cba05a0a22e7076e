package load

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/net/bot"
)

// reportOf returns the report of one bot's notes.
func reportOf(t *testing.T, thresholds []string, notes ...bot.Note) *Report {
	t.Helper()
	plan := Plan{Mix: Mix{bot.Play: 1}}
	for _, text := range thresholds {
		if err := plan.AddThreshold(text); err != nil {
			t.Fatal(err)
		}
	}
	tally, m := newTally(plan), new(member)
	tally.addBot(m)
	tally.note(m, "load-1", bot.Note{Kind: bot.LoggedIn})
	for _, n := range notes {
		tally.note(m, "load-1", n)
	}
	return tally.report()
}

var shopping = []bot.Note{
	{Kind: bot.Timed, Name: "Buy  bread", Took: time.Millisecond},
	{Kind: bot.Timed, Name: "Buy bread", Took: 2 * time.Millisecond},
	{Kind: bot.Counted, Name: "loaves", Count: 3},
	{Kind: bot.Counted, Name: "loaves", Count: 4},
	{Kind: bot.Checked, Name: "paid"},
	{Kind: bot.Checked, Name: "paid", Failed: true, Detail: "bot.lua:7: no gold"},
}

func TestNamedFiguresHaveThresholds(t *testing.T) {
	for text, want := range map[string]string{
		"timing buy bread max under 3 ms": "true 2",
		"timing Buy bread count over 2":   "false 2",
		"timing sell p99 under 1 s":       "false",
		"count loaves over 6":             "true 7",
		"count buy failed under 6":        "true 0",
		"check paid failed under 2":       "true 1",
		"check paid failed under 10%":     "false 50",
		"check paid passed over 0":        "true 1",
	} {
		o := reportOf(t, []string{text}, shopping...).Thresholds[0]
		got := fmt.Sprint(o.Held)
		if o.Measured != nil {
			got = fmt.Sprint(o.Held, *o.Measured)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestAFailedCheckFailsTheRunUnlessAThresholdAllowsIt(t *testing.T) {
	const want = `the check "paid" failed 1 of 2 times, first for load-1: bot.lua:7: no gold`
	if got := reportOf(t, nil, shopping...).failedChecks(); len(got) != 1 || got[0] != want {
		t.Errorf("got %q", got)
	}
	if got := reportOf(t, []string{"check paid failed under 60%"}, shopping...).failedChecks(); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestEndlessNamesAreBounded(t *testing.T) {
	var notes []bot.Note
	for i := range maxNames + 50 {
		notes = append(notes, bot.Note{Kind: bot.Counted, Name: fmt.Sprint(i, strings.Repeat("é", 500)), Count: 1})
	}
	counts := reportOf(t, nil, notes...).Counts
	if len(counts) != maxNames+1 || counts[otherNames] != 50 || counts["0"+strings.Repeat("é", 78)+"…"] != 1 {
		t.Errorf("got %v", counts)
	}
}
