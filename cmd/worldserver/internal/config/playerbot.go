package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// A Playerbot.conf is the settings of TrinityCore's player bots: lines of
// "Key = value", with # comments and perhaps a [worldserver] header.

const playerbotPrefix = "Playerbot.Death."

// playerbotKeys gives the key of [death] for each, and the unit of a bare number.
var playerbotKeys = map[string]struct{ key, unit string }{
	playerbotPrefix + "PreventCorpses":       {key: "prevent_corpses"},
	playerbotPrefix + "SafeTracking":         {key: "safe_tracking"},
	playerbotPrefix + "ResurrectionThrottle": {"resurrection_throttle", "ms"},
	playerbotPrefix + "ResurrectionBatch":    {key: "resurrection_batch"},
	playerbotPrefix + "CorpseExpiryMinutes":  {"corpse_expiry", "m"},
}

var playerbotLine = regexp.MustCompile(`(?im)^\s*(playerbot\.|\[\s*worldserver\s*\])`)

// isPlayerbot reports whether a config file is in that format rather than TOML. The name counts too, because a
// Playerbot.conf may have only keys that this server skips.
func isPlayerbot(file string, text []byte) bool {
	name := strings.ToLower(filepath.Base(file))
	return playerbotLine.Match(text) || strings.Contains(name, "playerbot") && !strings.HasSuffix(name, ".toml")
}

func playerbotLayer(file, text string) (l layer, err error) {
	death, places := map[string]any{}, map[string]string{}
	l.values = map[string]any{"death": death}
	l.where = func(path tomlfile.Path) string { return places[path[len(path)-1]] }
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '[' || line[0] == ';' {
			continue
		}
		at := fmt.Sprintf("%s:%d", file, i+1)
		typed, value, assigned := strings.Cut(line, "=")
		if end := strings.IndexAny(typed, " \t:"); end > 0 && !assigned {
			typed = typed[:end]
		}
		name, known := playerbotName(strings.TrimSpace(typed))
		switch to := playerbotKeys[name]; {
		case !known:
			l.notices = append(l.notices,
				fmt.Sprintf("%s: skipped %q, which is not a setting%s", at, name, playerbotHint(name)))
		case !assigned:
			err = errors.Join(err, fmt.Errorf("%s: write it as %s = VALUE", at, name))
		default:
			if earlier, twice := places[to.key]; twice {
				l.notices = append(l.notices, fmt.Sprintf("%s: skipped, because line %d sets it again", earlier, i+1))
			}
			value = strings.TrimSpace(strings.Trim(strings.TrimSpace(value), `"'`))
			if _, err := strconv.ParseFloat(value, 64); err == nil {
				value += to.unit
			}
			death[to.key], places[to.key] = tomlfile.Text(value), at+": "+name
		}
	}
	return l, err
}

// playerbotName returns a key as playerbotKeys spells it, if it is there. One that
// starts with a dot is short for one that starts with the prefix.
func playerbotName(typed string) (name string, known bool) {
	for name := range playerbotKeys {
		if strings.EqualFold(name, typed) || strings.EqualFold(name[len(playerbotPrefix)-1:], typed) {
			return name, true
		}
	}
	return typed, false
}

// playerbotHint suggests a key only for a likely typo, since most skipped keys are other settings of the bots.
func playerbotHint(name string) string {
	if !strings.Contains(strings.ToLower(name), ".death.") {
		return ""
	}
	return suggest.Hint(name, slices.Sorted(maps.Keys(playerbotKeys)))
}
