package logging_test

import (
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/worldserver/internal/logging"
)

func TestALoggerTakesItsOwnLevelOrItsParents(t *testing.T) {
	var out strings.Builder
	log, err := logging.New(logging.Config{Level: "warn", Levels: map[string]string{"gateway": "debug", "store": "error"}}, &out)
	if err != nil {
		t.Fatal(err)
	}
	log.Named("gateway").Named("gnet").Debug("shown")
	log.Named("shard").Warn("shown")
	log.Named("shard").Info("hidden")
	log.Named("store").Warn("hidden")
	if strings.Count(out.String(), "shown") != 2 || strings.Contains(out.String(), "hidden") {
		t.Errorf("the log is:\n%s", &out)
	}
}
