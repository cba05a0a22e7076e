package roster

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// placement chooses the shard for a login or a trip. It may open one, but takes no seat.
type placement struct {
	*step
	shards  *shardTable
	corpses *corpses
	left    *leftShards
}

// loginSeat returns the shard of a map in which p's last state resumes, or nil if it must wait.
func (pl *placement) loginSeat(p *presence, area *content.Map) *shardInfo {
	last, n := pl.shards.anywhere(area, p.last.Shard), priorityOf(p.wanted)
	if handoff := p.custody.inbound.Passage; handoff != nil {
		last = pl.shards.anywhere(area, handoff.Shard)
	}
	_, party := pl.partyShard(p, area, p.id)
	switch death := &p.last.Death; {
	case pl.saving.Stalled:
		return nil
	case area.Private:
		return pl.loginDungeon(p, area)
	case p.last.Life.Ghostly() && death.Map == area.Name:
		return pl.corpses.deathShard(p.id, area, death.Shard)
	case pl.shards.hasRoom(last, n) && party == nil, party != nil && p.last.Map == area.Name && pl.mustReturn(p, last):
		return last
	}
	return pl.seatFor(p, area, n)
}

// destination chooses the shard that a trip goes to.
func (pl *placement) destination(p *presence, trip zoneio.Trip) (way handoff, refusal proto.Reason) {
	area, n := pl.config.World.Map(trip.Map), priorityFor(p, trip)
	if n == forced {
		area = cmp.Or(area, pl.config.World.Maps[pl.config.World.Start.Map])
	}
	switch {
	case area == nil && trip.Purpose != zoneio.ToCharacter: // a reload has removed the map
		return way, proto.Reason_NO_SUCH_MAP
	case area != nil && n != forced && pl.shards.mapClosed(area):
		return way, proto.Reason_MAP_CLOSED
	case trip.Purpose == zoneio.ToCharacter:
		way, refusal = pl.toCharacter(p, trip)
	case area.Private:
		return pl.intoDungeon(p, area, trip, n, false)
	case trip.Afterlife && trip.Shard != 0:
		way.to = pl.corpses.deathShard(p.id, area, trip.Shard)
	case trip.Purpose == zoneio.ToShard || trip.Purpose == zoneio.Rebalanced:
		way.to, refusal = pl.otherShard(p, area, trip)
	case area == p.seat.area && !p.seat.draining:
		way.to = p.seat
	case trip.Purpose == zoneio.Evicted && pl.successorFor(p) != nil:
		way.to = pl.successorFor(p)
	case trip.Purpose == zoneio.Evicted && pl.onlySeemsFull(p, area):
		way.to = pl.shards.emptiest(area, nil, nil)
	default:
		way.to = pl.seatFor(p, area, n)
	}
	if refusal == proto.Reason_NONE && n != forced && !pl.hasSeatFor(way.to, p, n) {
		refusal = proto.Reason_FULL
	}
	return way, refusal
}

// successorFor returns the shard that has the loot and the timers of p's retired one, if p can
// go there.
func (pl *placement) successorFor(p *presence) *shardInfo {
	s := p.seat
	if _, party := pl.partyShard(p, s.area, p.id); party != nil || s.number < firstRetired || !s.passesOn() {
		return nil
	}
	if next := pl.shards.anywhere(s.area, s.successor); pl.shards.hasRoom(next, usual) {
		return next
	}
	return nil
}

// onlySeemsFull reports whether every shard that p could go to is full, although those on this node can hold all
// of the map's characters here. A character that is changing shards has a seat in both for a moment.
func (pl *placement) onlySeemsFull(p *presence, area *content.Map) bool {
	remote, _ := pl.shards.remotes(area)
	_, party := pl.partyShard(p, area, p.id)
	if party != nil || pl.shards.hasRoom(pl.shards.emptiest(area, nil, remote), usual) {
		return false
	}
	serving, _ := pl.shards.maps[area.Index].serving()
	room := len(serving) * pl.shards.sizeOf(area).Capacity
	for _, other := range pl.presences.byID {
		if s := other.bound(); s != nil && s.area == area && !s.remote() {
			room--
		}
	}
	return len(serving) > 0 && room >= 0
}

