package logging_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"unicode"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/cmd/internal/logqueue"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/logging"
)

func flush(t *testing.T, queue *logqueue.Writer) {
	t.Helper()
	if err := queue.Flush(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func TestALoggerTakesItsOwnLevelOrItsParents(t *testing.T) {
	var out strings.Builder
	queue := logqueue.New(&out)
	levels := map[string]string{"gateway": "debug", "store": "error"}
	log, err := logging.New(config.Log{Level: "warn", Levels: levels}, queue)
	if err != nil {
		t.Fatal(err)
	}
	log.Named("gateway").Named("gnet").Debug("shown")
	log.Named("shard").Warn("shown")
	log.Named("shard").Info("hidden")
	log.Named("store").Warn("hidden")
	flush(t, queue)
	if strings.Count(out.String(), "shown") != 2 || strings.Contains(out.String(), "hidden") {
		t.Errorf("the log is:\n%s", &out)
	}
}

func TestControlCharactersAreEscaped(t *testing.T) {
	const forged = "a\n2026-01-01T00:00:00.000Z  INFO  forged\r\x1b[2J\u009b\x7f\u202e\u2028\U000e0001"
	for _, format := range []string{"text", "json"} {
		var out strings.Builder
		queue := logqueue.New(&out)
		log, err := logging.New(config.Log{Level: "info", Format: format}, queue)
		if err != nil {
			t.Fatal(err)
		}
		log.With(zap.String("map", forged)).Info(forged, zap.String("text", forged), zap.Error(errors.New(forged)))
		flush(t, queue)
		line := strings.TrimSuffix(out.String(), "\n")
		if strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			t.Errorf("the log is %+q", line)
		}
		var entry struct{ Text string }
		if format == "json" && (json.Unmarshal([]byte(out.String()), &entry) != nil || entry.Text != forged) {
			t.Errorf("the field reads back as %+q", entry.Text)
		}
	}
}
