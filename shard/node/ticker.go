package node

import (
	"context"
	"runtime/pprof"
	"strconv"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

// maxCatchUp is how many late ticks a shard runs back to back. When it is
// further behind, it skips to those with one long step.
const maxCatchUp = 5

// ticker is the goroutine of one shard.
type ticker struct {
	node           *Node
	id             shard.ID
	inbox          *shard.Inbox
	stop           context.CancelFunc
	log, corpseLog *zap.Logger

	shard *shard.Shard
	alarm Alarm
	meter meter
	last  int64 // the beat of the latest step
}

func (n *Node) startShard(open roster.Open) *ticker {
	ctx, stop := context.WithCancel(n.ctx)
	t := &ticker{node: n, id: open.Shard, inbox: shard.NewInbox(), stop: stop, alarm: n.config.Clock.NewAlarm()}
	log := n.config.Log.With(zap.String("map", open.Map.Name), zap.Int("shard", open.Number))
	t.log, t.corpseLog = log.Named("shard"), log.Named("playerbot.corpse")
	var hooks []world.Hooks
	for _, newHooks := range n.config.Hooks {
		hooks = append(hooks, newHooks())
	}
	t.shard = shard.New(world.Config{
		World: n.config.Roster.World, Map: open.Map, Shard: open.Number,
		ViewRate: n.config.ViewRate, SearchBudget: n.config.SearchBudget, Seed: n.config.Seed + uint64(open.Shard),
		Settings: open.Settings, Hooks: hooks, PhaseEnded: t.meter.phaseEnded,
	}, t.inbox)
	n.running.Go(func() { pprof.Do(ctx, pprof.Labels("map", open.Map.Name, "shard", strconv.Itoa(open.Number)), t.run) })
	return t
}

func (t *ticker) run(ctx context.Context) {
	t.log.Debug("opened")
	defer t.log.Debug("closed")
	defer t.alarm.Set(world.Never)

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
		t.last = max(next, rate.Beat(clock.Now())-maxCatchUp+1)
		t.meter.begin()
		out := t.step(rate.Time(t.last))
		overruns := int(t.last - next)
		if !slept && rate.Beat(clock.Now()) > t.last {
			overruns++
		}
		t.measure(out, overruns)
	}
}

func (t *ticker) measure(out *shard.Output, overruns int) {
	m := t.node.metrics
	m.ticks.Observe(t.meter.end(t.node.config.Clock.Now(), out, t.shard.Census(), overruns).Seconds())
	if overruns+out.Shed > 0 {
		m.overruns.Add(float64(overruns))
		m.shed.Add(float64(out.Shed))
	}
}

func (t *ticker) step(now world.Time) *shard.Output {
	out := t.shard.Step(now)
	if batch := (store.Batch{Characters: out.Saves, Incidents: out.Incidents}); !batch.Empty() {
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
	return out
}
