package load

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"

	"github.com/tickhold/tickhold/cmd/internal/usage"
	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/proto"
)

const (
	// activeWithin is how lately an active bot has walked, or had a command accepted.
	activeWithin = 10 * time.Second
	// MaxViolations is how many a report lists.
	MaxViolations = 100

	// The tool's own delay spoils the latencies if it wakes its bots later than
	// maxLag at p99, stands still for maxStalled of the time, or is this busy.
	maxLag     = 50 * time.Millisecond
	maxStalled = 0.01
	maxBusy    = 0.9
)

// tally adds up what the bots note. It is safe for concurrent use.
type tally struct {
	plan  Plan
	bytes atomic.Int64

	mu      sync.Mutex
	members map[*member]struct{} // those that are wanted
	// These two are of the whole run.
	dungeons map[int]bool
	cleared  int
	span
}

// span is what has been counted since the start, or the last reset.
type span struct {
	began, lastHeartbeat           time.Time
	cpu, stalled                   time.Duration
	oldBytes                       int64
	views, updates, moves, inSight int
	counts                         Report
	deathsByTick                   map[tick]int // of a wipe
	timers
}

type tick struct {
	area  string
	shard uint32
	time  uint64
}

type botState struct {
	online, queued, dead, lost bool
	acted                      time.Time
	disconnectedAt             time.Time // since when it has been trying to get back into the world
}

func newTally(plan Plan) *tally {
	t := &tally{plan: plan, members: map[*member]struct{}{}, dungeons: map[int]bool{}}
	t.reset()
	return t
}

func (t *tally) locked(do func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	do()
}

func (t *tally) reset() { t.locked(t.startSpan) }

func (t *tally) startSpan() {
	t.span = span{
		began: time.Now(), lastHeartbeat: time.Now(), cpu: usage.CPU(), oldBytes: t.bytes.Load(),
		deathsByTick: map[tick]int{}, timers: timers{named: map[string]*timer{}},
	}
	t.counts = Report{
		Scenario: t.plan.Mix.String(), Started: t.began.UTC(), Bots: Bots{Peak: len(t.members)},
		KillsByMap: map[string]int{}, HandoffsByMap: map[string]int{}, RevivalsByWay: map[string]int{},
		Refusals: map[string]int{}, Failures: map[string]int{}, Violations: []Violation{},
		Counts: map[string]int{}, Checks: map[string]Check{}, QuestsByName: map[string]Quest{},
	}
}

// endWarmUp starts the figures afresh, but keeps what has gone wrong so far.
func (t *tally) endWarmUp() {
	t.mu.Lock()
	defer t.mu.Unlock()
	before, c := t.counts, &t.counts
	t.startSpan()
	maps.DeleteFunc(before.Checks, func(_ string, check Check) bool { return check.Failed == 0 })
	c.Bots.Failed, c.Failures, c.Checks = before.Bots.Failed, before.Failures, before.Checks
	c.ViolationCount, c.Violations, c.WarmUp = before.ViolationCount, before.Violations, t.plan.WarmUp.Seconds()
}

func (t *tally) addBot(m *member) {
	t.locked(func() {
		t.members[m] = struct{}{}
		t.counts.Bots.Peak = max(t.counts.Bots.Peak, len(t.members))
	})
}

func (t *tally) retire(m *member)     { t.locked(func() { delete(t.members, m) }) }
func (t *tally) reentering(m *member) { t.locked(func() { m.state = botState{acted: m.state.acted} }) }

// lostLink notes that a bot must connect again. A silent link was lost when it was last heard.
func (t *tally) lostLink(m *member, silent bool) {
	t.locked(func() {
		next := botState{acted: m.state.acted, disconnectedAt: m.state.disconnectedAt}
		if m.state.online && silent {
			next.disconnectedAt = m.heard
		} else if m.state.online {
			next.disconnectedAt = time.Now()
		}
		m.state = next
	})
}

