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

// seats is the roster's record of one shard.
type seats struct {
	id     shard.ID
	area   *content.Map
	number int
	// node is set if the shard is far. Such a record is made for one choice, and counts nothing.
	node shard.NodeID
	// taken includes the seats of those on their way in, and of those who have
	// left but may be returned.
	taken    int
	corpses  int
	orphaned bool // it runs a map that the world no longer has
	draining bool
	drainBy  world.Time // when even those in a fight must leave
	closeAt  world.Time // if it is still empty then

	dungeon
	closing
}

// mapSeats is the roster's record of one map.
type mapSeats struct {
	shards                 []*seats // in order of number
	line                   line
	evenUntil, sparseSince world.Time
	crashes                []world.Time // the recent ones
	closedUntil            world.Time
}

// serving returns the shards that are not draining, and their seats that are taken.
func (m *mapSeats) serving() (shards []*seats, taken int) {
	for _, s := range m.shards {
		if !s.draining {
			shards, taken = append(shards, s), taken+s.taken
		}
	}
	return shards, taken
}

func (r *Roster) sizeOf(area *content.Map) Size {
	if area.Private {
		return Size{Capacity: r.society.Config.PartySize}
	}
	size := r.config.Maps[area.Index]
	if count := len(r.plan[area.Name]); count > 0 {
		size.Count, size.Max = count, max(count, size.Max)
	}
	return size
}

func (s *seats) far() bool { return s.node != 0 }

func (s *seats) whereabouts() social.Location {
	return social.Location{Map: s.area.Name, Shard: s.number, Dungeon: s.area.Private}
}

func (s *seats) inUse() bool { return s.taken > 0 || s.corpses > 0 || s.incoming > 0 }

// open starts a shard of a map, with the lowest number that is free. The node must hold some.
func (r *Roster) open(area *content.Map) *seats {
	shards := r.maps[area.Index].shards
	at, number := 0, 1
	for ; ; number++ {
		if at < len(shards) && shards[at].number == number {
			at++
		} else if r.holds(area, number) {
			break
		}
	}
	s := &seats{id: r.nextShard, area: area, number: number, closeAt: world.Never}
	r.nextShard++
	r.maps[area.Index].shards = slices.Insert(shards, at, s)
	r.emit(Open{s.id, r.config.World, area, s.number, r.settings()})
	return s
}

// numbered returns the shard of a map that has this number, or nil.
func (r *Roster) numbered(area *content.Map, number int) *seats {
	for _, s := range r.maps[area.Index].shards {
		if s.number == number {
			return s
		}
	}
	return nil
}

// need is how strong a claim to a seat is.
type need uint8

const (
	// spare is a resident's, which leaves the last tenth of a shard to others.
	spare need = iota
	usual
	// forced is met even where all shards are full.
	forced
)

func needOf(route *shard.Route) need {
	if route.Resident {
		return spare
	}
	return usual
}

func needFor(p *presence, trip zoneio.Trip) need {
	if trip.Forced() {
		return forced
	}
	return needOf(p.route)
}

// hasRoom reports whether s, which may be nil, takes a newcomer.
func (r *Roster) hasRoom(s *seats, n need) bool {
	if s == nil || s.draining || s.far() && !r.reachable(s.node) {
		return false
	}
	capacity := r.sizeOf(s.area).Capacity
	if n == spare {
		capacity = capacity * 9 / 10
	}
	return s.taken < capacity
}

// vacancy returns the shard of a map, other than except, that a newcomer goes to:
// the emptiest, or a new one if all are full. If no more may open it returns
// nil, or the emptiest all the same when forced.
func (r *Roster) vacancy(area *content.Map, except *seats, n need) *seats {
	far, unopened := r.farShards(area)
	s := r.choose(area, except, n, far, unopened)
	if s == nil && r.shareOf(area).Count == 0 {
		return r.lastResort(area) // whose node refuses it, or has it wait
	}
	return s
}

// vacancyHere is [Roster.vacancy] among this node's shards. It is nil if the node holds none.
func (r *Roster) vacancyHere(area *content.Map, except *seats, n need) *seats {
	return r.choose(area, except, n, nil, nil)
}

func (r *Roster) choose(area *content.Map, except *seats, n need, far []*seats, unopened *seats) *seats {
	var emptiest *seats
	serving, _ := r.maps[area.Index].serving()
	for _, s := range append(serving, far...) {
		if s != except && (emptiest == nil || s.taken < emptiest.taken) {
			emptiest = s
		}
	}
	switch {
	case r.hasRoom(emptiest, n):
		return emptiest
	case len(serving) < r.shareOf(area).Max:
		return r.open(area)
	case unopened != nil || n == forced:
		return cmp.Or(unopened, emptiest)
	}
	return nil
}

// release gives up a seat in s, which may be nil.
func (r *Roster) release(s *seats) {
	if s != nil && !s.far() {
		s.taken, s.emptiedAt = s.taken-1, r.now
		r.freed = append(r.freed, s.area)
		r.planClosing(s)
	}
}

func (r *Roster) planClosing(s *seats) {
	switch {
	case s.area.Private && !s.draining:
		r.wake(s.emptiedAt.Add(r.config.Dungeons.linger()))
		return
	case s.inUse():
		if len(r.maps[s.area.Index].shards) > r.shareOf(s.area).Count {
			r.wake(r.now.Add(askAgain)) // to see whether it can be merged
		}
		return
	case s.draining:
		s.closeAt = r.now
	case s.number > r.sizeOf(s.area).Count:
		s.closeAt = r.now.Add(r.config.Linger)
	default:
		s.closeAt = world.Never
	}
	r.wake(s.closeAt)
}

// closeIdle closes the shards of a map that have been empty for long enough.
func (r *Roster) closeIdle(area *content.Map) {
	m := &r.maps[area.Index]
	serving, _ := m.serving()
	m.shards = slices.DeleteFunc(m.shards, func(s *seats) bool {
		switch {
		case s.inUse():
		case s.closeAt > r.now:
			r.wake(s.closeAt)
		case s.used && s.passesOn() && len(serving) == 1 && serving[0] == s:
			// The others are draining. Its leftovers would only open another shard like it, again and again.
			r.wake(r.now.Add(askAgain))
		case r.readyToClose(s):
			r.emit(Close{s.id})
			return true
		}
		return false
	})
	for r.lacksShard(area) {
		r.open(area)
		r.admitWaiting(area)
	}
}

// lacksShard reports whether a number up to a map's count is this node's, and has no shard.
func (r *Roster) lacksShard(area *content.Map) bool {
	count, lacking := r.sizeOf(area).Count, r.shareOf(area).Count
	for _, s := range r.maps[area.Index].shards {
		if s.number <= count && r.holds(area, s.number) {
			lacking--
		}
	}
	return lacking > 0
}
