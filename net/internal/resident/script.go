package resident

import (
	"time"

	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/botscript"
)

// The log gets failuresAtOnce failed checks and errors of a script, and then one for each failurePause.
const failuresAtOnce, failurePause = 10, 10 * time.Second

// sharedScript is a script that all residents run.
type sharedScript struct {
	*botscript.Script
	log      *zap.Logger
	failures *rate.Limiter
}

// SetScript has the residents run a script, or with nil the built-in scenarios, and reports whether that is a change.
// If so, they log in again and start at its top.
func (p *Pool) SetScript(script *botscript.Script) (changed bool) {
	was := p.script.Load()
	switch {
	case was == nil && script == nil, was != nil && was.Same(script):
		return false
	case script == nil:
		p.script.Store(nil)
	default:
		p.script.Store(&sharedScript{script, p.config.Log, rate.NewLimiter(rate.Every(failurePause), failuresAtOnce)})
	}
	for _, warning := range script.Warnings() {
		p.config.Log.Warn(warning)
	}
	return true
}

func (s *sharedScript) logCheck(number int, n bot.Note) {
	if n.Failed && s.failures.Allow() {
		s.log.Warn("a check of the residents' script failed", zap.Int("resident", number), zap.String("check", n.Name),
			zap.String("detail", n.Detail))
	}
}

// followScript logs a resident out if it runs another script than the pool's.
func (w *worker) followScript(r *resident) {
	if r.script != w.script {
		w.disconnect(r)
		r.stopScript()
		r.script = w.script
	}
}

// driverOf returns a resident's copy of its script, or nil if it has none.
func (w *worker) driverOf(r *resident) bot.Driver {
	if r.script == nil {
		return nil
	}
	if config := &w.pool.config; r.runner == nil {
		r.runner = r.script.NewRunner(botscript.Config{
			Number: r.number, Seed: config.Seed + r.stays<<32 + uint64(r.number),
			Print: func(line string) { config.Log.Info(line, zap.Int("resident", r.number)) },
		})
	}
	return r.runner
}

func (r *resident) stopScript() {
	if r.runner != nil {
		r.runner.Close()
		r.runner = nil
	}
}
