package node

import (
	"fmt"
	"runtime/pprof"
	"strings"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
)

// stallAfter is how long a tick may take before the watchdog names its shard.
const stallAfter = 2 * time.Second

// watchdog times the steps of one shard. Only stalled may be called from another goroutine.
type watchdog struct {
	made  time.Time
	timer *time.Timer
	// deadline is when the step under way counts as stalled, measured from made. It is 0 between steps.
	deadline atomic.Int64
}

// newWatchdog returns one that calls report once for each step that stalls.
func newWatchdog(report func()) *watchdog {
	w := &watchdog{made: time.Now(), timer: time.AfterFunc(time.Hour, report)}
	w.timer.Stop()
	return w
}

func (w *watchdog) start() {
	w.deadline.Store(int64(time.Since(w.made) + stallAfter))
	w.timer.Reset(stallAfter)
}

func (w *watchdog) stop() {
	w.deadline.Store(0)
	w.timer.Stop()
}

func (w *watchdog) stalled() bool {
	deadline := time.Duration(w.deadline.Load())
	return deadline != 0 && time.Since(w.made) >= deadline
}

// reportStall runs on a goroutine of its own, while the shard's is stuck.
func (t *ticker) reportStall() {
	var all strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&all, 1) // writing to memory cannot fail
	stack, labels := "", fmt.Sprintf(`{"map":%q, "shard":"%d"}`, t.area, t.number)
	for goroutine := range strings.SplitSeq(all.String(), "\n\n") {
		if strings.Contains(goroutine, labels) && strings.Contains(goroutine, "(*ticker).step") {
			stack = goroutine
		}
	}
	t.node.metrics.stalls.Inc()
	t.shard.Log.Error("the shard is stalled", zap.Duration("for", stallAfter), zap.String("stack", stack))
}
