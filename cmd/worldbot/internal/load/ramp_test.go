package load

import (
	"strings"
	"testing"

	"github.com/tickhold/tickhold/net/admin"
)

// rampOf returns the ramp of ten more bots each second. In a sketch of its seconds, "." is quick, "S" is slow,
// "-" has no answers, "Q" has a queue and "D" is quick but degraded.
func rampOf(plan Plan, sketch string) *Ramp {
	r := &Report{Bots: Bots{Online: 10 * len(sketch)}}
	for i, letter := range sketch {
		interval, s := new(Report), Sample{Second: float64(i + 1), Online: 10 * (i + 1)}
		shard := ShardSample{Map: "town", Number: 1, Characters: s.Online, Busy: 0.1}
		switch letter {
		case '.':
			interval.Latency.Command = Latency{Count: 1, P99: 20}
		case 'S':
			interval.Latency.Command, shard.Busy = Latency{Count: 1, P99: 400}, 0.9
		case 'D':
			interval.Latency.Command, shard.Degradation = Latency{Count: 1, P99: 20}, 1
		case 'Q':
			s.Queued = 1
		}
		s.Server = &ServerSample{Cores: 8, CoresUsed: 1, Shards: []ShardSample{shard}}
		s.strain = measureStrain(interval, 0, limitThresholds(plan))
		r.Timeline = append(r.Timeline, s)
	}
	return findLimit(r, plan)
}

func TestARampNamesItsLimitAndTheLoadAtWhichItCame(t *testing.T) {
	watched := Plan{Admin: new(admin.Client)}
	lenient := watched
	if err := lenient.AddThreshold("command p99 under 1 s"); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		plan   Plan
		sketch string
		held   int
		want   string
	}{
		{watched, ".S..SSS.", 40, `The limit came at 50 bots, after 5 s, when "command p99 under 150 ms" broke ` +
			`with 400.0 ms. It was one hot shard: town/1 was busy 90% of the time with 60 characters`},
		{watched, ".SS..S", 60, "The ramp met no limit, up to 60 bots."},
		{watched, "..S-S-S.", 20, "came at 30 bots"},
		{watched, "....SS", 40, "came at 50 bots"},
		{watched, ".QQQSSS", 10, "at 20 bots, after 2 s, when bots began to queue. It was full maps"},
		{lenient, "...D..", 30, "at 40 bots, after 4 s, when play began to be degraded. It was overload"},
		{lenient, "..SSSS", 60, "no limit"},
		{Plan{}, "..SSS", 20, "It was unknown: give --admin"},
	} {
		got := rampOf(test.plan, test.sketch)
		if got.HeldBots != test.held || !strings.Contains(got.String(), test.want) {
			t.Errorf("%s held %d: %s", test.sketch, got.HeldBots, got)
		}
	}
}
