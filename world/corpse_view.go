package world

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/wire"
	"github.com/tickhold/tickhold/world/nav"
)

// maxCorpsesInView bounds what a heap of corpses costs each viewer. Its own is
// shown besides.
const maxCorpsesInView = 100

// A corpse's id on the wire is a flag that no entity's has, its owner, and the
// low bits of its number.
const (
	corpseFlag       = 1 << 62
	corpseNumberBits = 16
)

func corpseID(owner CharacterID, number uint32) EntityID {
	return corpseFlag | EntityID(owner)<<corpseNumberBits | EntityID(uint16(number))
}

func (c *corpse) id() EntityID { return corpseID(c.owner, c.number) }

// corpseView is the corpses that a client knows. They never move, so it holds
// until the viewer steps into another cell, or one comes or goes.
type corpseView struct {
	known   []EntityID // sorted
	from    nav.Cell
	version uint64
}

func (z *Zone) updateCorpses(e *entity) {
	view, s, cell := &e.player.corpses, &z.corpses, e.position.Cell()
	if view.version == s.version && (view.from == cell || len(s.byOwner) == 0) {
		return
	}
	view.from, view.version = cell, s.version
	inSight := func(c *corpse) bool { return c != nil && Centre(cell).InSquare(c.position, z.sight) }

	view.known = slices.DeleteFunc(view.known, func(id EntityID) bool {
		c := s.byOwner[CharacterID(id&^corpseFlag>>corpseNumberBits)]
		gone := !inSight(c) || c.id() != id
		if gone {
			z.writer.Leave(uint64(id))
		}
		return gone
	})
	if own := s.byOwner[e.player.ID]; inSight(own) {
		z.showCorpse(view, own)
	}
	for b := range z.interest.around(Centre(cell), z.sight) {
		for _, c := range b.corpses {
			if len(view.known) >= maxCorpsesInView {
				return
			}
			if inSight(c) {
				z.showCorpse(view, c)
			}
		}
	}
}

func (z *Zone) showCorpse(view *corpseView, c *corpse) {
	if at, known := slices.BinarySearch(view.known, c.id()); !known {
		view.known = slices.Insert(view.known, at, c.id())
		z.writer.Field(wire.AppendEnter(nil, c.notice()))
	}
}

func (c *corpse) notice() *proto.Entity {
	return &proto.Entity{
		Status: &proto.Status{Id: uint64(c.id()), State: proto.State_SLAIN},
		Kind:   proto.Kind_CORPSE, Name: c.name, X: c.position.X, Y: c.position.Y,
	}
}
