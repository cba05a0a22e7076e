package roster

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// shardInfo is the roster's record of one shard.
type shardInfo struct {
	id     shard.ID
	area   *content.Map
	number int
	// node is set if the shard is remote. Such a record is made for one choice, and counts nothing.
	node shard.NodeID
	// taken includes the seats of those on their way in, and of those who have
	// left but may be returned.
	taken    int
	corpses  int
	orphaned bool // it runs a map that the world no longer has
	draining bool
	drainBy  world.Time // when even those in a fight must leave
	closeAt  world.Time // when it closes, if it is still empty

	// delivering is set while it has some of the realm's deliveries, on which it must report before it closes.
	delivering bool
	dungeon
	closing
}

// mapInfo is the roster's record of one map.
type mapInfo struct {
	shards                 []*shardInfo // in order of number
	line                   line
	evenUntil, sparseSince world.Time
	crashes                []world.Time // the recent ones
	closedUntil            world.Time
}

// serving returns the shards that are not draining, and their seats that are taken.
func (m *mapInfo) serving() (shards []*shardInfo, taken int) {
	for _, s := range m.shards {
		if !s.draining {
			shards, taken = append(shards, s), taken+s.taken
		}
	}
	return shards, taken
}

// shardTable is the open shards of a node, and their seats.
type shardTable struct {
	*step

	maps      []mapInfo // by map index
	nextShard shard.ID
	dungeons  map[owner][]*shardInfo
	freed     []*content.Map // where this step may have made room
}

func (tb *shardTable) sizeOf(area *content.Map) Size {
	if area.Private {
		return Size{Capacity: tb.config.Social.WithDefaults().PartySize}
	}
	size := tb.config.Maps[area.Index]
	if count := len(tb.nodes.Plan[area.Name]); count > 0 {
		size.Count, size.Max = count, max(count, size.Max)
	}
	return size
}

func (s *shardInfo) remote() bool { return s.node != 0 }

func (s *shardInfo) location() social.Location {
	return social.Location{Map: s.area.Name, Shard: s.number, Dungeon: s.area.Private}
}

func (s *shardInfo) inUse() bool {
	return s.taken > 0 || s.corpses > 0 || s.incoming > 0 || s.delivering
}

// open starts a shard of a map, with the lowest number that is free. The node must hold some.
func (tb *shardTable) open(area *content.Map) *shardInfo {
	shards := tb.maps[area.Index].shards
	at, number := 0, 1
	for ; ; number++ {
		if at < len(shards) && shards[at].number == number {
			at++
		} else if tb.nodes.MayOpen(area, number) {
			break
		}
	}
	s := &shardInfo{id: tb.nextShard, area: area, number: number, closeAt: world.Never}
	tb.nextShard++
	tb.maps[area.Index].shards = slices.Insert(shards, at, s)
	tb.emit(Open{s.id, tb.config.World, area, s.number, tb.settings()})
	return s
}

// numbered returns the shard of a map that has this number, or nil.
func (tb *shardTable) numbered(area *content.Map, number int) *shardInfo {
	for _, s := range tb.maps[area.Index].shards {
		if s.number == number {
			return s
		}
	}
	return nil
}

// priority is how strong a claim to a seat is.
type priority uint8

const (
	// spare is a resident bot's, which leaves the last tenth of a shard to others.
	spare priority = iota
	usual
	// forced is met even where all shards are full.
	forced
)

func priorityOf(route *shard.Route) priority {
	if route.Resident {
		return spare
	}
	return usual
}

func priorityFor(p *presence, trip zoneio.Trip) priority {
	if trip.Forced() {
		return forced
	}
	return priorityOf(p.route)
}

// hasRoom reports whether s, which may be nil, takes a newcomer.
func (tb *shardTable) hasRoom(s *shardInfo, n priority) bool {
	if s == nil || s.draining || s.remote() && !tb.nodes.Reachable(s.node) {
		return false
	}
	capacity := tb.sizeOf(s.area).Capacity
	if n == spare {
		capacity = capacity * 9 / 10
	}
	return s.taken < capacity
}

// vacancy returns the shard of a map that a newcomer goes to:
// the emptiest, or a new one if all are full. If no more may open it returns
// nil, or the emptiest all the same when forced.
func (tb *shardTable) vacancy(area *content.Map, n priority) *shardInfo {
	remote, unopened := tb.remotes(area)
	s := tb.choose(area, n, remote, unopened)
	if s == nil && tb.shareOf(area).Count == 0 {
		return tb.lastResort(area) // that node refuses the newcomer, or has it wait
	}
	return s
}

