package node

import (
	"fmt"
	"runtime/pprof"
	"strings"
	"time"

	"go.uber.org/zap"
)

// stallAfter is how long a tick may take before the watchdog names its shard.
const stallAfter = 2 * time.Second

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
	t.log.Error("the shard is stalled", zap.Duration("for", stallAfter), zap.String("stack", stack))
}
