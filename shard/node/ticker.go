package node

import (
	"context"
	"runtime/pprof"
	"strconv"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/engine"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// maxCatchUp is how many late ticks a shard runs back to back. When it is
// further behind, it skips to those with one long step.
const maxCatchUp = 5

// ticker is the goroutine of one shard.
type ticker struct {
	node   *Node
	area   string
	number int
	shard  *engine.Shard
	looks  *mailbox[chan<- []world.Figure]
	cancel context.CancelFunc

	alarm    Alarm
	meter    meter
	watchdog *watchdog
	governor governor
	figures  []world.Figure // as of lookedAt
	lookedAt world.Time
	last     int64 // the beat of the latest step
}

func (n *Node) newTicker(config *world.Config) *ticker {
	t := &ticker{
		node: n, area: config.Map.Name, number: config.Shard,
		looks: newMailbox[chan<- []world.Figure](), alarm: n.config.Clock.NewAlarm(),
	}
	t.meter.recent = newTickWindow(n.config.TickRate)
	t.watchdog = newWatchdog(t.reportStall)
	config.PhaseEnded, config.Workers = t.meter.phaseEnded, n.workers
	if n.config.Extensions != nil {
		config.Extensions = n.config.Extensions()
	}
	return t
}

// Start implements [engine.Runner].
func (t *ticker) Start(s *engine.Shard) {
	ctx, cancel := context.WithCancel(t.node.ctx)
	t.shard, t.cancel = s, cancel
	t.node.shards[s.ID] = t
	t.node.ticking.Go(func() { pprof.Do(ctx, pprof.Labels("map", t.area, "shard", strconv.Itoa(t.number)), t.run) })
}

// Stop implements [engine.Runner].
func (t *ticker) Stop() {
	t.cancel()
	last := t.meter.read(0)
	t.node.closed.Ticks += last.Ticks
	t.node.closed.Overruns += last.Overruns
	t.node.closed.DegradedTicks += last.DegradedTicks
	delete(t.node.shards, t.shard.ID)
}

func (t *ticker) close() {
	if t.node.ctx.Err() == nil {
		t.shard.Close()
	} else {
		t.shard.Abandon()
	}
	t.alarm.Set(world.Never)
	t.shard.Log.Debug("closed")
}

func (t *ticker) run(ctx context.Context) {
	t.shard.Log.Debug("opened")
	defer t.close()

	rate, clock := t.node.config.TickRate, t.node.config.Clock
	for {
		next, slept := t.last+1, false
		if due := t.shard.Due(); due > rate.Time(next) {
			// Nothing to do: sleep, and then jump forward.
			select {
			case <-ctx.Done():
				return
			case <-t.shard.Inbox.Wake():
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
			return
		}
		overruns := int(t.last - next)
		if !slept && rate.Beat(clock.Now()) > t.last {
			overruns++
		}
		t.answerLooks(rate.Time(t.last))
		t.measure(out, overruns)
		t.govern(rate.Time(t.last), out)
	}
}

// govern lowers the view rate of a shard that is behind, and raises it again.
func (t *ticker) govern(now world.Time, out *shard.Output) {
	n, was := t.node, t.governor.level
	frames := n.frames.Add(uint64(len(out.Deliveries)))
	switch {
	case t.shard.Due() > now: // it is about to sleep
		t.governor = governor{decidedAt: now, frames: frames}
	case t.governor.due(now):
		late := n.config.Clock.Now().Sub(n.config.TickRate.Time(t.last + 1))
		if backlog := n.backlog.Load(); backlog != nil {
			late = max(late, 0) + (*backlog)()
		}
		t.governor.look(now, late, frames)
	}
	level := t.governor.level
	if level == was {
		return
	}
	t.shard.Inbox.Post(shard.Order{Order: zoneio.Degrade{Level: level}})
	t.meter.setDegradation(level)
	if was == 0 {
		t.shard.Log.Warn("the shard is behind, so it lowers its view rate")
	} else if level == 0 {
		t.shard.Log.Info("the shard is back at its full view rate")
	}
}

func (t *ticker) measure(out *shard.Output, overruns int) {
	m := t.node.metrics
	if t.governor.level > 0 {
		m.degraded.Inc()
	}
	m.ticks.Observe(t.meter.end(t.node.config.Clock.Now(), out, t.shard.Zone().Census(), overruns).Seconds())
	for _, i := range out.Incidents {
		m.count(i)
	}
	if out.ScriptFaults > 0 {
		m.scriptFaults.Add(float64(out.ScriptFaults))
		t.node.scriptErrors.add(time.Now(), t.area, out.FailedLines, out.ScriptLogs)
	}
	if overruns+out.Shed > 0 {
		m.overruns.Add(float64(overruns))
		m.shed.Add(float64(out.Shed))
	}
}

func (t *ticker) step(ctx context.Context, now world.Time) *shard.Output {
	out := t.shard.Step(now)
	t.shard.SteppedAt = time.Now()
	if !t.node.engine.Lease.Held() { // the process was stopped during the step
		t.watchdog.stop()
		if !t.node.awaitLease(ctx) {
			return &shard.Output{}
		}
		t.watchdog.start()
	}
	if out.Crash != nil {
		t.node.metrics.panics.Inc()
	}
	t.shard.Release(now, out)
	return out
}
