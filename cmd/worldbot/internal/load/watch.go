package load

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tickhold/tickhold/cmd/internal/usage"
	"github.com/tickhold/tickhold/net/admin"
)

const heartbeatInterval = 20 * time.Millisecond

// Sample is about one second of a run.
type Sample struct {
	Second           float64
	Online, Queued   int
	Command, Handoff Latency
	// TimingP99 has those of the scripts' timings that were measured in it.
	TimingP99      map[string]float64
	BytesPerSecond float64
	// Server is nil if its admin API did not answer.
	Server *ServerSample
	// strain is nil but in a ramp.
	strain *strain
}

// ServerSample is the server's side of a sample.
type ServerSample struct {
	Cores, CoresUsed float64
	Ticks, Overruns  uint64
	DegradedTicks    uint64
	SaveLagMS        int64
	// Shards is those with characters.
	Shards []ShardSample
}

// ShardSample is the load of one shard.
type ShardSample struct {
	Map        string  `json:"map"`
	Number     int     `json:"number"`
	Characters int     `json:"characters"`
	TickMS     float64 `json:"tick_ms"`
	Busy       float64 `json:"busy"`
	// Degradation is how far it has lowered its view rate.
	Degradation int `json:"-"`
}

// Name returns the shard as "town/2".
func (s ShardSample) Name() string { return fmt.Sprint(s.Map, "/", s.Number) }

// watch samples a run every second, and notices when the tool stands still.
type watch struct {
	tally    *tally
	server   *admin.Client
	others   func() []admin.Client
	failures int

	sampled, asked time.Time
	bytes          int64
	cpu, stalled   time.Duration // the tool's, at the last sample
	limits         []Threshold   // of a ramp
	status         *admin.Status
}

func startWatch(t *tally, plan Plan) (stop func()) {
	w := &watch{tally: t, server: plan.Admin, others: plan.Admins, cpu: usage.CPU()}
	if len(plan.Stages) > 0 {
		w.limits = limitThresholds(plan)
	}
	// This starts first, or a server that is slow to answer would count as a stall of the tool.
	stopHeartbeat := every(heartbeatInterval, func() { t.locked(t.heartbeat) })
	w.askServer()
	w.sampled = time.Now()
	stopSampling := every(time.Second, w.sample)
	return func() {
		stopHeartbeat()
		stopSampling()
	}
}

func (w *watch) sample() {
	t, now := w.tally, time.Now()
	bots, bytes := t.countBots(), t.bytes.Load()
	cpu, seconds := usage.CPU(), now.Sub(w.sampled).Seconds()
	var interval *Report
	var stalled time.Duration
	t.locked(func() { interval, stalled = t.takeRecent(), t.stalled })
	interval.Seconds, interval.OwnCores = seconds, (cpu-w.cpu).Seconds()/seconds
	interval.checkValidity(stalled - w.stalled)
	s := Sample{
		Online: bots.online, Queued: bots.queued, BytesPerSecond: float64(bytes-w.bytes) / seconds,
		Command: interval.Latency.Command, Handoff: interval.Latency.Handoff, TimingP99: map[string]float64{},
	}
	for name, l := range interval.Timings {
		if l.Count > 0 {
			s.TimingP99[name] = l.P99
		}
	}
	w.sampled, w.bytes, w.cpu, w.stalled = now, bytes, cpu, stalled
	s.Server = w.askServer()
	if w.limits != nil {
		interval.Server = summarize([]Sample{s})
		s.strain = measureStrain(interval, bots.lost, w.limits)
	}
	t.locked(func() {
		// A sample taken just after a reset mostly covers the time before it.
		s.Second = now.Sub(t.began).Seconds()
		if s.Second > 0.9 {
			t.counts.Timeline = append(t.counts.Timeline, s)
		}
	})
}

