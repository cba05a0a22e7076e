package node

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/tickhold/tickhold/world/zoneio"
)

// These bound the number of series, however many maps and shards there are.
const (
	maxShardSeries = 32
	maxRescueMaps  = 32
)

// metrics is the realm's totals, which every shard adds to.
type metrics struct {
	ticks, handoffs, commits prometheus.Histogram
	crossings                prometheus.Histogram
	overruns, shed, failures prometheus.Counter
	scriptFaults, degraded   prometheus.Counter
	panics, stalls           prometheus.Counter
	incidents, rescues       *prometheus.CounterVec

	mu         sync.Mutex
	rescueMaps map[string]bool
}

func newMetrics(registry prometheus.Registerer) *metrics {
	auto := promauto.With(registry)
	seconds := func(name, help string, least time.Duration) prometheus.Histogram {
		buckets := prometheus.ExponentialBuckets(least.Seconds(), 2, 12)
		return auto.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets})
	}
	counter := func(name, help string) prometheus.Counter {
		return auto.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return auto.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &metrics{
		ticks: seconds("tickhold_tick_seconds", "The time of a tick, in any shard.", 156250*time.Nanosecond),
		handoffs: seconds("tickhold_handoff_seconds",
			"The time from asking to enter another shard until arriving there.", 5*time.Millisecond),
		crossings: seconds("tickhold_crossing_seconds",
			"The time from asking to enter a shard on another node until the redirect.", 5*time.Millisecond),
		commits:      seconds("tickhold_commit_seconds", "The time of a commit of saves.", time.Millisecond),
		overruns:     counter("tickhold_overruns_total", "Ticks that were late or skipped, in any shard."),
		degraded:     counter("tickhold_degraded_ticks_total", "Ticks in which a shard had lowered its view rate."),
		shed:         counter("tickhold_shed_commands_total", "Commands that were answered busy, in any shard."),
		failures:     counter("tickhold_commit_failures_total", "Commits of saves that failed."),
		scriptFaults: counter("tickhold_script_errors_total", "Calls of scripts that failed."),
		panics:       counter("tickhold_shard_panics_total", "Shards that panicked."),
		stalls:       counter("tickhold_shard_stalls_total", "Ticks that ran for 2 s or more."),
		incidents:    counters("tickhold_death_events_total", "Deaths, corpses and resurrections.", "event"),
		rescues:      counters("tickhold_rescues_total", "Bots that the watchdog rescued.", "state", "map"),

		rescueMaps: map[string]bool{},
	}
	// An alert or a graph needs these series before their first event.
	for _, metric := range []zoneio.Metric{
		zoneio.Died, zoneio.CorpsePrevented, zoneio.CorpseCreated, zoneio.CorpseDelayed,
		zoneio.CorpseRemoved, zoneio.Resurrected, zoneio.Rescued,
	} {
		m.incidents.WithLabelValues(string(metric))
	}
	return m
}

func (m *metrics) count(i zoneio.Incident) {
	m.incidents.WithLabelValues(string(i.Metric)).Inc()
	if i.Metric != zoneio.Rescued {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.rescueMaps) < maxRescueMaps {
		m.rescueMaps[i.Map] = true
	} else if !m.rescueMaps[i.Map] {
		i.Map = "other"
	}
	m.rescues.WithLabelValues(i.Detail, i.Map).Inc()
}

// gauges reads a node's status at each scrape.
type gauges struct{ node *Node }

// Describe describes nothing, because which shards have series changes.
func (gauges) Describe(chan<- *prometheus.Desc) {}

func (g gauges) Collect(out chan<- prometheus.Metric) {
	status, err := g.node.Status(context.Background())
	if err != nil {
		return
	}
	var labels prometheus.Labels
	emit := func(kind prometheus.ValueType, name, help string, value float64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, labels), kind, value)
	}
	const gauge, counter = prometheus.GaugeValue, prometheus.CounterValue
	corpses, entities, dungeons, stalled, p99MS := 0, 0, 0, 0, 0.0
	var degradation zoneio.Degradation
	for _, s := range status.Shards {
		degradation = max(degradation, s.Degradation)
		corpses, entities = corpses+s.Corpses, entities+s.Entities
		if s.Dungeon {
			dungeons++
		}
		if s.Stalled {
			stalled++
		}
		if s.Recent != nil {
			p99MS = max(p99MS, s.Recent.P99MS)
		}
	}
	emit(gauge, "tickhold_characters", "Characters in the world.", float64(status.Online))
	emit(gauge, "tickhold_queued_logins", "Logins that wait for room in a shard.", float64(status.Queued))
	emit(gauge, "tickhold_shards", "Shards that are open.", float64(len(status.Shards)))
	emit(gauge, "tickhold_dungeons", "Shards of private maps that are open.", float64(dungeons))
	emit(gauge, "tickhold_entities", "Characters and mobs in all shards.", float64(entities))
	emit(gauge, "tickhold_corpses", "Corpses in all shards.", float64(corpses))
	emit(gauge, "tickhold_save_lag_seconds", "How long the oldest save that is not durable has waited.",
		float64(status.SaveLagMS)/1000)
	emit(gauge, "tickhold_stalled_shards", "Shards whose tick has been running for 2 s or more.", float64(stalled))
	emit(gauge, "tickhold_tick_budget_seconds", "The time from one tick to the next.",
		1/float64(g.node.config.TickRate))
	emit(gauge, "tickhold_slowest_shard_tick_p99_seconds",
		"The highest p99 of any shard's ticks, over the last 10 s.", p99MS/1000)
	emit(gauge, "tickhold_degradation", "How far any shard has lowered its view rate, from 0 to 4.",
		float64(degradation))
	emit(gauge, "tickhold_paused", "1 while the node's lease has lapsed.", oneIf(status.Paused))
	emit(gauge, "tickhold_database_lost", "1 while the database's files are deleted, replaced or emptied.",
		oneIf(status.DatabaseLost))

	slices.SortStableFunc(status.Shards, func(a, b ShardStatus) int { return cmp.Compare(b.Characters, a.Characters) })
	for i, s := range status.Shards[:min(len(status.Shards), maxShardSeries)] {
		labels = prometheus.Labels{"map": s.Map, "shard": strconv.Itoa(s.Number)}
		emit(gauge, "tickhold_shard_characters", "Characters in a shard.", float64(s.Characters))
		emit(gauge, "tickhold_shard_corpses", "Corpses in a shard.", float64(s.Corpses))
		emit(gauge, "tickhold_shard_inbox_depth", "The most messages that were waiting for one tick in the last second.",
			float64(s.Inbox))
		if i == 0 || s.Degradation > 0 { // the fullest shard always has one, so that the metric exists
			emit(gauge, "tickhold_shard_degradation", "How far a shard has lowered its view rate.",
				float64(s.Degradation))
		}
		emit(counter, "tickhold_shard_ticks_total", "A shard's ticks.", float64(s.Ticks))
		emit(counter, "tickhold_shard_overruns_total", "A shard's ticks that were late or skipped.",
			float64(s.Overruns))
		emit(counter, "tickhold_shard_shed_commands_total", "Commands that a shard answered busy.", float64(s.Shed))
		for phase, spent := range s.phases {
			labels["phase"] = phaseName(phase)
			emit(counter, "tickhold_shard_tick_seconds_total", "The time of a shard's ticks, by phase.",
				spent.Seconds())
		}
	}
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
