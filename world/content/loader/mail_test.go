package loader_test

import (
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestAMistakeInMailOrTheMarketHasItsLine(t *testing.T) {
	const mail = "[mail]\neverywhere = true\n"
	for body, want := range map[string]string{
		"[mail]":                    `world.toml:2: [mail] opens nowhere`,
		"[mail]\nobjects = ['box']": `world.toml:3: `,
		mail + "letters = 0":        `world.toml:4: mail.letters must be`,
		mail + "[market]\nfee = 0":  `world.toml:4: [market] opens nowhere`,
		mail + "[market]\nfee = 5":  `world.toml:5: market.fee must be`,

		"[market]\neverywhere = true":                   `world.toml:2: the market returns unsold goods by mail`,
		mail + "npcs = ['elf']\n-- npcs.toml --\n[elf]": `world.toml:3: [mail] is open everywhere`,
	} {
		w, report := loader.Load(worldtest.Files("-- world.toml --\n" + body + "\n-- town --\n."))
		if got := problems(report); w != nil || len(got) == 0 || !strings.HasPrefix(got[0], "error "+want) {
			t.Errorf("%q gave %q", body, got)
		}
	}
}
