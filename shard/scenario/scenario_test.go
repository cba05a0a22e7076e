package scenario

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/tickhold/tickhold/world/demo"
	"github.com/tickhold/tickhold/world/worldtest"
)

const farm = `-- items.toml --
[apple]
stack = 5
-- mobs.toml --
[rat]
name = "Barn Rat"
health = 3
wander = 0
-- rules.lua --
game.on("command", "oops", function(e) return e.no.such end)
-- town --
.......
.....#.
region 1,0,3,1 yard
spawn 6,1 rat 1
-- cave --
..
region 0,0 yard
region 1,0 pool
`

func onFarm() Options { return Options{Files: worldtest.Files(farm), Dir: "farm"} }

func mustRun(t *testing.T, text string, options Options) *Result {
	t.Helper()
	result, err := Run("t.txt", []byte(text), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	const in = "join ada\ntick\n"
	rules := filepath.Join("farm", "rules.lua")
	for text, want := range map[string]string{
		"":                            "1: the scenario has no steps",
		"jion ada":                    `1: "jion" is neither a step nor someone who has joined; did you mean "join"?`,
		"look":                        `1: "look" needs the name`,
		"wait":                        `1: write this step as "wait TIME"`,
		"wait 5":                      `1: "5" is not a length of time`,
		"wait 100h":                   "1: one step may wait for at most 48 hours",
		"database off":                `1: write this step as "database down|full|up"`,
		"join wait":                   `1: "wait" is a step`,
		"join ada twon 0,0":           `1: the world has no map "twon"; did you mean "town"?`,
		"join ada town 5,1":           "1: 5,1 in town is blocked",
		"join ada town 50,1":          "1: 50,1 is outside town, which is 7×2",
		"join ada yard":               `1: cave and town both have a region "yard"`,
		"join ada pol":                `1: there is no region "pol"; did you mean "pool"?`,
		"join ada town":               `1: "town" is a map`,
		"join ada lvel=2":             `1: a character has no "lvel"; did you mean "level"?`,
		"join ada items=aple":         `1: the world has no item "aple"; did you mean "apple"?`,
		"join ada\nada look":          "2: ada has not arrived yet",
		"join ada\nada say hi":        "2: ada has not arrived yet",
		in + "join ada":               "3: ada has joined already",
		in + "ada":                    "3: say what ada does",
		in + "ada atack rat":          `3: "atack" is nothing that a character can do; did you mean "attack"?`,
		in + "ada attack rta":         `3: nothing is called "rta"; did you mean "rat"?`,
		in + "ada walk 1, 2":          `3: write this step as "ada walk X,Y"`,
		in + "ada do wlak {}":         "3: `wlak {}` is not a command: unknown field: wlak",
		in + "admin kil ada":          `3: "kil" is nothing that an operator can do; did you mean "kill"?`,
		in + "ada say /oops\ntick":    "4: a script failed during this step\n  " + rules + ":1",
		in + "patch mobs.toml 3 => x": "3: the world does not load: " + filepath.Join("farm", "mobs.toml:3"),
		in + "----\n0.01 x\ntick":     "5: a line of output starts with its time",
		in + "----\n\n0.01 x":         `5: a line of output must come after "----"`,
		"-- a.toml --\n" + in:         "1: the sketch has no end",

		"-- den --\n..\n.\n-- script --\n" + in:                    "3: this row has 1 cells, and the first has 2",
		"\n-- mobs.toml --\n[rat]\nhelth = 1\n-- script --\n" + in: "4: mobs.toml:2: ",
		"tick\n# caf\xe9": "2: the text is not UTF-8",
	} {
		_, err := Run("t.txt", []byte(text), onFarm())
		if !strings.HasPrefix(fmt.Sprint(err), "t.txt:"+want) {
			t.Errorf("%q gave:\n%v\nwant t.txt:%s", text, err, want)
		}
	}
}

func TestNoStepPanics(t *testing.T) {
	var starts []string
	for _, section := range Reference() {
		for _, entry := range section.Entries {
			words := strings.Fields(strings.Replace(entry.Usage, "WHO", "ada", 1))
			switch key, _, isKey := strings.Cut(words[0], "="); {
			case isKey:
				starts = append(starts, "join cy "+key+"=", "reload "+key+"=")
			case key == "ada" || key == "admin":
				starts = append(starts, key+" "+words[1]+" ")
			default:
				starts = append(starts, key+" ")
			}
		}
	}
	words := strings.Fields(`ada bo rat apple town pool 0 1 -1 99999999999 1,1 -9,9 1s => " { % true mobs.toml é`)
	setups := []string{"join ada\n", "join ada\njoin bo\ntick\n", "join ada\ntick\nada logout\ntick\n"}
	random := rand.New(rand.NewPCG(1, 2))
	for _, start := range starts {
		for try := range 24 {
			var args []string
			for range try % 4 {
				args = append(args, words[random.IntN(len(words))])
			}
			text := setups[try%len(setups)] + start + strings.Join(args, " ") + "\nwait 50ms\n"
			_, err := Run("t.txt", []byte(text), onFarm())
			if mistake, ok := errors.AsType[*Error](err); ok && strings.HasPrefix(mistake.Message, "the server ") {
				t.Fatalf("%s\n%v", text, err)
			}
		}
	}
}

func TestAnAuthorsSteps(t *testing.T) {
	const text = `-- scripts/more.lua --
game.on("command", "hi", function(e) print("two\nlines") return "hello" end)
-- script --
join ada town yard level=3 items=apple:2,gold:7
join bo pool health=9
tick
ada bag
ada look ada
bo look
----
0.01 ada arrives in town/1 at 2.0,0.0, epoch 1
0.01 bo arrives in cave/1 at 1.0,0.0, epoch 1
`
	result := mustRun(t, text+`
hide hits
allow errors
patch mobs.toml Barn => Field
ada say /hi
ada say /oops
ada do target: @rat
wait 100ms
ada fight rat
`, onFarm())
	got := string(result.Updated)
	for _, want := range []string{
		text, "ada has 7 gold, 2 apple", "ada: ada at 2.0,0.0, 120/120", "level 3", "bo: bo at 1.0,0.0, 9/100",
		"ada is told: hello", "[rules.lua:1]", `[scripts/more.lua:1] two\nlines`,
		"ada kills Field Rat",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
	if strings.Contains(got, " hits ") {
		t.Errorf("hits are not hidden in:\n%s", got)
	}
}

func TestUpdatingChangesOnlyWhatIsExpected(t *testing.T) {
	const before = `# A note.

-- den --
..
-- script --
join   ada
tick

----
0.01 wrong
# The last word.


# A note between blocks.

  ada bag
`
	after := strings.Replace(before, "0.01 wrong", "0.01 ada arrives in town/1 at 0.0,0.0, epoch 1", 1)
	after += "----\n0.00 ada has 0 gold\n"
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for name, saveAs := range map[string]func(string) string{
		"plain":  func(s string) string { return s },
		"crlf":   strings.NewReplacer("\n", "\r\n").Replace,
		"cr":     strings.NewReplacer("\n", "\r").Replace,
		"bom":    func(s string) string { return "\ufeff" + s },
		"spaces": strings.NewReplacer("\n\n", "\n \t\n", ".\n", ". \n", " --\n", " --  \n", "tick", "tick ").Replace,
		"utf-16": func(s string) string { text, _ := utf16.NewEncoder().String(s); return text },
	} {
		result := mustRun(t, saveAs(before), onFarm())
		if diff := cmp.Diff(saveAs(after), string(result.Updated)); diff != "" || len(result.Mismatches) != 2 {
			t.Errorf("%s: %d mismatches; (-want +got):\n%s", name, len(result.Mismatches), diff)
		}
		again := mustRun(t, saveAs(after), onFarm())
		if len(again.Mismatches) > 0 || string(again.Updated) != saveAs(after) {
			t.Errorf("%s: the updated file gave %+v", name, again)
		}
	}
	if got := string(mustRun(t, strings.TrimSpace(before), onFarm()).Updated); got != after {
		t.Errorf("with no final newline, got:\n%s", got)
	}
}

// An hour in the demo's meadow, among its mobs.
const anHour = "join ada meadow 20,20 level=20\nwait 1h\nada look\n"

func TestSkippingIdleShardsChangesNothing(t *testing.T) {
	compare := func(name, text string, options Options) {
		settings := options.settings()
		settings.SkipIdle = true
		every := mustRun(t, text, options)
		options.Settings = &settings
		if diff := cmp.Diff(string(every.Updated), string(mustRun(t, text, options).Updated)); diff != "" {
			t.Errorf("%s (-every tick +skipping):\n%s", name, diff)
		}
	}
	compare("the demo", strings.Replace(anHour, "1h", "5m", 1), Options{Files: demo.Files()})
	files, _ := filepath.Glob("../testdata/*.txt")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		compare(file, string(data), Options{AllowScriptErrors: true})
	}
}

func BenchmarkAnHour(b *testing.B) {
	settings := Options{}.settings()
	settings.SkipIdle = true
	for b.Loop() {
		if _, err := Run("t.txt", []byte(anHour), Options{Files: demo.Files(), Settings: &settings}); err != nil {
			b.Fatal(err)
		}
	}
}
