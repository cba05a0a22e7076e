package engine

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/replay"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Runner decides when one shard takes its steps.
type Runner interface {
	// Start has the runner step the shard from now on, and give each output to [Shard.Release].
	Start(*Shard)
	// Stop has the runner call [Shard.Close] after the step that is under way, if there is one.
	Stop()
}

// Shard is an open shard. Only its runner may use it.
type Shard struct {
	// SteppedAt, if the host sets it, is when the latest step ended by the machine's clock. The log of custody
	// carries that time, as the process may be stopped between a step and its release.
	SteppedAt time.Time

	*shard.Shard
	ID    shard.ID
	Inbox *shard.Inbox
	Log   *zap.Logger

	engine    *Engine
	runner    Runner
	recording *replay.Recording // or nil
	hasGround bool              // it has written to the ledger, so goods may lie on its ground

	corpseLog, scriptLog, custodyLog *zap.Logger
}

func (e *Engine) open(open roster.Open) *Shard {
	log := e.config.Log.With(zap.String("map", open.Map.Name), zap.Int("shard", open.Number))
	s := &Shard{
		ID: open.Shard, Inbox: shard.NewInbox(), Log: log.Named("shard"), engine: e,
		corpseLog: log.Named("playerbot.corpse"), scriptLog: log.Named("script"), custodyLog: log.Named("custody"),
	}
	config := world.Config{
		World: open.World, Map: open.Map, ID: int64(open.Shard), Shard: open.Number, Settings: open.Settings,
		ViewRate: e.config.ViewRate, ViewPhase: e.config.TickRate.Time(int64(open.Shard % 1000)),
		SearchBudget: e.config.SearchBudget, Seed: e.config.Seed + uint64(open.Shard),
	}
	s.runner = e.host.NewRunner(&config)
	s.Shard = shard.New(config, s.Inbox)
	if e.config.Recordings != nil {
		recording, path := e.config.Recordings.Record(config)
		s.Record(recording)
		s.recording, s.Log = recording, s.Log.With(zap.String("recording", path))
	}
	s.runner.Start(s)
	return s
}

// Release passes on the output of the step at the time now. The lease must be held. After an output
// with a crash, the shard takes no more steps.
func (s *Shard) Release(now world.Time, out *shard.Output) {
	host := s.engine.host
	if crash := out.Crash; crash != nil {
		s.Log.Error("the shard panicked, and is restarted",
			zap.String("cause", crash.Cause), zap.String("stack", crash.Stack))
		host.Send(roster.Crashed{Shard: s.ID, Crash: crash})
		s.writeOffGround("panic")
		return
	}
	for _, r := range out.Reports {
		s.logCustody(r)
	}
	batch := store.Batch{Characters: out.Saves, Ledger: out.Ledger, Incidents: out.Incidents, Outbox: out.Outbox}
	if !batch.Empty() {
		s.hasGround = s.hasGround || len(out.Ledger) > 0
		s.engine.Writer.add(now, batch)
	}
	for _, d := range out.Deliveries {
		d.Route.Send(d.Data)
	}
	for _, r := range out.Reports {
		host.Send(roster.Report{Shard: s.ID, Report: r})
	}
	for _, i := range out.Incidents {
		if entry := s.corpseLog.Check(zap.DebugLevel, string(i.Metric)); entry != nil {
			entry.Write(zap.String("character", i.Name), zap.String("detail", i.Detail), zap.Int64("value", i.Value))
		}
	}
	for _, l := range out.ScriptLogs {
		s.logScript(l)
	}
}

// Close ends the shard, and writes off what lies on its ground.
func (s *Shard) Close() {
	s.writeOffGround("close")
	s.Abandon()
}

// Abandon ends the shard because the whole node stops. The next start writes off its ground.
func (s *Shard) Abandon() {
	if s.recording != nil {
		s.recording.Close()
	}
}

func (s *Shard) writeOffGround(cause string) {
	if s.hasGround {
		s.hasGround = false
		now := s.engine.host.Now()
		s.engine.Writer.add(now, store.Batch{Ledger: []zoneio.Entry{zoneio.WriteOff(now, int64(s.ID), cause)}})
	}
}

// logCustody comes before the step's saves, so before any other node can have a character.
func (s *Shard) logCustody(r zoneio.Report) {
	direction := "in"
	switch r.News.(type) {
	case zoneio.Settled:
	case zoneio.Departed, zoneio.LoggedOut:
		direction = "out"
	default:
		return
	}
	if entry := s.custodyLog.Check(zap.DebugLevel, direction); entry != nil {
		entry.Time = cmp.Or(s.SteppedAt, entry.Time)
		entry.Write(zap.Int64("character", int64(r.Character)))
	}
}

func (s *Shard) logScript(l zoneio.ScriptLog) {
	fields := []zap.Field{zap.String("at", l.File+":"+strconv.Itoa(l.Line)), zap.String("text", l.Text)}
	if l.Traceback != "" {
		fields = append(fields, zap.Strings("traceback", strings.Split(l.Traceback, "\n")))
	}
	if l.Skipped > 0 {
		fields = append(fields, zap.Int("skipped", l.Skipped))
	}
	if l.Failed {
		s.scriptLog.Error("a script failed", fields...)
	} else {
		s.scriptLog.Info("printed", fields...)
	}
}