// substitute returns the shard for a character whose seat on a public map began to drain while it
// was on its way. The dead follow their corpses, if those go where they can.
func (pl *placement) substitute(p *presence, c *world.Character, area *content.Map) *shardInfo {
	if c.Life != world.Alive && c.Death.Map == area.Name {
		if s := pl.corpses.deathShard(p.id, area, c.Death.Shard); !s.remote() || pl.nodes.Reachable(s.node) {
			return s
		}
	}
	return pl.seatFor(p, area, forced)
}

// hasSeatFor reports whether s, which may be nil, has a seat for p. Its party's shard always has one.
// For a remote shard, the other node decides.
func (pl *placement) hasSeatFor(s *shardInfo, p *presence, n priority) bool {
	if s == nil {
		return false
	}
	_, party := pl.partyShard(p, s.area, p.id)
	return s == p.seat || s == party || s == pl.formerShard(p, s.area) || s.remote() || pl.shards.hasRoom(s, n)
}

// toCharacter plans a trip to a character.
func (pl *placement) toCharacter(p *presence, trip zoneio.Trip) (handoff, proto.Reason) {
	switch host, s := pl.presences.byName[saved.NameKey(trip.Name)], pl.remoteShardOf(pl.social.Find(trip.Name)); {
	case host == nil && s != nil && s.remote():
		return handoff{to: s}, proto.Reason_NONE
	case host == nil && s == nil && len(pl.nodes.Unreachable()) > 0: // it may be on that node
		return handoff{}, proto.Reason_NODE_UNREACHABLE
	case host == nil || host.id == p.id || host.seat == nil:
		return handoff{}, proto.Reason_NO_SUCH_CHARACTER
	case host.location.area.Private && host.location.binding.Owner != pl.ownerFor(p.id) && !trip.Summoned:
		return handoff{}, proto.Reason_FORBIDDEN
	default:
		return handoff{to: host.location, host: host.id}, proto.Reason_NONE
	}
}

// otherShard plans a change of shard on a public map. In a party the first member chooses,
// and the rest follow. It opens no shard: the character has a seat already, so the map needs no more.
func (pl *placement) otherShard(
	p *presence, area *content.Map, trip zoneio.Trip,
) (to *shardInfo, refusal proto.Reason) {
	first, party := pl.partyShard(p, area, 0)
	switch asked := trip.Purpose == zoneio.ToShard; {
	case !asked && party != nil && party != p.seat && pl.now < p.nextChange:
		return nil, proto.Reason_COOLDOWN
	case !asked && party != nil && party != p.seat:
		return party, proto.Reason_NONE
	case party != nil && (first != p.id || !asked):
		return nil, proto.Reason_IN_PARTY
	case !asked:
		to = pl.shards.emptiestBeside(p.seat)
		if to == nil || to.taken+1 >= p.seat.taken {
			return nil, proto.Reason_FULL
		}
	case trip.Shard != 0:
		to = pl.shards.anywhere(area, trip.Shard)
		if to == nil || to == p.seat || to.draining {
			return nil, proto.Reason_NO_SUCH_SHARD
		}
	default:
		to = pl.shards.emptiestBeside(p.seat)
		if to == nil && pl.shards.sizeOf(area).Count == 1 {
			return nil, proto.Reason_NO_SUCH_SHARD
		}
	}
	return to, proto.Reason_NONE
}

// remoteShardOf returns the shard that a character of another node is in or is going to, or nil.
func (pl *placement) remoteShardOf(id world.CharacterID) *shardInfo {
	e, ok := pl.directory.Find(id)
	if !ok {
		return nil
	}
	switch area := pl.config.World.Map(e.Map); {
	case area == nil:
		return nil
	case e.Node == pl.config.Node:
		return pl.shards.numbered(area, e.Shard)
	default:
		return &shardInfo{area: area, number: e.Shard, node: e.Node}
	}
}

