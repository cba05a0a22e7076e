package roster

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// A dungeon is a shard of a private map. It is bound to a party, or to one who has none,
// from when the first of them enters until it drains, and it drains to the map's entrance.

// Dungeons is the settings for the shards of private maps. A zero means the default.
type Dungeons struct {
	// Max is how many may be open on a node.
	Max int
	// Linger is how long one stays open with nobody in it.
	Linger time.Duration
}

func (d Dungeons) max() int              { return cmp.Or(d.Max, 500) }
func (d Dungeons) linger() time.Duration { return cmp.Or(d.Linger, 5*time.Minute) }

// owner is whom a dungeon is bound to. It has one of the two.
type owner struct {
	party     zoneio.PartyID
	character world.CharacterID
}

// dungeon is what a shard has because it is one.
type dungeon struct {
	owner owner // zero once it drains
	// visitors is all who have been in it. Only they can resume or revive there.
	visitors  []world.CharacterID
	emptiedAt world.Time
}

func (r *Roster) ownerFor(id world.CharacterID) owner {
	if party, _ := r.society.Party(id); party != 0 {
		return owner{party: party}
	}
	return owner{character: id}
}

// dungeonOf returns the shard of a private map that is bound to an owner, or nil.
func (r *Roster) dungeonOf(o owner, area *content.Map) *seats {
	for _, s := range r.dungeons[o] {
		if s.area == area {
			return s
		}
	}
	return nil
}

// visited returns p's dungeon on a map, if it is one that p has been in.
func (r *Roster) visited(p *presence, area *content.Map) *seats {
	if s := r.dungeonOf(r.ownerFor(p.id), area); s != nil && slices.Contains(s.visitors, p.id) {
		return s
	}
	return nil
}

// intoDungeon plans a trip to a private map.
func (r *Roster) intoDungeon(p *presence, area *content.Map, trip zoneio.Trip, n need) (way passage, refusal proto.Reason) {
	own, toCorpse := r.ownerFor(p.id), trip.Afterlife && trip.Shard != 0
	switch {
	case trip.Purpose == zoneio.Evicted:
	case trip.Purpose == zoneio.ToShard || trip.Purpose == zoneio.Rebalanced:
		return way, proto.Reason_NO_SUCH_SHARD
	case p.seat != nil && area == p.seat.area && !p.seat.draining:
		way.to = p.seat
	case !r.holds(area, 1):
		way.to = r.lastResort(area)
	case toCorpse:
		way.to = r.visited(p, area)
	case r.dungeonOf(own, area) != nil:
		way.to = r.dungeonOf(own, area)
	case n != forced && r.openDungeons() >= r.config.Dungeons.max():
		return way, proto.Reason_TOO_MANY_DUNGEONS
	default:
		way.to = r.open(area)
		r.bind(way.to, own)
	}
	if way.to == nil {
		way = r.outOf(p, area)
	}
	return way, proto.Reason_NONE
}

func (r *Roster) openDungeons() (n int) {
	for _, area := range r.config.World.Maps {
		if area.Private {
			n += len(r.maps[area.Index].shards)
		}
	}
	return n
}

// outOf plans a passage to the entrance of a private map.
func (r *Roster) outOf(p *presence, area *content.Map) passage {
	return passage{to: r.seatFor(p, r.config.World.Maps[area.Entrance.Map], forced), outOf: area, world: r.config.World}
}

// turnOut aims a handoff at the entrance of a private map. One who died in there revives.
func turnOut(h *zoneio.Handoff, w *content.World, area *content.Map) {
	h.Trip = zoneio.Trip{Purpose: zoneio.Moved, Seq: h.Trip.Seq, Map: w.Maps[area.Entrance.Map].Name, Cell: area.Entrance.Cell}
	h.Trip = h.Trip.In(w)
	if c := &h.Character; c.Life != world.Alive && w.CurrentMap(c.Death.Map, c.MapEdition) == area {
		h.Trip.Purpose, h.Trip.Way = zoneio.ToLife, proto.Revival_AT_ENTRANCE
	}
}

// bind gives a dungeon to an owner, or with the zero one to nobody.
func (r *Roster) bind(s *seats, to owner) {
	if r.dungeons[s.owner] = slices.DeleteFunc(r.dungeons[s.owner], func(other *seats) bool { return other == s }); len(r.dungeons[s.owner]) == 0 {
		delete(r.dungeons, s.owner)
	}
	if s.owner = to; to != (owner{}) {
		r.dungeons[to] = append(r.dungeons[to], s)
	}
}

// rebind passes dungeons on when a character joins a party, or a party ends. Those that a
// newcomer is using become its party's, unless that has its own.
func (r *Roster) rebind(m social.PartyChange) {
	from, to := owner{character: m.Character}, owner{party: m.To}
	if m.KeepsDungeons {
		from, to = owner{party: m.From}, from
	} else if m.To == 0 {
		return
	}
	for _, s := range slices.Clone(r.dungeons[from]) {
		if (m.KeepsDungeons || s.inUse()) && r.dungeonOf(to, s.area) == nil {
			r.bind(s, to)
		} else {
			r.startDrain(s)
		}
	}
}

// closeDungeons drains those of a map that have been empty for long enough. Corpses do not
// keep one open.
func (r *Roster) closeDungeons(area *content.Map) {
	for _, s := range r.maps[area.Index].shards {
		switch at := s.emptiedAt.Add(r.config.Dungeons.linger()); {
		case s.taken > 0 || s.draining:
		case at <= r.now:
			r.startDrain(s)
		default:
			r.wake(at)
		}
	}
}
