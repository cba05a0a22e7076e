package tomlfile_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/tomlfile"
)

type room struct {
	Size int `toml:"size" range:"1,9"`
}

type house struct {
	Name   string          `toml:"name" doc:"What it is called."`
	Plan   string          `toml:"plan" text:"path"`
	Style  string          `toml:"style" oneof:"old,new"`
	Wait   time.Duration   `toml:"wait" range:"1s,1m"`
	Height float64         `toml:"height" range:"0,5"`
	Open   bool            `toml:"open"`
	Hall   room            `toml:"hall"`
	Rooms  map[string]room `toml:"rooms"`
	Sheds  []room          `toml:"sheds,omitempty"`
}

func decode(text string, into *house) string {
	doc, syntax := tomlfile.Parse([]byte(text))
	if syntax != nil {
		return fmt.Sprintf("%d: syntax", syntax.Line)
	}
	var faults []string
	for _, f := range tomlfile.Decode(doc.Values, into) {
		faults = append(faults, fmt.Sprintf("%d: %s", doc.Line(f.Path), f.Message))
	}
	return strings.Join(faults, "\n")
}

func TestFaultsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffname = 'a'\r\nheight = 2\r\n": "",
		"\xff\xfe#\x00\n\x00":                "",
		"\nNAME = 'a'":                       "",
		"[Hall]\n\nSIZE = 0":                 `3: hall.size must be a whole number from 1 to 9, not 0`,
		"name = 'a'\nName = 'b'":             `2: name is set twice, as "name" and as "Name"`,
		`plan = "a\tb"`: `1: plan is "a\tb"; between double quotes a backslash starts an escape, ` +
			`so write "/" or use 'single quotes'`,
		"size = 1":           `1: unknown key size; did you mean "hall.size"?`,
		"[hall]\nvolume = 1": `2: unknown key hall.volume; the nearest valid name is "size"`,
		"wait = 30": `1: wait must be a duration from 1s to 1m, ` +
			`with its unit, such as "30s", not 30`,
		"wait = '2m'": `1: wait must be a duration from 1s to 1m, ` +
			`with its unit, such as "30s", not the text "2m"`,
		"open = 7\nname = 1": "2: name must be text in quotes, not 1\n" +
			"1: open must be true or false, not 7",
		"height = nan":    `1: height must be a number from 0 to 5, not NaN`,
		"style = 'odd'":   `1: style must be one of "old", "new", not the text "odd"`,
		"hall = 3":        `1: hall must be a table, not 3`,
		"hall.size = 1.5": `1: hall.size must be a whole number from 1 to 9, not 1.5`,
		"[rooms.'a.b']\n\nsize = '3,0'": `3: rooms."a.b".size must be a whole number from 1 to 9, ` +
			`not the text "3,0"`,
		"sheds = [\n{size = 1},\n{size = 10},\n]":  `3: sheds.2.size must be a whole number from 1 to 9, not 10`,
		"[[sheds]]\nsize = 1\n[[sheds]]\nsize = 0": `4: sheds.2.size must be a whole number from 1 to 9, not 0`,
		"name = 'a'\n\nname = 'b'\n\n":             `3: syntax`,
		"[hall]\n[rooms]\n[hall]\n\n":              `3: syntax`,
		"\nhall.size = 99999999999999999999\n\n":   `2: syntax`,
		"\nname = town\n":                          `2: syntax`,
	} {
		if got := decode(text, new(house)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestTextTakesTheTypeOfItsKey(t *testing.T) {
	var got house
	faults := tomlfile.Decode(map[string]any{
		"name": tomlfile.Text("007"), "style": tomlfile.Text(`"old"`), "wait": tomlfile.Text("5s"),
		"open": tomlfile.Text("true"), "hall": map[string]any{"size": tomlfile.Text("7")},
	}, &got)
	want := house{Name: "007", Style: "old", Wait: 5 * time.Second, Open: true, Hall: room{7}}
	if diff := cmp.Diff(want, got); diff != "" || faults != nil {
		t.Errorf("faults %v (-want +got):\n%s", faults, diff)
	}
}

func TestFormatReadsBack(t *testing.T) {
	want := house{
		Name: "a \"b\" \\ \x1b é", Style: "new", Wait: time.Second, Height: 1.5,
		Hall: room{2}, Rooms: map[string]room{"a.b": {3}, "c": {4}},
	}
	text := tomlfile.Format(want)
	var got house
	faults := decode(text, &got)
	if faults != "" || !cmp.Equal(want, got) || !strings.HasPrefix(text, "# What it is called.\n") {
		t.Errorf("read back %+v with faults %q from:\n%s", got, faults, text)
	}
}

func TestValuesDecodeToTheSameStruct(t *testing.T) {
	want := house{
		Name: "a \"b\" \x7f", Style: "old", Wait: time.Minute, Height: 2, Open: true,
		Hall: room{2}, Rooms: map[string]room{"a.b": {3}},
	}
	var got house
	if faults := tomlfile.Decode(tomlfile.Values(want), &got); faults != nil || !cmp.Equal(want, got) {
		t.Errorf("got %+v with faults %v", got, faults)
	}
}

func TestUnambiguousValuesAreAccepted(t *testing.T) {
	var got house
	faults := decode("Name = ' é '\nplan = 'a\\b'\nSTYLE = 'Old '\nwait = '5 S'\nheight = ' 1.5'\n"+
		"open = 'TRUE'\nHall.Size = '7'\nsheds = [{size = 2.0}]", &got)
	want := house{
		Name: "é", Plan: "a/b", Style: "old", Wait: 5 * time.Second, Height: 1.5, Open: true,
		Hall: room{7}, Sheds: []room{{2}},
	}
	if diff := cmp.Diff(want, got); diff != "" || faults != "" {
		t.Errorf("faults %q (-want +got):\n%s", faults, diff)
	}
}

func TestSyntaxErrorsNameTheUsualCauses(t *testing.T) {
	for text, want := range map[string]string{
		`plan = "maps\*.tmx"`: "a backslash starts an escape", `plan = "C:\Users"`: "a backslash starts an escape",
		"name = 'caf\xe9'": "not UTF-8", "[forêt]": `with 'ê' in it needs quotes`,
		"été = 1": `with 'é' in it needs quotes`,
	} {
		if _, syntax := tomlfile.Parse([]byte(text)); syntax == nil || !strings.Contains(syntax.Message, want) {
			t.Errorf("%q: got %v, want %s", text, syntax, want)
		}
	}
}