// arrivalSeat chooses the seat of a trip that began on another node, and is meant for a shard of
// this one. The map is nil if this node's world lacks it. The character has arrived, unless the trip is an offer.
func (pl *placement) arrivalSeat(
	p *presence, trip zoneio.Trip, area *content.Map, number int, n priority, arrived bool,
) (way handoff, refusal proto.Reason) {
	switch {
	case trip.Purpose == zoneio.ToCharacter:
		way, refusal = pl.toCharacter(p, trip)
		if refusal == proto.Reason_NONE && way.to.remote() {
			refusal = proto.Reason_TARGET_GONE
		}
	case area == nil:
		return way, proto.Reason_NO_SUCH_MAP
	case n != forced && pl.shards.mapClosed(area):
		return way, proto.Reason_MAP_CLOSED
	case area.Private:
		return pl.intoDungeon(p, area, trip, n, arrived)
	case trip.Afterlife && trip.Shard != 0:
		way.to = pl.corpses.deathShard(p.id, area, trip.Shard)
	default:
		way.to = pl.shards.numbered(area, number)
		serves := way.to != nil && !way.to.draining
		named := trip.Purpose == zoneio.Rebalanced || trip.Purpose == zoneio.ToShard && trip.Shard != 0
		switch exact := named && n != forced; {
		case exact && !serves:
			return way, proto.Reason_NO_SUCH_SHARD
		case trip.Purpose == zoneio.ToShard && n != forced:
			if !exact && !pl.hasSeatFor(way.to, p, n) {
				way.to = pl.shards.emptiest(area, nil, nil) // as in otherShard, none opens
			}
		case !exact && (!serves || !pl.hasSeatFor(way.to, p, min(n, usual))):
			way.to = pl.shards.choose(area, n, nil, nil)
		}
	}
	if refusal == proto.Reason_NONE && n != forced && !pl.hasSeatFor(way.to, p, n) {
		refusal = proto.Reason_FULL
	}
	return way, refusal
}

// partyShard returns the shard of p's party on a public map, or nil, and the first member who is in it.
// It ignores the member whose id is except.
func (pl *placement) partyShard(
	p *presence, area *content.Map, except world.CharacterID,
) (world.CharacterID, *shardInfo) {
	_, members := pl.social.Party(p.id)
	for _, m := range members {
		s := pl.remoteShardOf(m.ID)
		if member := pl.presences.byID[m.ID]; member != nil && member.bound() != nil {
			s = member.bound()
		}
		if m.ID != except && s != nil && s.area == area && pl.takesMembers(s) {
			return m.ID, s
		}
	}
	return 0, nil
}

func (pl *placement) takesMembers(s *shardInfo) bool {
	if s.remote() {
		return pl.nodes.Reachable(s.node) && pl.nodes.Plan.Holder(s.area.Name, s.number) == s.node
	}
	return !s.draining
}

// seatFor returns the shard of a public map that p goes to, or nil if all are full.
func (pl *placement) seatFor(p *presence, area *content.Map, n priority) *shardInfo {
	_, party := pl.partyShard(p, area, p.id)
	switch former := pl.formerShard(p, area); {
	case former != nil && (party == nil || pl.mustReturn(p, former)):
		return former
	case party == nil:
		return pl.shards.vacancy(area, n)
	}
	return party
}

// isMisplaced reports whether p is in a shard that is not its party's.
func (pl *placement) isMisplaced(p *presence) bool {
	s := p.bound()
	switch {
	case s == nil || s.draining || s.remote():
		return false
	case s.area.Private:
		return s != p.guestOf && s.binding.Owner != pl.ownerFor(p.id)
	}
	_, party := pl.partyShard(p, s.area, 0)
	return party != nil && party != s
}

func (pl *placement) ownerFor(id world.CharacterID) owner {
	if party, _ := pl.social.Party(id); party != 0 {
		return owner{Party: party}
	}
	return owner{Character: id}
}

