package sim

import (
	"strings"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	viewRate     clock.Rate = 20
	planted                 = "a planted panic"
	plantedError            = "a planted error"
)

// runner stands in for the goroutine of one shard.
type runner struct {
	world.NoHooks
	node  *node
	id    shard.ID
	area  *content.Map
	inbox *shard.Inbox
	shard *shard.Shard

	mail, closed bool
	stepAt       world.Time // it is stalled until then
	// fuse, if above 0, is how many more phases and hooks it gets through before it panics.
	fuse int
}

func (n *node) newRunner(open roster.Open) *runner {
	r := &runner{node: n, id: open.Shard, area: open.Map, inbox: shard.NewInbox()}
	if open.Map.Private {
		n.tally["dungeons"]++
	}
	r.shard = shard.New(world.Config{
		World: open.World, Map: open.Map, ID: int64(open.Shard), Shard: open.Number, ViewRate: viewRate,
		SearchBudget: pick(n.sim, 100, 10_000), Seed: n.random.Uint64(), Settings: open.Settings,
		Extensions: world.Extensions{Hooks: []world.Hooks{r}}, PhaseEnded: func(world.Phase) { r.burn(1) },
	}, r.inbox)
	return r
}

func (r *runner) burn(length int) {
	if r.fuse > 0 {
		if r.fuse -= length; r.fuse <= 0 {
			panic(planted)
		}
	}
}

// These are rare, and leave a zone half-way through a change, so they burn fast.

func (r *runner) CorpseCreated(world.CorpseEvent) time.Duration {
	r.burn(maxFuse / 2)
	return 0
}

func (r *runner) BeforeCorpseRemoval(e world.CorpseEvent) time.Duration { return r.CorpseCreated(e) }
func (r *runner) AfterResurrection(world.ResurrectionEvent)             { r.burn(maxFuse / 2) }

func (r *runner) post(o shard.Order) {
	r.mail = true
	r.inbox.Post(o)
}

func (r *runner) turn() {
	if n := r.node; n.sim.now >= r.stepAt && (r.mail || r.shard.Due() <= n.now) && !n.chance(n.weather.dawdle) {
		r.step()
	}
}

func (r *runner) step() {
	if r.closed || !r.node.leased() {
		return
	}
	n := r.node
	out := r.shard.Step(n.now)
	if r.mail = false; out.Crash != nil {
		r.crashed(out.Crash)
		return
	}
	n.save(store.Batch{Characters: out.Saves, Ledger: out.Ledger})
	for _, d := range out.Deliveries {
		d.Route.Send(d.Data)
	}
	for _, report := range out.Reports {
		if _, bounced := report.News.(zoneio.Returned); bounced {
			n.tally["bounces"]++
		}
		n.Send(roster.Report{Shard: r.id, Report: report})
	}
	n.tally["shed commands"] += out.Shed
	n.tally["steps in which commands waited"] += min(r.shard.Zone().Census().Waiting, 1)
	n.tally["script errors"] += out.ScriptFaults
	for _, l := range out.ScriptLogs {
		if l.Failed && l.Text != plantedError {
			fail("scripts", "%s:%d: %s", l.File, l.Line, l.Text)
		}
	}
	r.check(out)
}

func (r *runner) crashed(crash *shard.Crash) {
	if !strings.Contains(crash.Cause, planted) {
		fail("panic", "%s\n%s", crash.Cause, crash.Stack)
	}
	r.node.tally["panics"]++
	r.node.panicked = true
	r.disown()
	r.close()
	r.node.Send(roster.Crashed{Shard: r.id, Crash: crash})
}

func (r *runner) close() {
	if !r.closed {
		r.checkEmpty()
		r.closed = true
		r.node.save(store.Batch{Ledger: []zoneio.Entry{zoneio.WriteOff(r.node.now, int64(r.id), "close")}})
	}
}