// choose is [shardTable.vacancy] among this node's shards and the remote ones given. It is nil if there are none.
func (tb *shardTable) choose(area *content.Map, n priority, remote []*shardInfo, unopened *shardInfo) *shardInfo {
	emptiest := tb.emptiest(area, nil, remote)
	serving, _ := tb.maps[area.Index].serving()
	switch {
	case tb.hasRoom(emptiest, n):
		return emptiest
	case len(serving) < tb.shareOf(area).Max:
		return tb.open(area)
	case unopened != nil || n == forced:
		return cmp.Or(unopened, emptiest)
	}
	return nil
}

// emptiest returns the one with the fewest seats taken, among a map's serving shards on this node and the
// remote ones given. It is nil if there is none but except.
func (tb *shardTable) emptiest(area *content.Map, except *shardInfo, remote []*shardInfo) (emptiest *shardInfo) {
	serving, _ := tb.maps[area.Index].serving()
	for _, s := range append(serving, remote...) {
		if s != except && (emptiest == nil || s.taken < emptiest.taken) {
			emptiest = s
		}
	}
	return emptiest
}

// emptiestBeside returns the emptiest of the other serving shards of s's map, on any node, or nil.
func (tb *shardTable) emptiestBeside(s *shardInfo) *shardInfo {
	remote, _ := tb.remotes(s.area)
	return tb.emptiest(s.area, s, remote)
}

// release gives up a seat in s, which may be nil.
func (tb *shardTable) release(s *shardInfo) {
	if s != nil && !s.remote() {
		assert(s.taken > 0, "a seat is freed only once")
		s.taken, s.emptiedAt = s.taken-1, tb.now
		tb.freed = append(tb.freed, s.area)
		tb.planClosing(s)
	}
}

func (tb *shardTable) planClosing(s *shardInfo) {
	switch {
	case s.area.Private && !s.draining:
		tb.wake(s.emptiedAt.Add(tb.config.Dungeons.linger()))
		return
	case s.inUse():
		if len(tb.maps[s.area.Index].shards) > tb.shareOf(s.area).Count {
			tb.wake(tb.now.Add(askAgain)) // to see whether it can be merged
		}
		return
	case s.draining:
		s.closeAt = tb.now
	case s.number > tb.sizeOf(s.area).Count:
		s.closeAt = tb.now.Add(tb.config.Linger)
	default:
		s.closeAt = world.Never
	}
	tb.wake(s.closeAt)
}

// lacksShard reports whether a number up to a map's count is this node's, and has no shard.
func (tb *shardTable) lacksShard(area *content.Map) bool {
	count, lacking := tb.sizeOf(area).Count, tb.shareOf(area).Count
	for _, s := range tb.maps[area.Index].shards {
		if s.number <= count && tb.nodes.Holds(area, s.number) {
			lacking--
		}
	}
	return lacking > 0
}

func (tb *shardTable) collectCorpses(s *shardInfo) {
	if s.draining && s.corpses > 0 {
		tb.emit(Post{s.id, shard.Order{Order: zoneio.TakeCorpses{}}})
	}
}

// servingFor returns the shard of a map that has this number, or if that is closed
// or closing, the one that takes over its corpses. The node must hold some.
func (tb *shardTable) servingFor(area *content.Map, number int) *shardInfo {
	if s := tb.numbered(area, number); s != nil && !s.draining {
		return s
	}
	for _, s := range tb.maps[area.Index].shards {
		if !s.draining {
			return s
		}
	}
	return tb.open(area)
}

func (tb *shardTable) byID(id shard.ID) *shardInfo {
	for i := range tb.maps {
		for _, s := range tb.maps[i].shards {
			if s.id == id {
				return s
			}
		}
	}
	return nil
}

func (tb *shardTable) mapClosed(area *content.Map) bool {
	return tb.now < tb.maps[area.Index].closedUntil
}

func (tb *shardTable) configure() {
	for i := range tb.maps {
		for _, s := range tb.maps[i].shards {
			tb.emit(Post{s.id, shard.Order{Order: zoneio.Configure{Settings: tb.settings()}}})
		}
	}
}
