package main

import (
	"html"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/page"
)

func TestThePageAfterAWarmUpHasTheBotsAndTheVerdict(t *testing.T) {
	t.Parallel()
	data, _ := serve(t, burrows)
	page := filepath.Join(data, "report.html")
	stages := writePlan(t, `stages = [{ bots = 3, duration = "0s" }, { bots = 3, duration = "2s" }]`)
	for _, args := range [][]string{{"--bots", "3", "--duration", "100ms"}, {"--plan", stages}} {
		got := worldbot(t, append(args, "--data", data, "--warm-up", "1s", "--html", page)...)
		text := html.UnescapeString(readText(t, page))
		if got.status != 0 || got.WarmUp != 1 || !strings.Contains(text, "<h1>3 bots") ||
			!strings.Contains(text, got.Sentence()) || (got.Ramp != nil) != (args[0] == "--plan") {
			t.Errorf("got %+v and\n%s", got, text)
		}
	}
	if got := worldbot(t, "--data", data, "--plan", stages, "--warm-up", "2s"); got.status != 2 {
		t.Errorf("a warm-up as long as the stages gave %+v", got)
	}
}

func TestARampSaysWhereItsLimitCame(t *testing.T) {
	t.Parallel()
	data, _ := serve(t, plain, "--set", "shards.max=1", "--set", "shards.capacity=4")
	got := worldbot(t, "--data", data, "--threshold", "command p99 under 1m", "--plan",
		writePlan(t, `stages = [{ bots = 8, duration = "200ms" }, { bots = 8, duration = "4s" }]`))
	if got.Ramp == nil || got.Ramp.AtBots != 4 || !strings.Contains(got.said, "It was full maps") {
		t.Errorf("got %+v", got)
	}
}

// errands has a quest whose step the test adds. Nobody can reach the hermit.
const errands = `
-- npcs.toml --
[baker]
name = "Baker"
[miller]
name = "Miller"
[hermit]
name = "Hermit"
-- town --
...#.......
npc 1,0 baker
npc 2,0 miller
npc 10,0 hermit
-- quests.toml --
[errand]
giver = "baker"
`

func TestQuestRunsSayWhatWasFinishedAndWhereBotsStuck(t *testing.T) {
	t.Parallel()
	run := func(listener string) (o outcome) {
		data, _ := serve(t, errands+`steps = [{ talk = "`+listener+`" }]`)
		return worldbot(t, "--data", data, "--scenario", "quest", "--bots", "2", "--duration", "4s")
	}
	if got := run("miller"); got.status != 0 || got.AllQuests().Started != 2 || got.AllQuests().Finished != 2 {
		t.Errorf("got %+v", got)
	}
	const want = `no bot can finish a quest, with 2 at "talk to Hermit" in town: each was refused with no_path`
	got := run("hermit")
	if got.Result != load.Failed || !strings.HasPrefix(got.Reason, want) || got.QuestsByName["errand"].Stuck != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestTheSummaryAndThePageShowDegradedPlay(t *testing.T) {
	shards := []load.ShardSample{{Map: "town", Number: 1, Degradation: 2}}
	r := &load.Report{
		Seconds: 1, Server: &load.Server{DegradedTicks: 0.25, MaxDegradation: 2},
		Timeline: []load.Sample{{Second: 1, Server: &load.ServerSample{Shards: shards}}},
	}
	var text strings.Builder
	if err := page.Write(&text, r, summarize(r)); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"Degradation of each shard", "25.0% of ticks, up to level 2"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("the page lacks %q:\n%s", want, &text)
		}
	}
}
