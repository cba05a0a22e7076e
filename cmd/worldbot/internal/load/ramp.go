package load

import (
	"cmp"
	"fmt"
	"slices"
)

// sustained is how many samples in a row must show a trouble for it to be the limit, and not a hiccup.
const sustained = 3

// The limits that only a ramp meets.
const (
	fullMaps     Limit = "full maps"
	lostBots     Limit = "lost bots"
	unknownLimit Limit = "unknown"
)

// Ramp says how far a plan with stages got.
type Ramp struct {
	// HeldBots is the most that were online before the limit came.
	HeldBots int   `json:"held_bots"`
	Limit    Limit `json:"limit"`
	// AtBots were online when it came, AtSecond into the report.
	AtBots   int     `json:"at_bots,omitempty"`
	AtSecond float64 `json:"at_second,omitempty"`
	// Symptom is what showed the limit, and Evidence why it has its name.
	Symptom  string `json:"symptom,omitempty"`
	Evidence string `json:"evidence,omitempty"`
}

// String returns whole sentences.
func (r *Ramp) String() string {
	if r.Limit == NoLimit {
		return fmt.Sprintf("The ramp met no limit, up to %d bots.", r.HeldBots)
	}
	return fmt.Sprintf("The limit came at %d bots, after %.0f s, when %s. It was %s: %s.",
		r.AtBots, r.AtSecond, r.Symptom, r.Limit, r.Evidence)
}

// strain is what a ramp keeps of a sample, to find its limit by.
type strain struct {
	// outcomes has one for each of the plan's limitThresholds.
	outcomes       []Outcome
	lost           int
	ownCores       float64
	invalidBecause string
}

// limitThresholds returns the plan's bounds on slowness, which mean as much for one second as for a run.
func limitThresholds(plan Plan) []Threshold {
	limits := slices.DeleteFunc(slices.Clone(plan.Thresholds), func(t Threshold) bool {
		return !t.under || t.figure.Unit != "ms" && t.figure.Name != "late_ticks"
	})
	if len(limits) == 0 {
		for _, text := range DefaultThresholds {
			t, _ := parseThreshold(text) // they are valid
			limits = append(limits, t)
		}
	}
	return limits
}

func measureStrain(interval *Report, lost int, limits []Threshold) *strain {
	s := &strain{lost: lost, ownCores: interval.OwnCores, invalidBecause: interval.InvalidBecause}
	for _, t := range limits {
		s.outcomes = append(s.outcomes, t.check(interval))
	}
	return s
}

// trouble is one way in which a limit shows.
type trouble struct {
	// in returns the symptom in a sample, or "". Known is false if the sample cannot tell.
	in func(Sample) (symptom string, known bool)
	// name names the limit from the samples that showed it.
	name func([]Sample) (Limit, string)
	// atOnce marks a trouble of which one sample is enough.
	atOnce bool
}

func troubles(r *Report, plan Plan) []trouble {
	diagnosis := func(samples []Sample) (Limit, string) { return diagnoseSamples(samples, plan) }
	all := []trouble{{
		in:   func(s Sample) (string, bool) { return ifAny(s.Queued, "bots began to queue"), true },
		name: func([]Sample) (Limit, string) { return fullMaps, "raise shards.capacity or shards.max" },
	}, {
		in:   func(s Sample) (string, bool) { return ifAny(s.strain.lost, "bots began to fail"), true },
		name: func([]Sample) (Limit, string) { return lostBots, ListCounts(r.Failures) },
	}, {
		in: func(s Sample) (string, bool) {
			server := summarize([]Sample{s})
			return ifAny(cmp.Or(server, new(Server)).MaxDegradation, "play began to be degraded"), server != nil
		},
		name:   diagnosis,
		atOnce: true, // A server degrades only after it has been behind for a while.
	}}
	for i := range limitThresholds(plan) {
		all = append(all, trouble{
			in: func(s Sample) (string, bool) {
				o := s.strain.outcomes[i]
				if o.Held || o.Measured == nil {
					return "", o.Held
				}
				return fmt.Sprintf("%q broke with %s", o.Threshold, Format(*o.Measured, o.Unit)), true
			},
			name: diagnosis,
		})
	}
	return all
}

func ifAny(count int, symptom string) string {
	if count > 0 {
		return symptom
	}
	return ""
}

// firstStretch returns the first samples that show the trouble for long enough, or nil.
func (t trouble) firstStretch(timeline []Sample) []Sample {
	start, inARow := 0, 0
	for i, s := range timeline {
		switch symptom, known := t.in(s); {
		case !known:
		case symptom == "":
			inARow = 0
		case inARow == 0:
			start, inARow = i, 1
		default:
			inARow++
		}
		if inARow == sustained || inARow > 0 && t.atOnce {
			return timeline[start : i+1]
		}
	}
	if inARow > 1 { // the ramp ended while it lasted
		return timeline[start:]
	}
	return nil
}

// findLimit returns the first trouble that lasted.
func findLimit(r *Report, plan Plan) *Ramp {
	ramp := &Ramp{Limit: NoLimit}
	for _, t := range troubles(r, plan) {
		stretch := t.firstStretch(r.Timeline)
		if stretch == nil || ramp.Limit != NoLimit && stretch[0].Second >= ramp.AtSecond {
			continue
		}
		ramp.AtBots, ramp.AtSecond = stretch[0].Online, stretch[0].Second
		ramp.Symptom, _ = t.in(stretch[0])
		ramp.Limit, ramp.Evidence = t.name(stretch)
	}
	ramp.SetHeld(r)
	return ramp
}

// SetHeld sets HeldBots from a report's timeline.
func (r *Ramp) SetHeld(report *Report) {
	r.HeldBots = 0
	if r.Limit == NoLimit {
		r.HeldBots = report.Bots.Online
	}
	for _, s := range report.Timeline {
		if r.Limit == NoLimit || s.Second < r.AtSecond {
			r.HeldBots = max(r.HeldBots, s.Online)
		}
	}
}

func diagnoseSamples(samples []Sample, plan Plan) (Limit, string) {
	interval := &Report{Server: summarize(samples)}
	for _, s := range samples {
		interval.OwnCores += s.strain.ownCores / float64(len(samples))
		interval.BytesPerSecond += s.BytesPerSecond / float64(len(samples))
		interval.InvalidBecause = cmp.Or(interval.InvalidBecause, s.strain.invalidBecause)
	}
	interval.Valid = interval.InvalidBecause == ""
	switch {
	case plan.Admin != nil:
		return Diagnose(interval, plan.Address)
	case !interval.Valid:
		return Tool, interval.InvalidBecause
	}
	return unknownLimit, "give --admin, so that worldbot can see the server's side"
}
