package load

import (
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"
)

// longest is the largest duration that a histogram records exactly.
const longest = time.Hour

// histogram collects durations, to three digits. The zero value is empty.
type histogram struct{ microseconds *hdr.Histogram }

// NewHistogram returns an empty histogram of microseconds, such as reports have.
func NewHistogram() *hdr.Histogram { return hdr.New(1, longest.Microseconds(), 3) }

func (h *histogram) add(d time.Duration) {
	if h.microseconds == nil {
		h.microseconds = NewHistogram()
	}
	_ = h.microseconds.RecordValue(min(max(d, 0), longest).Microseconds()) // fails only out of range
}

func (h *histogram) summary() Latency {
	us := h.microseconds
	if us == nil || us.TotalCount() == 0 {
		return Latency{}
	}
	return Latency{
		Count: us.TotalCount(), Mean: us.Mean() / 1000, Max: float64(us.Max()) / 1000,
		P50: float64(us.ValueAtPercentile(50)) / 1000, P99: float64(us.ValueAtPercentile(99)) / 1000,
	}
}

// timer collects one kind of duration, for the whole report and for the present sample.
type timer struct{ whole, recent histogram }

func (t *timer) add(d time.Duration) {
	t.whole.add(d)
	t.recent.add(d)
}

// timers is all the durations of a tally.
type timers struct {
	login, command, handoff, crossing, recovery, deathToLife, turn, lag timer
	named                                                               map[string]*timer
}

// histograms picks one histogram of each timer that has been used, by the names of [Report.Durations].
func (t *timers) histograms(pick func(*timer) histogram) map[string]*hdr.Histogram {
	all := map[string]*timer{
		"login": &t.login, "command": &t.command, "handoff": &t.handoff, "crossing": &t.crossing,
		"recovery": &t.recovery, "death_to_life": &t.deathToLife, "mover_to_observer": &t.turn, ownLag: &t.lag,
	}
	for name, named := range t.named {
		all[timingPrefix+name] = named
	}
	picked := map[string]*hdr.Histogram{}
	for name, each := range all {
		if h := pick(each).microseconds; h != nil {
			picked[name] = h
		}
	}
	return picked
}

func (t *timers) whole() map[string]*hdr.Histogram {
	return t.histograms(func(t *timer) histogram { return t.whole })
}

// takeRecent returns a report of only the durations since the last call.
func (t *timers) takeRecent() *Report {
	r, recent := new(Report), t.histograms(func(t *timer) histogram { return t.recent })
	r.SetDurations(recent)
	for _, h := range recent {
		h.Reset()
	}
	return r
}

func (t *timers) addNamed(name string, d time.Duration) {
	name = keyFor(t.named, name)
	if t.named[name] == nil {
		t.named[name] = new(timer)
	}
	t.named[name].add(d)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
