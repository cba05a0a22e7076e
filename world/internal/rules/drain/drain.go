// Package drain passes the loot and the game's timers of a shard that closes on to another.
package drain

import (
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/loot"
	"github.com/tickhold/tickhold/world/internal/rules/timers"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Rules is one zone's side of that.
type Rules struct {
	z          *rules.Zone
	loot       *loot.Rules
	timers     *timers.Rules
	handedOver bool
}

// New adds draining to a zone.
func New(z *rules.Zone, loot *loot.Rules, timers *timers.Rules) *Rules {
	r := &Rules{z: z, loot: loot, timers: timers}
	zone.HandleOrder(z.State, r.handOver)
	zone.HandleOrder(z.State, r.takeOver)
	return r
}

// Finished reports whether the zone has passed everything on. It must then fire no timer, or its mobs could leave
// something more behind.
func (r *Rules) Finished() bool { return r.handedOver && len(r.z.Characters) == 0 }

func (r *Rules) handOver(_ saved.CharacterID, order zoneio.HandOver) {
	left := zoneio.Leftovers{
		From: r.z.ShardID, Edition: r.z.World.Edition(),
		Loot: r.loot.HandOver(), Timers: r.timers.HandOver(order.Final),
	}
	r.handedOver = order.Final
	r.z.Report(0, zoneio.HandedOver{Leftovers: left, Final: order.Final})
}

func (r *Rules) takeOver(_ saved.CharacterID, order zoneio.TakeOver) {
	r.z.Start()
	r.z.Handlers.Deliver() // so that the timers of "start" are there to be merged
	r.timers.TakeOver(order.Leftovers.Timers)
	r.loot.TakeOver(&order.Leftovers)
	r.z.Report(0, zoneio.TakenOver{Number: order.Number})
}