// heartbeat is called at short intervals. A long gap between two calls means that the tool has stalled.
func (t *tally) heartbeat() {
	const stall = 150 * time.Millisecond
	if gap := time.Since(t.lastHeartbeat); gap > stall {
		t.stalled += gap
	}
	t.lastHeartbeat = time.Now()
}

// noteWakeDelay notes how late the tool was to wake a bot.
func (t *tally) noteWakeDelay(late time.Duration) { t.locked(func() { t.lag.add(late) }) }

func (t *tally) ended(m *member, err error) {
	t.locked(func() {
		m.state = botState{lost: true}
		if !errors.Is(err, bot.ErrLeft) {
			t.counts.Bots.Failed++
			t.counts.Failures[cause(err)]++
		}
	})
}

func (t *tally) note(m *member, name string, n bot.Note) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch c, b := &t.counts, &m.state; n.Kind {
	case bot.Updated:
		t.views, t.updates, t.moves, t.inSight = t.views+1, t.updates+n.Count, t.moves+n.Moved, t.inSight+n.InSight
	case bot.SawTurn:
		t.turn.add(n.Took)
	case bot.Queued:
		b.queued = !b.online // a redirected bot may wait for a moment
	case bot.LoggedIn:
		if !b.disconnectedAt.IsZero() {
			t.recovery.add(time.Since(b.disconnectedAt))
		}
		b.online, b.queued, b.disconnectedAt = true, false, time.Time{}
		t.login.add(n.Took)
	case bot.Answered:
		t.command.add(n.Took)
		if n.Refusal == proto.Reason_NONE {
			b.acted = time.Now()
		} else {
			c.Refusals[n.Refusal.Label()]++
		}
	case bot.Walked:
		b.acted = time.Now()
	case bot.HandedOff:
		c.Handoffs++
		c.HandoffsByMap[n.Map]++
		if n.Took > 0 {
			t.handoff.add(n.Took)
		}
		if n.Crossed {
			c.Crossings++
			if n.Took > 0 {
				t.crossing.add(n.Took)
			}
		}
	case bot.Killed:
		c.Kills++
		c.KillsByMap[n.Map]++
	case bot.Cast:
		c.Casts++
	case bot.Heard:
		c.LinesHeard++
	case bot.Rebuffed:
		c.Refusals[n.Refusal.Label()]++
	case bot.Delved:
		t.dungeons[n.Count] = true
	case bot.Cleared:
		t.cleared++
	case bot.Looted:
		c.PickUps++
	case bot.Journaled:
		m.quests.noteJournal(c, n.Journal)
	case bot.Questing:
		m.quests.noteTask(n)
	case bot.Traded:
		c.Trades++
	case bot.Returned:
		c.Returns.Checked++
		c.Returns.SetBack += min(n.Count, 1)
	case bot.Unseen:
		c.Returns.Unseen++
	case bot.Died:
		b.dead = true
		c.Deaths++
		if t.plan.Mix[bot.Wipe] > 0 {
			at := tick{n.Death.Place.GetMap(), n.Death.Shard, n.Death.Time}
			t.deathsByTick[at]++
			c.DeathsInOneTick = max(c.DeathsInOneTick, t.deathsByTick[at])
		}
	case bot.Revived:
		c.Resurrections++
		b.dead, b.acted = false, time.Now()
		c.RevivalsByWay[n.Way.Label()]++
		if n.Took > 0 {
			t.deathToLife.add(n.Took)
		}
	case bot.Timed:
		t.addNamed(n.Name, n.Took)
	case bot.Counted:
		c.Counts[keyFor(c.Counts, n.Name)] += n.Count
	case bot.Checked:
		noteCheck(c.Checks, name, n)
	case bot.Violated:
		c.ViolationCount++
		if len(c.Violations) < MaxViolations {
			c.Violations = append(c.Violations, Violation{name, n.Violation})
		}
	}
}

// botCounts counts the bots that the plan currently asks for.
type botCounts struct{ entering, recovering, queued, online, active, dead, lost int }

