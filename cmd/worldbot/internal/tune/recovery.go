package tune

import (
	"context"
	"math"
	"time"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/net/admin"
)

// recoveryPatience is a little more than the longest time for which a shard that keeps up stays at one level.
const recoveryPatience = 18 * time.Second

// awaitRecovery waits until no shard is degraded, so that a trial is not blamed for the load before it.
// It gives up once the levels have stopped falling, which means that this load is too much as well.
func awaitRecovery(ctx context.Context, ask func(context.Context) (admin.Status, error)) {
	lowest, fell := math.MaxInt, time.Now()
	for ctx.Err() == nil && time.Since(fell) < recoveryPatience {
		status, err := ask(ctx)
		levels := 0
		for _, shard := range status.Shards {
			if shard.Characters > 0 {
				levels += int(shard.Degradation)
			}
		}
		if err != nil || levels == 0 {
			return
		}
		if levels < lowest {
			lowest, fell = levels, time.Now()
		}
		load.Sleep(ctx, pollEvery)
	}
}
