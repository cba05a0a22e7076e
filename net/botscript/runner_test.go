package botscript

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"
	"google.golang.org/protobuf/encoding/prototext"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig plays the server's side to a scripted bot, which stands beside a baker.
type rig struct {
	t      testing.TB
	runner *Runner
	bot    *bot.Bot
	clock  time.Time
	epoch  int
	seq    uint32   // of the latest command
	log    []string // what the bot has sent, printed and reported since the last look
}

func load(t testing.TB, text string) *Script {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("bot.lua", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	script, err := Load("bot.lua")
	if err != nil {
		t.Fatal(err)
	}
	return script
}

func newRig(t testing.TB, script *Script) *rig {
	r := &rig{t: t, clock: time.Unix(1e9, 0)}
	r.runner = script.NewRunner(Config{Number: 1, Print: func(line string) { r.log = append(r.log, line) }})
	t.Cleanup(r.runner.Close)
	r.connect(`bag {gold: 9}`)
	return r
}

// connect gives the runner a new bot, as after a lost link.
func (r *rig) connect(view string) {
	known := new(client.Maps)
	known.Add([]byte("h"), "town", &client.Map{Grid: nav.NewGrid(8, 8, make([]bool, 64), nil)})
	r.bot = bot.New(bot.Config{Driver: r.runner, Maps: known, Note: r.note}, r.clock)
	r.tell(`welcome {idle_timeout_ms: 3000000 messages_per_second: 100}`)
	r.arrive(view)
}

func (r *rig) arrive(view string) {
	r.epoch++
	baker := fmt.Sprintf(`enters {status {id: %d} kind: NPC name: "Baker"}`, 10+r.epoch)
	r.tell(fmt.Sprintf(`arrival {epoch: %d self: 1 map: "town" map_hash: "h"}`, r.epoch),
		fmt.Sprintf(`view {epoch: %d enters {status {id: 1}} %s %s}`, r.epoch, baker, view))
}

func (r *rig) note(n bot.Note) {
	switch {
	case n.Kind == bot.Timed:
		r.log = append(r.log, fmt.Sprint(n.Name, " took ", n.Took))
	case n.Kind == bot.Counted:
		r.log = append(r.log, fmt.Sprint(n.Name, " +", n.Count))
	case n.Failed:
		r.log = append(r.log, n.Name+" failed at "+n.Detail)
	case n.Kind == bot.Violated:
		r.t.Error(n.Violation)
	}
}

func (r *rig) view(fields string) { r.tell(fmt.Sprintf(`view {epoch: %d %s}`, r.epoch, fields)) }

func (r *rig) answer(refusal, fields string) {
	r.view(fmt.Sprintf(`%s answers {seq: %d refusal: %s}`, fields, r.seq, refusal))
}

func (r *rig) tell(messages ...string) {
	var frames []byte
	for _, text := range messages {
		m := new(proto.ServerMessage)
		if err := prototext.Unmarshal([]byte(text), m); err != nil {
			r.t.Fatal(err)
		}
		frames, _ = proto.AppendFrame(frames, m)
	}
	r.step(frames)
}

func (r *rig) pass(d time.Duration) {
	for end := r.clock.Add(d); r.clock.Before(end); {
		r.clock = r.clock.Add(50 * time.Millisecond)
		r.step(nil)
	}
}

func (r *rig) step(in []byte) {
	out, err := r.bot.Step(r.clock, in)
	if err != nil {
		r.t.Fatal(err)
	}
	for len(out) > 0 {
		body, size, _ := proto.SplitFrame(out, len(out))
		m := new(proto.ClientMessage)
		_ = protobuf.Unmarshal(body, m)
		if c := m.GetCommand(); c != nil {
			r.seq, c.Seq, c.Epoch = c.Seq, 0, 0
			r.log = append(r.log, strings.Join(strings.Fields(prototext.MarshalOptions{}.Format(c)), " "))
		}
		out = out[size:]
	}
}

func (r *rig) expect(want ...string) {
	r.t.Helper()
	if diff := cmp.Diff(want, r.log); diff != "" {
		r.t.Fatalf("(-want +got):\n%s", diff)
	}
	r.log = nil
}

func TestEveryFunctionIsDeclaredAndInTheManual(t *testing.T) {
	if diff := cmp.Diff(slices.Sorted(slices.Values(api.Functions)), slices.Sorted(maps.Keys(functions))); diff != "" {
		t.Error(diff)
	}
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "bots.md"))
	for _, name := range api.Functions {
		if !strings.Contains(string(page), "`"+name+"(") {
			t.Errorf("the manual lacks bot.%s (%v)", name, err)
		}
	}
}

const (
	offersQuest = `events {dialogue {npc: 1 number: 1 choices {text: "Bye"} choices {text: "Rats" effect: ASK}}}`
	asksForHelp = `events {dialogue {npc: 1 number: 2 choices {text: "I will help" effect: ACCEPT}}}`
)

func TestADialogueGoesOnAfterAHandoff(t *testing.T) {
	r := newRig(t, load(t, `bot.talk("baker") bot.choose("rats") print(bot.choose("help")) bot.sleep(99)`))
	r.answer("NONE", offersQuest)
	r.answer("NONE", asksForHelp)
	r.expect("talk:11", "choose:{dialogue:1 choice:1}", "choose:{dialogue:2}")
	r.arrive("")
	r.answer("STALE_EPOCH", "")
	r.pass(pollPause)
	r.answer("NONE", offersQuest)
	r.answer("NONE", asksForHelp)
	r.answer("NONE", `events {dialogue {number: 3}}`)
	r.expect("talk:12", "choose:{dialogue:1 choice:1}", "choose:{dialogue:2}",
		`bot.lua:1: {says = "", choices = {}, sells = {}, buys = {}}`)
}

