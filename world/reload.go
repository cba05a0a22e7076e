package world

import (
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
)

// Keeps reports whether a zone of the map was, in the world from, can go on as one of the map
// is, in the world to. If not, its characters need a new shard, and the arrival that comes with it.
func Keeps(from, to *content.World, was, is *content.Map) bool {
	a, b := &from.Player, &to.Player
	return was.SameLayout(is) && was.Private == is.Private && was.PvP == is.PvP &&
		a.Sight == b.Sight && a.Reach == b.Reach && a.Cooldown == b.Cooldown
}

// reload has everything in the zone follow the rules of a new world.
func (z *Zone) reload(to Reload) {
	from := z.world
	z.world, z.area = to.World, to.Map
	if z.searches.current == (search{}) {
		z.searches.finder = nav.Finder{} // its last route would keep every grid of the old world alive
	}
	type editedCharacter struct {
		*entity
		edits Edits
	}
	var edited []editedCharacter
	var heaps []*entity
	posts := postsOf(z.area)
	for e := range z.entities.all {
		renameBuffs(e, z.world, from.Edition())
		switch {
		case e.gone:
		case e.player != nil:
			edited = append(edited, editedCharacter{e, followEdits(z, e)})
			z.reloadCharacter(e, from)
		case e.mob != nil:
			z.reloadMob(e, from)
		case e.npc != nil:
			z.reloadNPC(e, posts[e.position.Cell()])
		case e.loot != nil:
			heaps = append(heaps, e)
		}
	}
	for _, e := range heaps { // after the loop, which would come to the new ones too
		reloadHeap(z, e, from.Edition())
	}
	if z.scripts.vm, z.scripts.logs = nil, nil; z.populated {
		z.notifyStart(true)
	}
	for _, c := range edited { // scripts hear of a new step after their start
		announceEdits(z, c.entity, c.edits)
	}
}

func (z *Zone) reloadCharacter(e *entity, from *content.World) {
	p, speed := e.player, e.stats.Speed
	if to := &p.way.to; p.way.asked && to.Map >= 0 {
		was := from.Maps[to.Map]
		m := z.world.CurrentMap(was.Name, from.Edition())
		if to.Map = -1; m != nil {
			to.Map, to.Cell = m.Index, m.Cell(was.Coordinates(to.Cell))
		}
	}
	z.endTalk(e) // its prices may have changed
	z.setLevel(e, e.level)
	shortenWaits(z, e)
	z.setHealth(e, e.health)
	if e.stats.Speed != speed {
		z.halt(e)
	}
	p.newBag, p.newSelf, p.newJournal = true, true, len(from.Quests)+len(z.world.Quests) > 0
	if z.repeatSkills(e); len(from.Skills) > 0 {
		p.newSkillbook = true // even an empty one
	}
	z.sendBack(e)
	z.hurry(e)
}

func (z *Zone) reloadMob(e *entity, from *content.World) {
	was := e.mob.kind
	is := z.world.Mobs[z.world.CurrentName(content.MobThing, was.Kind, from.Edition())]
	switch {
	case is == was || !e.alive():
	case is == nil: // only a script had made it
		z.removeMob(e)
	case is.Name != was.Name || is.Look != was.Look: // clients are told those once
		z.removeMob(e)
		z.addMob(&mob{kind: is, spawn: e.mob.spawn, home: e.mob.home}, e.position)
	default:
		if is.Speed != was.Speed {
			z.halt(e)
		}
		share := float64(e.health) / float64(e.stats.Health)
		e.mob.kind, e.stats, e.level = is, is.Stats, is.Level
		z.addBuffed(e)
		z.setHealth(e, max(int(share*float64(e.stats.Health)+0.5), 1))
	}
}

// postsOf returns the NPCs that stand on each cell of a map.
func postsOf(m *content.Map) map[nav.Cell][]*content.NPC {
	posts := map[nav.Cell][]*content.NPC{}
	for _, post := range m.Posts {
		posts[post.Cell] = append(posts[post.Cell], post.NPC)
	}
	return posts
}

func (z *Zone) reloadNPC(e *entity, onItsCell []*content.NPC) {
	for _, is := range onItsCell {
		switch {
		case is.Kind != e.npc.Kind:
			continue
		case is.Name != e.npc.Name || is.Look != e.npc.Look:
			z.leave(e)
			z.post(is, e.position)
		default:
			e.npc = is
		}
		return
	}
}
