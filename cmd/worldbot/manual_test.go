package main

import (
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/manualtest"
	"github.com/tickhold/tickhold/net/bot"
)

func TestTheManualHasEachCommandAndScenario(t *testing.T) {
	const page = "../../docs/worldbot.md"
	manualtest.Section(t, page, "Commands", manualtest.Commands(command()))
	for _, s := range bot.Scenarios() {
		if !strings.Contains(manualtest.Read(t, page), "\n| `"+string(s)+"` |") {
			t.Errorf("the scenario %s is missing", s)
		}
	}
}
