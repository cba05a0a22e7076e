package node

import (
	"sync"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// sending is the phase after those of the zone, in which a tick hands on its output.
const sending = world.Phases

// phaseTimes has a time for each phase of a tick.
type phaseTimes [sending + 1]time.Duration

func phaseName(phase int) string {
	if world.Phase(phase) == sending {
		return "send"
	}
	return world.Phase(phase).String()
}

// Load is how hard one shard works.
type Load struct {
	Characters int `json:"characters"`
	Entities   int `json:"entities"`

	// These are of the last whole second. Busy is the share of it spent in ticks,
	// and Inbox the most messages that one tick found.
	TickMS    float64 `json:"tick_ms"`
	TickMaxMS float64 `json:"tick_max_ms"`
	Busy      float64 `json:"busy"`
	Inbox     int     `json:"inbox"`

	// Degradation is how far it has lowered its view rate because it was behind, from 0 to 4.
	Degradation zoneio.Degradation `json:"degradation"`

	// Recent is nil if it has not ticked in the last 10 s.
	Recent *RecentTicks `json:"recent,omitempty"`

	// These count from when it opened. An overrun is a tick that was skipped, or
	// that ended after the next was due.
	Ticks         uint64 `json:"ticks"`
	Overruns      uint64 `json:"overruns"`
	Shed          uint64 `json:"shed"`
	DegradedTicks uint64 `json:"degraded_ticks"`

	phases phaseTimes
}

// second sums up the ticks of one second of realm time.
type second struct {
	number         world.Time
	ticks, inbox   int
	total, longest time.Duration
}

// meter measures one shard. Only its ticker calls anything but read.
type meter struct {
	began, lap time.Time
	phases     phaseTimes // of this tick

	mu             sync.Mutex
	load           Load
	current, whole second
	recent         tickWindow
}

func (m *meter) begin() {
	m.began = time.Now()
	m.lap = m.began
}

func (m *meter) phaseEnded(p world.Phase) {
	now := time.Now()
	m.phases[p], m.lap = now.Sub(m.lap), now
}

// end records a tick, and returns how long it took.
func (m *meter) end(now world.Time, out *shard.Output, census world.Census, overruns int) time.Duration {
	m.phaseEnded(sending)
	took := m.lap.Sub(m.began)
	m.mu.Lock()
	defer m.mu.Unlock()
	l, s := &m.load, &m.current
	l.Characters, l.Entities = census.Characters, census.Entities
	l.Ticks, l.Overruns, l.Shed = l.Ticks+1, l.Overruns+uint64(overruns), l.Shed+uint64(out.Shed)
	if l.Degradation > 0 {
		l.DegradedTicks++
	}
	for p, d := range m.phases {
		l.phases[p] += d
	}
	if s.number != now/1000 {
		m.whole, *s = *s, second{number: now / 1000}
	}
	s.ticks, s.inbox, s.total, s.longest = s.ticks+1, max(s.inbox, out.Inputs), s.total+took, max(s.longest, took)
	m.recent.add(now, took, &m.phases, overruns)
	return took
}

func (m *meter) setDegradation(level zoneio.Degradation) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.load.Degradation = level
}

func (m *meter) read(now world.Time) Load {
	m.mu.Lock()
	defer m.mu.Unlock()
	l, s := m.load, m.whole
	if m.current.number < now/1000 {
		s = m.current
	}
	if s.ticks > 0 && (s.number >= now/1000-1 || l.Characters > 0) { // or else it has been asleep since
		l.TickMS, l.TickMaxMS = s.total.Seconds()*1000/float64(s.ticks), s.longest.Seconds()*1000
		l.Busy, l.Inbox = min(1, s.total.Seconds()), s.inbox
	}
	l.Recent = m.recent.summary(now)
	return l
}
