package load

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/proto"
)

const (
	// activeWithin is how lately an active bot has walked, or had a command accepted.
	activeWithin = 10 * time.Second
	// maxLag is how late the tool may wake its bots, at the 99th percentile,
	// before its own delay spoils the latencies.
	maxLag        = 50 * time.Millisecond
	maxViolations = 100
)

// tally adds up what the bots note. It is safe for concurrent use.
type tally struct {
	plan           Plan
	began          time.Time
	bytes, updates atomic.Int64

	mu     sync.Mutex
	counts Report
	bots   []botState
	tolls  map[tick]int // of a wipe

	login, command, handoff, deathToLife, lag histogram
}

type tick struct {
	area  string
	shard uint32
	time  uint64
}

type botState struct {
	online, dead bool
	acted        time.Time
}

func newTally(plan Plan) *tally {
	return &tally{plan: plan, began: time.Now(), tolls: map[tick]int{}, bots: make([]botState, plan.Bots), counts: Report{
		Scenario: string(plan.Scenario), Bots: Bots{Requested: plan.Bots}, Violations: []Violation{},
		KillsByMap: map[string]int{}, HandoffsByMap: map[string]int{}, Refusals: map[string]int{}, Failures: map[string]int{},
		RevivalsByWay: map[string]int{},
	}}
}

func (t *tally) note(index int, n bot.Note) {
	if n.Kind == bot.Updated {
		t.updates.Add(int64(n.Count))
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	switch c := &t.counts; n.Kind {
	case bot.LoggedIn:
		t.bots[index].online = true
		t.login.add(n.Took)
	case bot.Answered:
		if t.command.add(n.Took); n.Refusal == proto.Reason_NONE {
			t.bots[index].acted = time.Now()
		} else {
			c.Refusals[n.Refusal.Label()]++
		}
	case bot.Walked:
		t.bots[index].acted = time.Now()
	case bot.HandedOff:
		c.Handoffs++
		if c.HandoffsByMap[n.Map]++; n.Took > 0 {
			t.handoff.add(n.Took)
		}
	case bot.Killed:
		c.Kills++
		c.KillsByMap[n.Map]++
	case bot.Died:
		t.bots[index].dead = true
		if c.Deaths++; t.plan.Scenario == bot.Wipe {
			at := tick{n.Death.Place.GetMap(), n.Death.Shard, n.Death.Time}
			t.tolls[at]++
			c.DeathsInOneTick = max(c.DeathsInOneTick, t.tolls[at])
		}
	case bot.Revived:
		c.Resurrections++
		t.bots[index].dead, t.bots[index].acted = false, time.Now()
		if c.RevivalsByWay[n.Way.Label()]++; n.Took > 0 {
			t.deathToLife.add(n.Took)
		}
	case bot.Violated:
		if c.ViolationCount++; len(c.Violations) < maxViolations {
			c.Violations = append(c.Violations, Violation{t.plan.botName(index), n.Violation})
		}
	}
}

func (t *tally) anyDead() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.bots, func(b botState) bool { return b.online && b.dead })
}

// woke notes how late the tool was to wake a bot.
func (t *tally) woke(late time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lag.add(late)
}

func (t *tally) ended(index int, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.bots[index].online = false; !errors.Is(err, bot.ErrLeft) {
		t.counts.Bots.Failed++
		t.counts.Failures[cause(err)]++
	}
}

// report returns a copy of the figures so far.
func (t *tally) report() *Report {
	t.mu.Lock()
	defer t.mu.Unlock()
	r, now := t.counts, time.Now()
	r.KillsByMap, r.HandoffsByMap, r.RevivalsByWay = maps.Clone(r.KillsByMap), maps.Clone(r.HandoffsByMap), maps.Clone(r.RevivalsByWay)
	r.Refusals, r.Failures, r.Violations = maps.Clone(r.Refusals), maps.Clone(r.Failures), slices.Clone(r.Violations)
	for _, b := range t.bots {
		if b.online {
			r.Bots.Online++
		}
		if b.online && now.Sub(b.acted) < activeWithin {
			r.Bots.Active++
		}
	}
	r.Seconds = now.Sub(t.began).Seconds()
	r.UpdatesPerSecond, r.BytesPerSecond = float64(t.updates.Load())/r.Seconds, float64(t.bytes.Load())/r.Seconds
	r.Latency = Latencies{t.login.summary(), t.command.summary(), t.handoff.summary(), t.deathToLife.summary()}
	r.Lag = t.lag.summary()
	if r.Valid = r.Lag.P99 <= milliseconds(maxLag); !r.Valid {
		r.InvalidBecause = fmt.Sprintf("worldbot itself ran %.0f ms late at p99; give it more CPU or fewer bots", r.Lag.P99)
	}
	return &r
}

// addEnding adds to a report what went wrong while the bots were leaving.
func (t *tally) addEnding(r *Report) {
	last := t.report()
	r.Bots.Failed, r.Failures = last.Bots.Failed, last.Failures
	r.ViolationCount, r.Violations = last.ViolationCount, last.Violations
}
