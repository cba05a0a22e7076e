package roster

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// corpses knows which shard holds each character's current corpse, so that the roster can send the ghost there,
// keep that shard open, and pass on what concerns the corpse. Nothing depends on finding a corpse, because a
// ghost revives by its own record.
type corpses struct {
	*step
	shards *shardTable

	byOwner map[world.CharacterID]*shardInfo
	// names has the owners' names, by which this node hears whether they are online elsewhere.
	names map[world.CharacterID]string
}

// handleReport acts on a shard's report about a corpse.
func (co *corpses) handleReport(m Report) {
	holder := co.byOwner[m.Character]
	current := holder != nil && holder.id == m.Shard
	switch news := m.News.(type) {
	case zoneio.CorpsePlaced:
		if !current {
			co.remove(m.Character, cluster.AnyDeath)
			p := co.presences.byID[m.Character]
			co.track(p.id, p.name, p.location)
		}
		co.shards.collectCorpses(co.byOwner[m.Character])
	case zoneio.CorpseGone:
		if current && co.config.Node != 0 { // a scan may have laid it again, just as it went
			co.remove(m.Character, news.Number)
		} else if current {
			co.forget(m.Character)
		}
	case zoneio.CorpseTaken:
		if current {
			co.forget(m.Character)
			co.move(news.Corpse, holder, 0)
		}
	case zoneio.Revived:
		co.endDeath(m.Character, news.Number)
		if holder == nil {
			co.updates.Revived(m.Character, news.Number)
		}
	}
}

func (co *corpses) restore(ghosts []world.Character) {
	for i := range ghosts {
		c := new(ghosts[i])
		c.FollowMaps(co.config.World)
		area := co.config.World.Map(c.Death.Map)
		if area == nil || area.Private || !co.nodes.Holds(area, c.Death.Shard) {
			continue
		}
		if co.byOwner[c.ID] == nil && !co.scanner.HasEnded(c) && area.Grid.Free(c.Death.Position.Cell()) {
			co.lay(c.Corpse(), co.shardFor(c.ID, area, c.Death.Shard))
		}
	}
}

func (co *corpses) lay(corpse world.Corpse, in *shardInfo) {
	p := co.presences.byID[corpse.Owner]
	_, elsewhere := co.directory.Find(corpse.Owner)
	co.track(corpse.Owner, corpse.Name, in)
	online := elsewhere || p != nil && p.route != nil
	co.post(corpse.Owner, zoneio.PlaceCorpse{Corpse: corpse, Claimed: online})
}

func (co *corpses) remove(owner world.CharacterID, death int) {
	co.post(owner, zoneio.RemoveCorpse{Number: death})
	co.forget(owner)
}

func (co *corpses) post(owner world.CharacterID, order zoneio.Order) {
	if holder := co.byOwner[owner]; holder != nil {
		co.emit(Post{holder.id, shard.Order{Character: owner, Order: order}})
	}
}

func (co *corpses) track(owner world.CharacterID, name string, in *shardInfo) {
	assert(co.byOwner[owner] == nil && !in.remote(), "a character has at most one current corpse, in a local shard")
	co.byOwner[owner], co.names[owner] = in, name
	co.directory.Watch(name, false)
	in.corpses++
}

func (co *corpses) forget(owner world.CharacterID) {
	if holder := co.byOwner[owner]; holder != nil {
		delete(co.byOwner, owner)
		delete(co.names, owner)
		holder.corpses--
		co.shards.planClosing(holder)
	}
}

// deathShard returns where a character goes that is on its way to the map where
// it died, in the shard with this number.
func (co *corpses) deathShard(id world.CharacterID, area *content.Map, number int) *shardInfo {
	if holder := co.byOwner[id]; holder != nil && holder.area == area {
		number = holder.number
	}
	if !co.nodes.Holds(area, number) {
		s, _ := co.shards.remote(area, number)
		return s
	}
	return co.shards.servingFor(area, number)
}

// shardFor returns the shard for a corpse that has none: the one that its ghost has
// reached first, or else the one that serves for this number.
func (co *corpses) shardFor(owner world.CharacterID, area *content.Map, number int) *shardInfo {
	if p := co.presences.byID[owner]; p != nil && p.location != nil && p.location.area == area && !p.location.draining {
		number = p.location.number
	}
	return co.shards.servingFor(area, number)
}

// endDeath removes the corpse of a death that is over, and keeps a scan from laying it again.
func (co *corpses) endDeath(owner world.CharacterID, death int) {
	co.remove(owner, death)
	co.scanner.DeathEnded(owner, death)
}

// move lays a corpse from one shard in another, if the place where it lay is still there.
func (co *corpses) move(corpse world.Corpse, from *shardInfo, number int) {
	cell := corpse.Position.Rebased(corpse.Origin, from.area.Origin).Cell()
	switch {
	case from.orphaned || !from.area.Grid.Free(cell):
	case !co.nodes.Holds(from.area, from.number): // its new node finds it in the database
	case !from.area.Private:
		co.lay(corpse, co.shardFor(corpse.Owner, from.area, number))
	case !from.draining: // a dungeon that has crashed
		co.lay(corpse, from)
	}
}

func (co *corpses) salvage(s *shardInfo, crash *shard.Crash) {
	found := map[world.CharacterID]world.Corpse{}
	for _, c := range crash.Corpses {
		found[c.Owner] = c
	}
	for i := range crash.Characters { // their records undo what the failed step did
		c := &crash.Characters[i]
		delete(found, c.ID)
		if c.Life.Ghostly() && c.Death.CorpseUntil > co.now {
			found[c.ID] = c.Corpse()
		}
	}
	for _, owner := range slices.Sorted(maps.Keys(co.byOwner)) {
		if co.byOwner[owner] != s {
			continue
		}
		co.forget(owner)
		if corpse, ok := found[owner]; ok && !co.shards.mapClosed(s.area) {
			co.move(corpse, s, s.number)
		}
	}
}