func TestAPurchaseHappensOnceOverALostLink(t *testing.T) {
	script := load(t, `bot.talk("Baker") print(bot.buy("bread")) bot.sleep(99)`)
	const buy, bread = `buy:{item:"bread" count:1}`, `bag {gold: 6 stacks {item: "bread" count: 1}}`
	for _, obeyed := range []bool{true, false} {
		r := newRig(t, script)
		r.answer("NONE", offersQuest)
		r.expect("talk:11", buy)
		r.clock = r.clock.Add(time.Hour)
		if obeyed {
			r.connect(bread)
			r.expect("bot.lua:1: true")
			continue
		}
		r.connect(`bag {gold: 9}`)
		r.pass(pollPause)
		r.answer("NONE", offersQuest)
		r.answer("NONE", bread)
		r.expect("talk:12", buy, "bot.lua:1: true")
	}
}

func TestAMessageIsNeverSentTwice(t *testing.T) {
	r := newRig(t, load(t, `print(bot.ask("craft", {n = 1})) bot.sleep(99)`))
	r.connect("")
	r.pass(time.Second)
	r.expect(`message:{name:"craft" json:"{\"n\":1}"}`, "ask failed +1", "bot.lua:1: nil link_lost")
}

func TestAWaitOutlastsAnOutageAndADeath(t *testing.T) {
	r := newRig(t, load(t, `print(bot.time("gift", function() return bot.receive("gift", 2) end)) bot.sleep(99)`))
	r.pass(time.Second)
	r.clock = r.clock.Add(time.Minute)
	r.connect("")
	r.view(`statuses {id: 1 state: SLAIN} self {death {town_time: 1 revive_time: 60000 place {map: "town"}}}`)
	r.pass(30 * time.Second)
	r.view(`statuses {id: 1} self {} events {revived {way: BY_OPERATOR}}`)
	r.pass(500 * time.Millisecond)
	r.view(`events {message {name: "other"}} events {message {name: "gift" json: "[1,2]"}}`)
	r.expect("gift took 1m31.5s", "bot.lua:1: {1, 2}")
}

func TestAWaitTimesOutAndIsNotTimed(t *testing.T) {
	r := newRig(t, load(t, `
		bot.check("gift", bot.time("gift", function() return bot.receive("gift", 2) end))
		print(bot.wait_until(function() return bot.have("gold") > 9 and "rich" end)) bot.sleep(99)`))
	r.pass(1950 * time.Millisecond)
	r.expect()
	r.pass(time.Second)
	r.expect("receive failed +1", "gift failed at bot.lua:2: timeout")
	r.view(`bag {gold: 10}`)
	r.pass(pollPause)
	r.expect("bot.lua:3: rich")
}

func TestAnErrorIsReportedWithItsPlaceAndTheScriptStartsAfresh(t *testing.T) {
	for text, want := range map[string]string{
		"local function f() bot.buy({}) end\nf()": "bot.lua:1: bot.buy: argument 1 must be text of 1 to 200 bytes, " +
			"not table (called from bot.lua:2)",
		"bot.play('qest', 1)": `bot.lua:1: bot.play: the scenario must be one of play, quest, social, market, warp, ` +
			`crowd, pileup, idle, not "qest"; did you mean "quest"?`,
		"n = (n or 0) + 1\nerror('\\27[2J' .. n)": `bot.lua:2: \x1b[2J1`,
	} {
		r := newRig(t, load(t, text))
		r.pass(restartPause)
		r.expect("script runs failed at "+want, "script runs failed at "+want)
	}
}

func TestAScriptKeepsToHalfOfTheServersRate(t *testing.T) {
	r := newRig(t, load(t, `while true do bot.send("spam") end`))
	for answered, end := uint32(0), r.clock.Add(time.Second); r.clock.Before(end); r.step(nil) {
		if answered == r.seq {
			r.clock = r.clock.Add(time.Millisecond)
			continue
		}
		answered = r.seq
		r.answer("NONE", "")
	}
	if sent := len(r.log); sent < 50 || sent > 50+commandsAtOnce {
		t.Errorf("it sent %d in a second", sent)
	}
}

func TestScriptsThatLoopShareOneAllowance(t *testing.T) {
	script, failed, paused := load(t, `while true do end`), 0, 0
	for range 100 {
		switch r := newRig(t, script); r.log[0] {
		case pausedCount + " +1":
			paused++
		case "script runs failed at bot.lua:1: it ran for more than 200000 instructions without waiting; " +
			"is there a loop with no end?":
			failed++
		}
	}
	if failed != 2 || paused != 98 {
		t.Errorf("in one instant %d ran to the end of their budget, and %d were paused", failed, paused)
	}
}

func TestTheInboxKeepsOnlyTheLatest(t *testing.T) {
	var in inbox
	for i := range 100 {
		in.addMessage(message{name: fmt.Sprint(i)})
		in.addLine("", fmt.Sprint(i))
	}
	if len(in.messages) != maxMessages || in.messages[0].name != "68" || in.lines[0].text != "84" {
		t.Errorf("it has %v and %v", in.messages, in.lines)
	}
	for range 100 {
		in.addMessage(message{json: strings.Repeat("1", maxData)})
	}
	if len(in.messages) != maxMessageBytes/maxData {
		t.Errorf("it has %d large messages", len(in.messages))
	}
}
