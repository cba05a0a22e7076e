package resident

import (
	"context"
	"fmt"
	"io"
	"math"
	"runtime"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/botscript"
	"github.com/tickhold/tickhold/net/internal/gateway"
)

const (
	// roundPause is the time between a worker's rounds of its residents.
	roundPause = 25 * time.Millisecond
	// viewRate is enough for a bot that thinks four times a second.
	viewRate = 5
	// leeway is half the time between two views, so each thought can share a step with one.
	leeway = time.Second / viewRate / 2
	// A worker lets ticks run after so many steps, or on one core they would wait for its round.
	stepsAtOnce = 32
	// loginsAtOnce, for all workers, keeps the database free for people.
	loginsAtOnce = 32
	// retryPause is the wait of a resident that was refused or dropped.
	retryPause = 10 * time.Second
	never      = time.Duration(math.MaxInt64)
)

// worker runs every Nth resident of a pool.
type worker struct {
	pool    *Pool
	first   int
	pipes   *gateway.PipeHub
	changed chan struct{}

	residents []*resident
	// wakeAt has, for each resident, when a round next needs to look at it, as the time since started. A round reads
	// only this list for the others, which saves several cache misses for each.
	wakeAt          []time.Duration
	started         time.Time
	script          *sharedScript // the pool's, as of the latest round
	entering, steps int

	// In a cluster, these are the tokens of those that are to run here, and those that do, by number.
	mu       sync.Mutex
	expected map[int]string
	here     map[int]bool
}

type resident struct {
	number  int
	bot     *bot.Bot // nil while it is out
	pipe    *gateway.Pipe
	online  bool
	retryAt time.Time // its next try to log in
	refused bool      // the last time that it tried
	away    bool      // it is some other node's to run
	token   string    // to resume with, if it has just come from one
	memory  *bot.Memory
	stays   uint64
	script  *sharedScript     // nil if it runs none
	runner  *botscript.Runner // its copy of that, which outlasts its connections to this node
}

func accountOf(number int) string { return fmt.Sprint("resident-", number) }

func (w *worker) run(ctx context.Context) {
	defer w.resize(0)
	for {
		w.resize(int(w.pool.wanted.Load()))
		pause := roundPause
		if len(w.residents) == 0 {
			pause = time.Minute // its hub still gets what is meant for every session
		}
		next := time.After(pause)
		w.round()
		select {
		case <-ctx.Done():
			return
		case <-w.changed:
		case <-next:
		}
	}
}

// resize keeps the worker's share of a pool of this size.
func (w *worker) resize(count int) {
	stride := w.pool.config.Workers
	for index := w.first + len(w.residents)*stride; index < count; index += stride {
		w.residents = append(w.residents, &resident{number: index + 1, away: w.pool.config.Cluster != nil})
		w.wakeAt = append(w.wakeAt, 0)
	}
	for last := len(w.residents) - 1; last >= 0 && w.residents[last].number > count; last-- {
		w.release(w.residents[last])
		w.residents[last], w.residents = nil, w.residents[:last]
		w.wakeAt = w.wakeAt[:last]
	}
}

// wake has the next round, or the rest of this one, look at the resident in a place of the list.
func (w *worker) wake(at int) { w.wakeAt[at] = 0 }

func (w *worker) round() {
	now := time.Now()
	w.pipes.Deliver(now)
	w.takeExpected()
	if script := w.pool.script.Load(); script != w.script {
		w.script = script
		clear(w.wakeAt)
	}
	elapsed := now.Sub(w.started)
	for at := range w.wakeAt {
		if w.wakeAt[at] > elapsed {
			continue
		}
		w.wakeAt[at] = never
		next := w.visit(at, now) // which may wake it again
		w.wakeAt[at] = min(w.wakeAt[at], next)
	}
}

// visit logs a resident in or steps it, and returns when it next needs that if nothing comes for it.
func (w *worker) visit(at int, now time.Time) (next time.Duration) {
	r := w.residents[at]
	w.followScript(r)
	if r.bot == nil {
		mayLogIn := r.token != "" || w.entering*w.pool.config.Workers < loginsAtOnce
		switch {
		case r.away:
			return never
		case now.Before(r.retryAt) || !mayLogIn:
			return r.retryAt.Sub(w.started)
		}
		w.dial(at, now)
	}
	if err := w.step(r, now); err != nil {
		w.retryLater(r, now, err)
		return r.retryAt.Sub(w.started)
	}
	if to := r.bot.Redirect(); to != nil {
		w.pool.forward(to, move{r.number, r.memory.Token()})
		w.release(r)
		return never
	}
	return r.bot.Due().Sub(w.started)
}

func (w *worker) retryLater(r *resident, now time.Time, cause error) {
	w.disconnect(r)
	if !r.refused {
		w.pool.config.Log.Warn("a resident is offline, and will retry", zap.Int("resident", r.number),
			zap.Error(cause))
	}
	r.retryAt, r.refused = now.Add(retryPause), true
	if w.pool.config.Cluster != nil {
		w.release(r) // another node may have it by now
	}
}

func (w *worker) dial(at int, now time.Time) {
	r, config := w.residents[at], &w.pool.config
	scenario := bot.Play
	if r.number%3 == 0 {
		scenario = bot.Quest
	}
	w.entering++
	r.pipe, r.memory, r.token, r.stays = w.pipes.Dial(now), bot.Resuming(r.token), "", r.stays+1
	r.pipe.Tag = at
	r.bot = bot.New(bot.Config{
		Name: accountOf(r.number), Key: config.Key, Scenario: scenario, Driver: w.driverOf(r), Mishaps: config.Mishaps,
		Seed: config.Seed + r.stays<<32 + uint64(r.number), Memory: r.memory, Maps: &w.pool.maps, ViewRate: viewRate,
		Leeway: leeway,
		Note: func(n bot.Note) {
			switch n.Kind {
			case bot.LoggedIn:
				r.online, r.refused = true, false
				w.entering--
			case bot.Checked:
				r.script.logCheck(r.number, n)
			case bot.Violated:
				config.Log.Error("the server broke a rule of the protocol", zap.Int("resident", r.number),
					zap.String("detail", n.Violation.Detail))
			}
		},
	}, now)
}

func (w *worker) step(r *resident, now time.Time) error {
	frames, open := r.pipe.Read()
	w.steps++
	if w.steps%stepsAtOnce == 0 {
		runtime.Gosched()
	}
	out, err := r.bot.Step(now, frames)
	switch {
	case err != nil || r.bot.Redirect() != nil:
		return err
	case !open:
		return io.EOF
	case len(out) > 0:
		r.pipe.Write(now, out)
	}
	return nil
}

func (w *worker) disconnect(r *resident) {
	if r.bot == nil {
		return
	}
	r.pipe.Close()
	if !r.online {
		w.entering--
	}
	r.bot, r.pipe, r.memory, r.online = nil, nil, nil, false
}
