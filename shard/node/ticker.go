package node

import (
	"context"
	"runtime/pprof"
	"strconv"
	"strings"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/replay"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// maxCatchUp is how many late ticks a shard runs back to back. When it is
// further behind, it skips to those with one long step.
const maxCatchUp = 5

// ticker is the goroutine of one shard.
type ticker struct {
	node                      *Node
	id                        shard.ID
	area                      string
	number                    int
	inbox                     *shard.Inbox
	looks                     *mailbox[chan<- []world.Figure]
	stop                      context.CancelFunc
	log, corpseLog, scriptLog *zap.Logger
	custodyLog                *zap.Logger

	shard     *shard.Shard
	recording *replay.Recording // or nil
	alarm     Alarm
	meter     meter
	watchdog  *watchdog
	hasGround bool           // it has written to the ledger
	figures   []world.Figure // as of lookedAt
	lookedAt  world.Time
	last      int64 // the beat of the latest step
}

func (n *Node) startShard(open roster.Open) *ticker {
	ctx, stop := context.WithCancel(n.ctx)
	t := &ticker{node: n, id: open.Shard, inbox: shard.NewInbox(), stop: stop, alarm: n.config.Clock.NewAlarm()}
	t.area, t.number, t.looks = open.Map.Name, open.Number, newMailbox[chan<- []world.Figure]()
	log := n.config.Log.With(zap.String("map", open.Map.Name), zap.Int("shard", open.Number))
	t.log, t.corpseLog, t.scriptLog = log.Named("shard"), log.Named("playerbot.corpse"), log.Named("script")
	t.custodyLog = log.Named("custody")
	config := world.Config{
		World: open.World, Map: open.Map, ID: int64(open.Shard), Shard: open.Number,
		ViewRate: n.config.ViewRate, ViewPhase: n.config.TickRate.Time(int64(open.Shard % 1000)),
		SearchBudget: n.config.SearchBudget, Seed: n.config.Seed + uint64(open.Shard),
		Settings: open.Settings, PhaseEnded: t.meter.phaseEnded,
	}
	if n.config.Extensions != nil {
		config.Extensions = n.config.Extensions()
	}
	t.shard = shard.New(config, t.inbox)
	if n.config.Recordings != nil {
		recording, path := n.config.Recordings.Record(config)
		t.shard.Record(recording)
		t.recording, t.log = recording, t.log.With(zap.String("recording", path))
	}
	t.watchdog = newWatchdog(t.reportStall)
	n.ticking.Go(func() { pprof.Do(ctx, pprof.Labels("map", t.area, "shard", strconv.Itoa(t.number)), t.run) })
	return t
}

func (t *ticker) run(ctx context.Context) {
	t.log.Debug("opened")
	defer t.log.Debug("closed")
	defer t.alarm.Set(world.Never)
	if t.recording != nil {
		defer t.recording.Close()
	}
	cause := "close"
	defer func() {
		if now := t.node.config.Clock.Now(); t.hasGround && t.node.ctx.Err() == nil { // or else the next start does it
			t.node.writer.add(now, store.Batch{Ledger: []zoneio.Entry{zoneio.WriteOff(now, int64(t.id), cause)}})
		}
	}()

	rate, clock := t.node.config.TickRate, t.node.config.Clock
	for {
		next, slept := t.last+1, false
		if due := t.shard.Due(); due > rate.Time(next) {
			// Nothing to do: sleep, and then jump forward.
			select {
			case <-ctx.Done():
				return
			case <-t.inbox.Wake():
			case <-t.alarm.Set(due):
			}
			next, slept = max(next, rate.Beat(clock.Now())), true
		}
		select {
		case <-ctx.Done():
			return
		case <-t.alarm.Set(rate.Time(next)):
		}
		if !t.node.awaitLease(ctx) {
			return
		}
		t.last = max(next, rate.Beat(clock.Now())-maxCatchUp+1)
		t.meter.begin()
		t.watchdog.start()
		out := t.step(ctx, rate.Time(t.last))
		t.watchdog.stop()
		if out.Crash != nil {
			cause = "panic"
			t.reportCrash(out.Crash)
			return
		}
		overruns := int(t.last - next)
		if !slept && rate.Beat(clock.Now()) > t.last {
			overruns++
		}
		t.answerLooks(rate.Time(t.last))
		t.measure(out, overruns)
	}
}

func (t *ticker) reportCrash(crash *shard.Crash) {
	t.log.Error("the shard panicked, and is restarted", zap.String("cause", crash.Cause), zap.String("stack", crash.Stack))
	t.node.metrics.panics.Inc()
	t.node.Send(roster.Crashed{Shard: t.id, Crash: crash})
}

func (t *ticker) measure(out *shard.Output, overruns int) {
	m := t.node.metrics
	m.ticks.Observe(t.meter.end(t.node.config.Clock.Now(), out, t.shard.Zone().Census(), overruns).Seconds())
	if overruns+out.Shed > 0 {
		m.overruns.Add(float64(overruns))
		m.shed.Add(float64(out.Shed))
	}
}

func (t *ticker) step(ctx context.Context, now world.Time) *shard.Output {
	out := t.shard.Step(now)
	if !t.node.leased() { // the process was stopped during the step
		t.watchdog.stop()
		if !t.node.awaitLease(ctx) {
			return &shard.Output{}
		}
		t.watchdog.start()
	}
	if len(out.Reports) > 0 && t.custodyLog.Core().Enabled(zap.DebugLevel) {
		t.logCustody(out.Reports)
	}
	if batch := (store.Batch{Characters: out.Saves, Ledger: out.Ledger, Incidents: out.Incidents}); !batch.Empty() {
		t.hasGround = t.hasGround || len(out.Ledger) > 0
		t.node.writer.add(now, batch)
	}
	for _, d := range out.Deliveries {
		d.Route.Send(d.Data)
	}
	for _, r := range out.Reports {
		t.node.Send(roster.Report{Shard: t.id, Report: r})
	}
	for _, i := range out.Incidents {
		t.node.metrics.count(i)
		if entry := t.corpseLog.Check(zap.DebugLevel, string(i.Metric)); entry != nil {
			entry.Write(zap.String("character", i.Name), zap.String("detail", i.Detail), zap.Int64("value", i.Value))
		}
	}
	if out.ScriptFaults+len(out.ScriptLogs) > 0 {
		t.logScripts(out)
	}
	return out
}

// logCustody comes before the step's saves, so before any other node can have a character.
func (t *ticker) logCustody(reports []zoneio.Report) {
	for _, r := range reports {
		switch r.News.(type) {
		case zoneio.Settled:
			t.custodyLog.Debug("in", zap.Int64("character", int64(r.Character)))
		case zoneio.Departed, zoneio.LoggedOut:
			t.custodyLog.Debug("out", zap.Int64("character", int64(r.Character)))
		}
	}
}

func (t *ticker) logScripts(out *shard.Output) {
	t.node.metrics.scriptFaults.Add(float64(out.ScriptFaults))
	for _, l := range out.ScriptLogs {
		fields := []zap.Field{zap.String("at", l.File+":"+strconv.Itoa(l.Line)), zap.String("text", l.Text)}
		if l.Traceback != "" {
			fields = append(fields, zap.Strings("traceback", strings.Split(l.Traceback, "\n")))
		}
		if l.Skipped > 0 {
			fields = append(fields, zap.Int("skipped", l.Skipped))
		}
		if l.Failed {
			t.scriptLog.Error("a script failed", fields...)
		} else {
			t.scriptLog.Info("printed", fields...)
		}
	}
}
