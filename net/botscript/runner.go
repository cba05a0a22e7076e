package botscript

import (
	"math/rand/v2"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/luatask"
)

const (
	// pollPause is the time between two looks at the world, about a person's reaction time.
	pollPause = 250 * time.Millisecond
	// restartPause is the wait of a script that has had an error.
	restartPause = 5 * time.Second
)

// The names of the figures that every script has.
const (
	// errorCheck passes for each round that reaches the script's end, and fails for each error.
	errorCheck = "script runs"
	// pausedCount counts the times that the scripts, all together, wanted more than their share of the processor.
	pausedCount = "script paused"
)

// Config is what a runner is made from.
type Config struct {
	// Number tells the bot from the others, from 1.
	Number int
	Seed   uint64
	// Print, if set, is given each line that the script prints, with its place.
	Print func(line string)
}

// Runner is one bot's copy of a script. It is a [bot.Driver]: give it to the bot of each connection in turn, and the
// script goes on where it was. Close it when done.
type Runner struct {
	script *Script
	config Config
	random *rand.Rand
	task   *luatask.Task // nil before the first thought, and after an error

	controls *bot.Controls
	clock    clock
	inbox    inbox
	sender   sender
	talk     conversation
	// nextBlow is when its weapon is ready.
	nextBlow time.Time

	// The script waits until wakeAt, or if it is alert, until there is news.
	wakeAt time.Time
	alert  bool
	// delegated says that a scenario has the bot, and so may think whenever the bot has it think.
	delegated bool
}

// NewRunner returns a runner whose script has yet to start.
func (s *Script) NewRunner(config Config) *Runner {
	return &Runner{script: s, config: config, random: rand.New(rand.NewPCG(config.Seed, 1)), inbox: newInbox()}
}

// Close ends the script wherever it is.
func (r *Runner) Close() {
	if r.task != nil {
		r.task.Close()
		r.task = nil
	}
}

// Connected is part of [bot.Driver].
func (r *Runner) Connected(controls *bot.Controls) {
	r.controls = controls
	r.clock.stop()
	r.inbox.connected()
}

// Observe is part of [bot.Driver].
func (r *Runner) Observe(m *proto.ServerMessage) bool {
	if m.GetView().GetSelf().GetDeath() != nil {
		r.clock.stop()
	}
	news := r.inbox.observe(m, r.controls.View()) && r.alert
	if news {
		r.wakeAt = time.Time{}
	}
	return news
}

// Think is part of [bot.Driver].
func (r *Runner) Think() time.Duration {
	now := r.controls.Now()
	r.clock.advance(now)
	if r.delegated || !now.Before(r.wakeAt) {
		r.wakeAt, r.alert = now.Add(pollPause), false
		r.resume()
	}
	if r.delegated {
		return r.wakeAt.Sub(now)
	}
	return min(r.wakeAt.Sub(now), time.Second) // when the clock stops, it loses the time since the last thought
}

func (r *Runner) resume() {
	if r.task == nil {
		r.task = r.script.program.NewTask(luatask.TaskHost{
			Host: luatask.Host{Call: r.call, Print: r.print, Random: r.random}, MayGoOn: r.mayGoOn,
		})
	}
	finished, fault := r.task.Resume()
	switch {
	case fault != nil:
		detail := r.script.program.Describe(*fault)
		r.controls.Note(bot.Note{Kind: bot.Checked, Name: errorCheck, Failed: true, Detail: detail})
		r.Close()
		r.controls.StopPlaying()
		r.wakeAt, r.alert, r.delegated = r.controls.Now().Add(restartPause), false, false
	case finished:
		r.controls.Note(bot.Note{Kind: bot.Checked, Name: errorCheck})
	}
}

func (r *Runner) mayGoOn() bool {
	allowed := r.script.slices.AllowN(r.controls.Now(), 1)
	if !allowed {
		r.controls.Note(bot.Note{Kind: bot.Counted, Name: pausedCount, Count: 1})
	}
	return allowed
}

func (r *Runner) print(file string, line int, text string) {
	if r.config.Print != nil && r.script.prints.AllowN(r.controls.Now(), 1) {
		r.config.Print(r.script.program.Describe(luatask.Fault{File: file, Line: line, Message: text}))
	}
}

// clock measures the time in which a bot is alive and has a link.
type clock struct {
	played  time.Duration
	started time.Time // its first thought
	latest  time.Time // its latest thought, or zero if the clock has been stopped since
}

func (c *clock) advance(now time.Time) {
	if c.started.IsZero() {
		c.started = now
	}
	if !c.latest.IsZero() {
		c.played += now.Sub(c.latest)
	}
	c.latest = now
}

// stop leaves out the time until the next thought.
func (c *clock) stop() { c.latest = time.Time{} }