// askServer returns what the server has done since it was last asked.
func (w *watch) askServer() *ServerSample {
	if w.server == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	status, err := w.server.Status(ctx)
	if err != nil {
		w.switchNode()
		return nil
	}
	before, since := w.status, time.Since(w.asked)
	w.status, w.asked = &status, time.Now()
	if before == nil || status.Ticks < before.Ticks || status.Overruns < before.Overruns ||
		status.DegradedTicks < before.DegradedTicks {
		return nil
	}
	s := &ServerSample{
		Cores: float64(status.Cores), CoresUsed: (status.CPUSeconds - before.CPUSeconds) / since.Seconds(),
		Ticks: status.Ticks - before.Ticks, Overruns: status.Overruns - before.Overruns, SaveLagMS: status.SaveLagMS,
		DegradedTicks: status.DegradedTicks - before.DegradedTicks,
	}
	for _, shard := range status.Shards {
		if shard.Characters > 0 {
			level := int(shard.Degradation)
			s.add(ShardSample{shard.Map, shard.Number, shard.Characters, shard.TickMS, shard.Busy, level})
		}
	}
	return s
}

// add counts a shard as one while it moves to another node, and is open on both.
func (s *ServerSample) add(shard ShardSample) {
	at := slices.IndexFunc(s.Shards, func(old ShardSample) bool {
		return old.Map == shard.Map && old.Number == shard.Number
	})
	if at < 0 {
		s.Shards = append(s.Shards, shard)
		return
	}
	old := &s.Shards[at]
	old.Characters += shard.Characters
	old.TickMS, old.Busy = max(old.TickMS, shard.TickMS), max(old.Busy, shard.Busy)
	old.Degradation = max(old.Degradation, shard.Degradation)
}

// switchNode turns to the next node, or to the same one where it has started again. Each keeps
// totals of its own, so counting starts afresh.
func (w *watch) switchNode() {
	if w.others == nil {
		return
	}
	if all := w.others(); len(all) > 0 {
		w.failures++
		w.server, w.status = &all[w.failures%len(all)], nil
	}
}

// Server sums up the server's side of a run.
type Server struct {
	Cores     float64 `json:"cores"`
	CoresUsed float64 `json:"cores_used"`
	// LateTicks is the share of all shards' ticks that were late or skipped.
	LateTicks    float64 `json:"late_ticks"`
	MaxSaveLagMS int64   `json:"max_save_lag_ms"`
	// DegradedTicks is the share of all shards' ticks that had a lowered view rate, and MaxDegradation the
	// highest level.
	DegradedTicks  float64 `json:"degraded_ticks"`
	MaxDegradation int     `json:"max_degradation"`
	// Busiest has the means of the shard that spent the most time in ticks.
	Busiest ShardSample `json:"busiest_shard"`
}

func summarize(timeline []Sample) *Server {
	var (
		sum                      Server
		samples, ticks, overruns float64
		degraded                 float64
		shards, counts           = map[string]ShardSample{}, map[string]int{}
	)
	for _, sample := range timeline {
		s := sample.Server
		if s == nil {
			continue
		}
		samples, ticks, overruns = samples+1, ticks+float64(s.Ticks), overruns+float64(s.Overruns)
		sum.Cores, sum.MaxSaveLagMS = s.Cores, max(sum.MaxSaveLagMS, s.SaveLagMS)
		sum.CoresUsed += s.CoresUsed
		degraded += float64(s.DegradedTicks)
		for _, shard := range s.Shards {
			sum.MaxDegradation = max(sum.MaxDegradation, shard.Degradation)
			name := shard.Name()
			was := shards[name]
			shard.Characters += was.Characters
			shard.TickMS += was.TickMS
			shard.Busy += was.Busy
			shards[name], counts[name] = shard, counts[name]+1
			if shard.Busy >= sum.Busiest.Busy {
				sum.Busiest = shard
			}
		}
	}
	if samples == 0 {
		return nil
	}
	b, n := &sum.Busiest, max(1, counts[sum.Busiest.Name()])
	b.Characters, b.TickMS, b.Busy = b.Characters/n, b.TickMS/float64(n), b.Busy/float64(n)
	sum.CoresUsed, sum.LateTicks = sum.CoresUsed/samples, min(1, overruns/max(ticks, 1))
	if degraded > 0 { // A shard may have recovered or closed between two samples.
		sum.DegradedTicks, sum.MaxDegradation = min(1, degraded/max(ticks, 1)), max(sum.MaxDegradation, 1)
	}
	return &sum
}
