package node

import (
	"context"
	"runtime/pprof"
	"strconv"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/engine"
	"github.com/tickhold/tickhold/world"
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
	config.PhaseEnded = t.meter.phaseEnded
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
	}
}

func (t *ticker) measure(out *shard.Output, overruns int) {
	m := t.node.metrics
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
