package world

import "github.com/tickhold/tickhold/proto"

// These say what a zone holds, between steps, so that a checker can compare it with
// what the zone has told others. They are slow.

// Characters returns a copy of each character.
func (z *Zone) Characters() (all []Character) {
	for _, id := range z.viewers {
		all = append(all, z.stateOf(z.entities.get(id)))
	}
	return all
}

// Ground returns every heap of loot.
func (z *Zone) Ground() (heaps []Goods) {
	for e := range z.entities.all {
		if e.loot != nil {
			heaps = append(heaps, e.loot.Goods)
		}
	}
	return heaps
}

// Sight returns all that a character can see, if the last step should have told its client.
func (z *Zone) Sight(id CharacterID) (seen []*proto.Entity) {
	viewer := z.character(id)
	if viewer.player.viewedAt != z.step || viewer.player.behind {
		return nil
	}
	for e := range z.entities.all {
		if z.sees(viewer, e) {
			seen = append(seen, e.notice(new(drafts)))
		}
	}
	for _, c := range z.corpses.due {
		if Centre(viewer.position.Cell()).inSquare(c.position, z.sight) {
			seen = append(seen, c.notice())
		}
	}
	return seen
}