func (t *tally) countBots() (c botCounts) {
	t.mu.Lock()
	defer t.mu.Unlock()
	activeSince := time.Now().Add(-activeWithin)
	for m := range t.members {
		if !m.state.disconnectedAt.IsZero() {
			c.recovering++
		}
		switch b := &m.state; {
		case b.lost:
			c.lost++
		case b.queued:
			c.queued++
		case !b.online:
			c.entering++
		default:
			c.online++
			if b.acted.After(activeSince) {
				c.active++
			}
			if b.dead {
				c.dead++
			}
		}
	}
	return c
}

// report returns a copy of the figures so far.
func (t *tally) report() *Report {
	bots := t.countBots()
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.fillReport(bots)
}

func (t *tally) fillReport(bots botCounts) *Report {
	t.heartbeat()
	r := t.counts
	for _, counts := range []*map[string]int{
		&r.KillsByMap, &r.HandoffsByMap, &r.RevivalsByWay, &r.Refusals, &r.Failures, &r.Counts,
	} {
		*counts = maps.Clone(*counts)
	}
	r.Checks, r.QuestsByName = maps.Clone(r.Checks), maps.Clone(r.QuestsByName)
	for m := range t.members {
		m.quests.addSteps(r.QuestsByName)
	}
	r.Violations, r.Timeline = slices.Clone(r.Violations), slices.Clip(r.Timeline)
	r.Bots.Requested, r.Bots.Online = len(t.members), bots.online
	r.Bots.Active, r.Bots.Queued = bots.active, bots.queued
	r.Dungeons = Dungeons{Shards: len(t.dungeons), Finished: t.cleared}
	r.Seconds = time.Since(t.began).Seconds()
	r.UpdatesPerSecond, r.BytesPerSecond = float64(t.updates)/r.Seconds, float64(t.bytes.Load()-t.oldBytes)/r.Seconds
	r.SetDurations(t.whole())
	r.MeanSeen = float64(t.inSight) / float64(max(t.views, 1))
	if t.plan.Mix[bot.Crowd]+t.plan.Mix[bot.Pileup] == t.plan.Mix.total() && t.inSight > 0 {
		r.Delivered = float64(t.moves) / (r.MeanSeen * float64(max(bots.online, 1)) * r.Seconds * bot.TurnsPerSecond)
	}
	r.OwnCores, r.Server = (usage.CPU()-t.cpu).Seconds()/r.Seconds, summarize(r.Timeline)
	r.checkValidity(t.stalled)
	r.Judge(t.plan.Thresholds)
	return &r
}

// finalReport is report with its histograms.
func (t *tally) finalReport() *Report {
	bots := t.countBots()
	t.mu.Lock()
	defer t.mu.Unlock()
	r := t.fillReport(bots)
	r.Histograms = t.whole()
	for name, h := range r.Histograms {
		r.Histograms[name] = hdr.Import(h.Export()) // a copy, as the bots go on until they have left
	}
	return r
}

// checkValidity says how the tool itself was the bottleneck, if it was.
func (r *Report) checkValidity(stalled time.Duration) {
	const cure = "; give it more CPU or fewer bots"
	switch cores := runtime.GOMAXPROCS(0); {
	case r.Lag.P99 > milliseconds(maxLag):
		r.InvalidBecause = fmt.Sprintf("worldbot itself ran %.0f ms late at p99"+cure, r.Lag.P99)
	case stalled.Seconds() > maxStalled*r.Seconds:
		r.InvalidBecause = fmt.Sprintf("worldbot itself stood still for %.1f s"+cure, stalled.Seconds())
	case r.OwnCores > maxBusy*float64(cores):
		r.InvalidBecause = fmt.Sprintf("worldbot itself used %.1f of its %d cores"+cure, r.OwnCores, cores)
	}
	r.Valid = r.InvalidBecause == ""
}

// addShutdownProblems adds to a report what went wrong while the bots were leaving.
func (t *tally) addShutdownProblems(r *Report) {
	last := t.report()
	r.Bots.Failed, r.Failures = last.Bots.Failed, last.Failures
	r.ViolationCount, r.Violations = last.ViolationCount, last.Violations
}
