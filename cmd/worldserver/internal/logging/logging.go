// Package logging builds worldserver's logger.
package logging

import (
	"cmp"
	"strings"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/buffer"
	"go.uber.org/zap/zapcore"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/internal/logqueue"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
)

// Of each message, so many are logged in a second, and from then on one in so many.
const sampleFirst, sampleEvery = 100, 100

// Logger is a logger whose levels can change.
type Logger struct {
	*zap.Logger
	// Close flushes and closes its file.
	Close   func()
	levels  atomic.Pointer[levels]
	outputs []output
}

// New returns a logger that writes to stderr, and to the file that the settings name. It never waits for either.
func New(settings config.Log, stderr *logqueue.Writer) (*Logger, error) {
	console := output{"stderr", stderr, encoder(settings.Format, cli.IsTerminal(stderr))}
	l := &Logger{Close: func() {}, outputs: []output{console}}
	if err := l.SetLevels(settings); err != nil {
		return nil, err
	}
	if settings.File != "" {
		file, closeFile, err := openFile(settings)
		if err != nil {
			return nil, err
		}
		l.outputs, l.Close = append(l.outputs, file), closeFile
	}
	var cores []zapcore.Core
	for _, o := range l.outputs {
		cores = append(cores, o.core())
	}
	core := zapcore.NewTee(cores...)
	sampled := zapcore.NewSamplerWithOptions(core, time.Second, sampleFirst, sampleEvery)
	l.Logger = zap.New(byName{core, sampled, &l.levels}, zap.ErrorOutput(zapcore.AddSync(stderr)))
	for _, o := range l.outputs {
		o.reportTo(l.Named("server"))
	}
	return l, nil
}

// SetLevels takes the levels of new settings, also for the loggers that derive from l.
func (l *Logger) SetLevels(settings config.Log) error {
	next := &levels{byName: map[string]zapcore.Level{}, lowest: zapcore.FatalLevel}
	for _, name := range append([]string{""}, config.Loggers...) {
		parent, _, _ := strings.Cut(name, ".")
		level, err := zapcore.ParseLevel(cmp.Or(settings.Levels[name], settings.Levels[parent], settings.Level))
		if err != nil {
			return err
		}
		next.byName[name], next.lowest = level, min(next.lowest, level)
	}
	l.levels.Store(next)
	return nil
}

func encoder(format string, colour bool) zapcore.Encoder {
	layout := zap.NewProductionEncoderConfig()
	layout.TimeKey, layout.EncodeTime = "time", zapcore.ISO8601TimeEncoder
	layout.EncodeDuration = zapcore.StringDurationEncoder
	if format == "json" {
		return escapingEncoder{zapcore.NewJSONEncoder(layout)}
	}
	layout.ConsoleSeparator, layout.EncodeLevel = "  ", zapcore.CapitalLevelEncoder
	if colour {
		layout.EncodeTime = zapcore.TimeEncoderOfLayout("15:04:05.000")
		layout.EncodeLevel = zapcore.CapitalColorLevelEncoder
	}
	return escapingEncoder{zapcore.NewConsoleEncoder(layout)}
}

// escapingEncoder escapes control characters, so that no text can forge a log line or control a terminal.
type escapingEncoder struct{ zapcore.Encoder }

func (e escapingEncoder) Clone() zapcore.Encoder { return escapingEncoder{e.Encoder.Clone()} }

func (e escapingEncoder) EncodeEntry(entry zapcore.Entry, fields []zapcore.Field) (*buffer.Buffer, error) {
	entry.Message = cli.EscapeControls(entry.Message, "")
	line, err := e.Encoder.EncodeEntry(entry, fields)
	if err == nil { // the fields are JSON, so any escape that is left is the level's colour
		text := cli.EscapeControls(line.String(), "\n\x1b")
		line.Reset()
		line.AppendString(text)
	}
	return line, err
}

// levels is the least level of each named logger.
type levels struct {
	byName map[string]zapcore.Level // and under "", that of any other
	lowest zapcore.Level
}

// byName is a core that filters by logger. It samples all but the debug level,
// so that a storm of bad clients cannot flood the log.
type byName struct {
	zapcore.Core
	sampled zapcore.Core
	levels  *atomic.Pointer[levels]
}

func (c byName) Enabled(level zapcore.Level) bool { return level >= c.levels.Load().lowest }

func (c byName) With(fields []zapcore.Field) zapcore.Core {
	return byName{c.Core.With(fields), c.sampled.With(fields), c.levels}
}

func (c byName) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	levels := c.levels.Load()
	least, named := levels.byName[entry.LoggerName]
	if !named {
		least = levels.byName[""]
	}
	switch {
	case entry.Level < least:
		return checked
	case entry.Level == zap.DebugLevel:
		return c.Core.Check(entry, checked)
	}
	return c.sampled.Check(entry, checked)
}
