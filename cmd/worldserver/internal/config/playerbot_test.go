package config_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
)

const playerbot = `[worldserver]
# Death
Playerbot.Death.PreventCorpses = 0
Playerbot.Death.SafeTracking = 0   # off for now
Playerbot.Death.ResurrectionThrottle = 250
Playerbot.Death.ResurrectionBatch = 7
Playerbot.Death.CorpseExpiryMinutes = 45
`

func loadPlayerbot(t *testing.T, name, text string) (*config.Config, error) {
	inFolder(t, name, text)
	return config.Load(config.Sources{Files: []string{name}})
}

func TestPlayerbotConfAsPeopleTypeIt(t *testing.T) {
	want := config.Defaults().Death
	want.PreventCorpses, want.SafeTracking = false, false
	want.Throttle, want.Batch, want.CorpseExpiry = 250*time.Millisecond, 7, 45*time.Minute
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(playerbot)
	for name, text := range map[string]string{
		"plain":       playerbot,
		"no header":   strings.TrimPrefix(playerbot, "[worldserver]\n"),
		"Windows":     "\ufeff" + strings.ReplaceAll(playerbot, "\n", "\r\n"),
		"UTF-16":      utf16,
		"lower case":  strings.ToLower(playerbot),
		"tight":       strings.ReplaceAll(playerbot, " = ", "="),
		"loose":       strings.ReplaceAll(playerbot, " = ", "\t=\u00a0 "),
		"quoted":      strings.ReplaceAll(playerbot, "= 7", `= "7"`),
		"words":       strings.ReplaceAll(playerbot, "= 0", "= false"),
		"short keys":  strings.ReplaceAll(playerbot, "Playerbot.Death", ""),
		"with a unit": strings.ReplaceAll(playerbot, "250", "250 ms"),
	} {
		c, err := loadPlayerbot(t, "realm.conf", text)
		if err != nil || c.Death != want || len(c.Notices) > 0 {
			t.Errorf("%s: got %+v, %v", name, c, err)
		}
	}
}

func TestPlayerbotConfReportsWhatItSkips(t *testing.T) {
	c, err := loadPlayerbot(t, "Playerbot.conf", playerbot+`Playerbot.Database.Password = "hunter2"
Playerbot.Death.SafeTraking = 1
Playerbot.Death.PreventCorpses = 1`)
	if err != nil || !c.Death.PreventCorpses {
		t.Fatalf("got %+v, %v", c, err)
	}
	if diff := cmp.Diff([]string{
		`Playerbot.conf:8: skipped "Playerbot.Database.Password", which is not a setting`,
		`Playerbot.conf:9: skipped "Playerbot.Death.SafeTraking", which is not a setting; ` +
			`did you mean "Playerbot.Death.SafeTracking"?`,
		`Playerbot.conf:3: Playerbot.Death.PreventCorpses: skipped, because line 10 sets it again`,
	}, c.Notices); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestPlayerbotConfRefusesABadValue(t *testing.T) {
	for line, want := range map[string]string{
		"Playerbot.Death.ResurrectionBatch = 0": `Playerbot.Death.ResurrectionBatch: ` +
			`death.resurrection_batch must be a whole number from 1 to 100000, not "0"`,
		"Playerbot.Death.PreventCorpses = 2": `Playerbot.Death.PreventCorpses: ` +
			`death.prevent_corpses must be true or false, not "2"`,
		"Playerbot.Death.SafeTracking: 1": `write it as Playerbot.Death.SafeTracking = VALUE`,
		"Playerbot.Death.CorpseExpiryMinutes = -1": `Playerbot.Death.CorpseExpiryMinutes: ` +
			`death.corpse_expiry must be a duration from 0s`,
	} {
		_, err := loadPlayerbot(t, "Playerbot.conf", "\n"+line)
		if err == nil || !strings.HasPrefix(err.Error(), "Playerbot.conf:2: "+want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
