package sim

import (
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/shard/engine"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	planted      = "a planted panic"
	plantedError = "a planted error"
)

// runner stands in for the goroutine of one shard.
type runner struct {
	world.NoHooks
	node  *node
	area  *content.Map
	shard *engine.Shard

	closed bool
	stepAt world.Time // it is stalled until then
	// panicIn, if above 0, is how many more phases and hooks it gets through before it panics.
	panicIn int
}

func (n *node) NewRunner(config *world.Config) engine.Runner {
	r := &runner{node: n, area: config.Map}
	if config.Map.Private {
		n.tally["dungeons"]++
	}
	config.Extensions = world.Extensions{Hooks: []world.Hooks{r}}
	config.PhaseEnded = func(world.Phase) { r.countDown(1) }
	return r
}

// Start implements [engine.Runner].
func (r *runner) Start(s *engine.Shard) {
	r.shard = s
	r.node.shards = append(r.node.shards, r)
}

// Stop implements [engine.Runner].
func (r *runner) Stop() {
	if !r.closed {
		r.checkLeftNothing()
		r.checkEmpty()
	}
	r.closed = true
	r.shard.Close()
	r.node.shards = slices.DeleteFunc(r.node.shards, func(other *runner) bool { return other == r })
}

func (r *runner) countDown(steps int) {
	if r.panicIn == 0 {
		return
	}
	r.panicIn = max(0, r.panicIn-steps)
	if r.panicIn == 0 {
		panic(planted)
	}
}

// These hooks are rare, and a panic in one leaves a zone half-way through a change, so each counts as many.

func (r *runner) CorpseCreated(world.CorpseEvent) time.Duration {
	r.countDown(maxPanicIn / 2)
	return 0
}

func (r *runner) BeforeCorpseRemoval(e world.CorpseEvent) time.Duration { return r.CorpseCreated(e) }
func (r *runner) AfterResurrection(world.ResurrectionEvent)             { r.countDown(maxPanicIn / 2) }

func (r *runner) turn() {
	n := r.node
	if n.sim.now >= r.stepAt && (len(r.shard.Inbox.Wake()) > 0 || r.shard.Due() <= n.now) && !n.delays() {
		r.step()
	}
}

func (r *runner) step() {
	if r.closed || !r.node.leased() {
		return
	}
	n := r.node
	select {
	case <-r.shard.Inbox.Wake():
	default:
	}
	out := r.shard.Step(n.now)
	r.shard.Release(n.now, out)
	if out.Crash != nil {
		r.crashed(out.Crash)
		return
	}
	n.books.post(out.Ledger...)
	for _, report := range out.Reports {
		if _, bounced := report.News.(zoneio.Returned); bounced {
			n.tally["bounces"]++
		}
	}
	n.tally["shed commands"] += out.Shed
	n.tally["steps in which commands waited"] += min(r.shard.Zone().Census().Waiting, 1)
	n.tally["script errors"] += out.ScriptFaults
	for _, l := range out.ScriptLogs {
		if l.Failed && l.Text != plantedError {
			fail("scripts", "%s:%d: %s", l.File, l.Line, l.Text)
		}
	}
	for _, c := range n.checkers {
		if c.afterStep != nil {
			c.afterStep(r, out)
		}
	}
}

func (r *runner) crashed(crash *shard.Crash) {
	if !strings.Contains(crash.Cause, planted) {
		fail("panic", "%s\n%s", crash.Cause, crash.Stack)
	}
	r.node.tally["panics"]++
	r.node.panicked = true
	r.disown()
	r.closed = true
}
