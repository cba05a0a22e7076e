package luatask

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLoadNamesEachMistakeWithItsPlace(t *testing.T) {
	api := NewAPI("bot", "function bot.walk() end")
	for text, want := range map[string]string{
		"\ufeffbot.walk()\r\nrequire('lib.good')\r\n": "",
		"\nbot.wlak()":                 `bots/a.lua:2: there is no bot.wlak; did you mean "walk"?`,
		"os.exit()":                    "bots/a.lua:1: os is not available to scripts",
		"require('gone')":              `bots/a.lua:1: require finds no "gone.lua" or "scripts/gone.lua" in the script`,
		"require('lib.bad')":           `error: bots/lib/bad.lua:2: syntax error near "="`,
		"if true then":                 `error: bots/a.lua:1: syntax error at the end of the file`,
		"print('caf\xe9')":             "error: bots/a.lua:1: the text is not UTF-8",
		" \n":                          "error: bots/a.lua: the script is empty",
		"---@meta\nbot = {}":           "error: bots/a.lua:1: this file has annotations",
		strings.Repeat(" ", maxFile+1): "error: bots/a.lua: a script may have 1 MiB",
	} {
		t.Chdir(t.TempDir())
		_ = os.MkdirAll("bots/lib", 0o700) // if it fails, so do the writes
		for name, text := range map[string]string{"a.lua": text, "lib/good.lua": "return 1", "lib/bad.lua": "\n="} {
			if err := os.WriteFile(filepath.Join("bots", name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		p, err := Load(api, "bots/a.lua")
		got := fmt.Sprint("error: ", err)
		if err == nil {
			got = strings.Join(p.Warnings, "\n")
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%.40q gave %q, and not %q", text, got, want)
		}
	}
}
