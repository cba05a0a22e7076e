package load

import (
	"fmt"
	"slices"
)

// The figures of degraded play, in which a server that was behind lowered its view rate.
const (
	degradedTicks  = "degraded_ticks"
	maxDegradation = "max_degradation"
)

// Degraded says how far the server lowered its view rate, or returns "" if it did not. The server may be nil.
func (s *Server) Degraded() string {
	if s == nil || s.DegradedTicks == 0 && s.MaxDegradation == 0 {
		return ""
	}
	percent := max(100*s.DegradedTicks, 0.1) // which is not rounded to nothing
	return fmt.Sprintf("the server lowered its view rate in %.1f%% of ticks, up to level %d", percent, s.MaxDegradation)
}

// degradedDoubt returns "" if play was not degraded, or if a threshold judges how much of that is allowed.
func (r *Report) degradedDoubt() string {
	judges := func(o Outcome) bool { return o.isUpperBoundOn(degradedTicks) || o.isUpperBoundOn(maxDegradation) }
	if slices.ContainsFunc(r.Thresholds, judges) {
		return ""
	}
	return r.Server.Degraded()
}