// remoteDungeon returns the other node's dungeon that p must go to on a map, or nil if that is for this node to find
// or to open. Its number is 0 if it may not be open yet. One who has arrived from another node goes on only to a
// node that is known to have the dungeon, so two nodes that disagree do not pass it back and forth.
func (pl *placement) remoteDungeon(p *presence, area *content.Map, arrived bool) *shardInfo {
	own := pl.ownerFor(p.id)
	if pl.shards.dungeonOf(own, area) != nil {
		return nil
	}
	if node, theirs := pl.nodes.Dungeon(own, area); node != 0 && (!arrived || pl.nodes.Reachable(node)) {
		return &shardInfo{area: area, number: theirs.Number, node: node}
	}
	host := pl.nodes.DungeonHost(own, area)
	if host == pl.config.Node || arrived && pl.nodes.Holds(area, 1) {
		return nil
	}
	return &shardInfo{area: area, node: host}
}

// formerDungeon returns p's dungeon on a map if p has been in it, or if only another node can tell. Else it is nil.
func (pl *placement) formerDungeon(p *presence, area *content.Map, arrived bool) *shardInfo {
	if s := pl.shards.dungeonOf(pl.ownerFor(p.id), area); s != nil && slices.Contains(s.visitors, p.id) {
		return s
	}
	return pl.remoteDungeon(p, area, arrived)
}

// loginDungeon returns the dungeon in which p's last state resumes, or nil if that is at the entrance.
func (pl *placement) loginDungeon(p *presence, area *content.Map) *shardInfo {
	return pl.formerDungeon(p, area, p.custody.inbound.Passage != nil)
}

// intoDungeon plans a trip to a private map.
func (pl *placement) intoDungeon(
	p *presence, area *content.Map, trip zoneio.Trip, n priority, arrived bool,
) (way handoff, refusal proto.Reason) {
	own, toCorpse := pl.ownerFor(p.id), trip.Afterlife && trip.Shard != 0
	switch remote := pl.remoteDungeon(p, area, arrived); {
	case trip.Purpose == zoneio.Evicted:
	case trip.Purpose == zoneio.ToShard || trip.Purpose == zoneio.Rebalanced:
		return way, proto.Reason_NO_SUCH_SHARD
	case p.seat != nil && area == p.seat.area && !p.seat.draining:
		way.to = p.seat
	case remote != nil:
		way.to = remote
	case toCorpse:
		way.to = pl.formerDungeon(p, area, arrived)
	case pl.shards.dungeonOf(own, area) != nil:
		way.to = pl.shards.dungeonOf(own, area)
	case n != forced && pl.shards.openDungeons() >= pl.config.Dungeons.max():
		return way, proto.Reason_TOO_MANY_DUNGEONS
	default:
		way.to = pl.shards.open(area)
		pl.shards.bind(way.to, cluster.Binding{Owner: own})
	}
	if way.to == nil {
		way = pl.outOf(p, area)
	}
	return way, proto.Reason_NONE
}

// outOf plans a handoff to the entrance of a private map.
func (pl *placement) outOf(p *presence, area *content.Map) handoff {
	w := pl.config.World
	return handoff{to: pl.seatFor(p, w.Maps[area.Entrance.Map], forced), outOf: area, world: w}
}

// placeAtLogin moves a character if the world has changed under it, and returns its map.
func (pl *placement) placeAtLogin(c *world.Character) *content.Map {
	w := pl.config.World
	if spot, found := c.FormerPlace(w); found && !pl.shards.mapClosed(w.Map(spot.Map)) {
		c.Map, c.Position, c.Origin, c.Displaced = spot.Map, spot.Position, spot.Origin, nil
	}
	if area := w.Map(c.Map); area == nil || !area.Grid.Free(c.Position.Cell()) {
		c.Displace(w)
	}
	return w.Map(c.Map)
}

// obstacle returns why a handoff has no place to stand on the map that it is bound for, or NONE.
func (pl *placement) obstacle(h *zoneio.Handoff, area *content.Map) proto.Reason {
	name, cell, known := h.Destination()
	switch {
	case !known:
	case pl.config.World.Map(name) != area:
		return proto.Reason_NO_SUCH_MAP
	case !area.Grid.Free(cell):
		return proto.Reason_BLOCKED
	}
	return proto.Reason_NONE
}
