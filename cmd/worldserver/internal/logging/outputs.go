package logging

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"gopkg.in/natefinch/lumberjack.v2"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/internal/logqueue"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
)

// output is one place that the log goes to. Each has its own queue, so one that stalls costs the other nothing.
type output struct {
	name    string
	queue   *logqueue.Writer
	encoder zapcore.Encoder
}

func (o output) core() zapcore.Core {
	return zapcore.NewCore(o.encoder, zapcore.AddSync(o.queue), zap.DebugLevel)
}

// reportTo has the output's failures logged, where the other output can show them.
func (o output) reportTo(log *zap.Logger) {
	o.queue.SetReporter(logqueue.Reporter{Notice: o.notice, Failed: func(err error) {
		log.Error("cannot write the log; its lines are dropped until that works again",
			zap.String("output", o.name), zap.Error(err))
	}})
}

// notice is the entry that marks a gap in the log, whatever the levels are.
func (o output) notice(dropped uint64) []byte {
	entry := zapcore.Entry{
		Level: zap.WarnLevel, Time: time.Now(), LoggerName: "server",
		Message: "dropped log lines that could not be written in time",
	}
	line, err := o.encoder.EncodeEntry(entry, []zap.Field{zap.Uint64("lines", dropped), zap.String("output", o.name)})
	if err != nil {
		return fmt.Appendf(nil, "%s: %d\n", entry.Message, dropped)
	}
	defer line.Free()
	return bytes.Clone(line.Bytes())
}

// openFile returns the output for the log's file, and the function that flushes and closes it.
func openFile(settings config.Log) (output, func(), error) {
	file := &lumberjack.Logger{Filename: settings.File, MaxSize: settings.FileMiB, MaxBackups: settings.OldFiles}
	if _, err := file.Write(nil); err != nil {
		return output{}, nil, fmt.Errorf("cannot write the log to %s: %w", settings.File, err)
	}
	queue := logqueue.New(file)
	return output{"file", queue, encoder(settings.Format, false)}, func() {
		ctx, cancel := context.WithTimeout(context.Background(), cli.FlushTimeout)
		defer cancel()
		if queue.Flush(ctx) == nil { // otherwise Close might wait for a write that is stuck
			_ = file.Close() // a failure of the log must not fail the realm
		}
	}, nil
}

// Register adds the count of dropped lines to a registry.
func (l *Logger) Register(registry prometheus.Registerer) {
	for _, o := range l.outputs {
		registry.MustRegister(prometheus.NewCounterFunc(prometheus.CounterOpts{
			Name: "tickhold_log_dropped_lines_total", Help: "Log lines that could not be written to an output.",
			ConstLabels: prometheus.Labels{"output": o.name},
		}, func() float64 { return float64(o.queue.Dropped()) }))
	}
}
