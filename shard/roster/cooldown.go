package roster

import (
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// A player chooses its party, and so could choose its shard. Whenever a party takes a member to another shard of a
// map than the one that it had, that is therefore a change of shard like any other: it waits for the cooldown, and
// starts it. This holds for a move, for a login, and for a return from another map within one cooldown.

const (
	// maxLeft is on how many maps a character's former shard is remembered.
	maxLeft = 8
	// leftSweep is the least time between two searches for what has expired.
	leftSweep = time.Minute
)

// leftShards has the shards that characters have left within the last cooldown. It outlasts a logout.
type leftShards struct {
	byID    map[world.CharacterID][]shard.LeftShard // the latest last
	sweepAt world.Time
}

func (ls *leftShards) of(id world.CharacterID, now world.Time) []shard.LeftShard {
	return slices.DeleteFunc(slices.Clone(ls.byID[id]), func(left shard.LeftShard) bool { return left.Until <= now })
}

func (ls *leftShards) add(id world.CharacterID, left shard.LeftShard, now world.Time) {
	if now >= ls.sweepAt {
		ls.sweepAt = now.Add(leftSweep)
		maps.DeleteFunc(ls.byID, func(id world.CharacterID, _ []shard.LeftShard) bool { return len(ls.of(id, now)) == 0 })
	}
	all := slices.DeleteFunc(ls.byID[id], func(old shard.LeftShard) bool { return old.Map == left.Map })
	ls.byID[id] = append(all[max(0, len(all)+1-maxLeft):], left)
}

// noteLeft remembers the shard that p is leaving, if it leaves the map.
func (pl *placement) noteLeft(p *presence) {
	s, cooldown := p.seat, pl.config.Settings.ShardCooldown
	if cooldown > 0 && p.handoff.to.area != s.area && !s.area.Private && pl.shards.sizeOf(s.area).Max > 1 {
		pl.left.add(p.id, shard.LeftShard{Map: s.area.Name, Number: s.number, Until: pl.now.Add(cooldown)}, pl.now)
	}
}

// formerNumber returns the number of the shard of a map that p has lately left, or 0.
func (pl *placement) formerNumber(p *presence, area *content.Map) int {
	for _, left := range pl.left.byID[p.id] {
		if left.Map == area.Name && pl.now < left.Until {
			return left.Number
		}
	}
	return 0
}

// formerShard returns that shard, if p is in a party and can go back there, or else nil. The first of a party to
// return to a map goes there too, so that it does not lead the others where their cooldowns keep them from following.
func (pl *placement) formerShard(p *presence, area *content.Map) *shardInfo {
	number := pl.formerNumber(p, area)
	if party, _ := pl.social.Party(p.id); party == 0 || number == 0 {
		return nil
	}
	if s := pl.shards.anywhere(area, number); s != nil && pl.takesMembers(s) {
		return s
	}
	return nil
}

// mustReturn reports whether p must go back to a shard that it had, which may be nil, and not to its party's.
func (pl *placement) mustReturn(p *presence, former *shardInfo) bool {
	return pl.now < p.nextChange && former != nil && pl.takesMembers(former)
}

// startCooldown has a handoff that is about to be admitted start the cooldown, if its party has changed p's shard.
func (pl *placement) startCooldown(p *presence, h *zoneio.Handoff) {
	to, former := p.handoff.to, h.Character.Shard
	if h.Character.Map != to.area.Name {
		former = pl.formerNumber(p, to.area)
	}
	_, party := pl.partyShard(p, to.area, p.id)
	imposed := h.Trip.Purpose == zoneio.Evicted || h.Trip.Purpose == zoneio.Moved || h.Trip.Summoned
	if party == to && !to.area.Private && !imposed && former != 0 && former != to.number {
		h.Trip.Cooldown = true
	}
	p.nextChange = h.Character.NextShardChange
	if h.Trip.Cooldown {
		p.nextChange = pl.now.Add(pl.config.Settings.ShardCooldown)
	}
}
