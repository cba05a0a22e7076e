package load

import (
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"
)

// longest is the largest duration that a histogram records exactly.
const longest = time.Hour

// histogram collects durations, to three digits. The zero value is empty.
type histogram struct{ microseconds *hdr.Histogram }

func (h *histogram) add(d time.Duration) {
	if h.microseconds == nil {
		h.microseconds = hdr.New(1, longest.Microseconds(), 3)
	}
	_ = h.microseconds.RecordValue(min(max(d, 0), longest).Microseconds()) // fails only out of range
}

func (h *histogram) summary() Latency {
	us := h.microseconds
	if us == nil {
		return Latency{}
	}
	return Latency{
		Count: us.TotalCount(), Mean: us.Mean() / 1000, Max: float64(us.Max()) / 1000,
		P50: float64(us.ValueAtPercentile(50)) / 1000, P99: float64(us.ValueAtPercentile(99)) / 1000,
	}
}

// take returns the summary, and empties the histogram.
func (h *histogram) take() Latency {
	l := h.summary()
	if h.microseconds != nil {
		h.microseconds.Reset()
	}
	return l
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
