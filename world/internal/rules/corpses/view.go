package corpses

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/interest"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
)

// maxInView bounds what a heap of corpses costs each viewer. Its own is shown besides.
const maxInView = 100

// A corpse's id on the wire is a flag that no entity's has, its owner, and the low bits of its number.
const (
	idFlag     = 1 << 62
	numberBits = 16
)

// ID returns the id by which clients know the corpse of a character's death.
func ID(owner saved.CharacterID, number int) uint64 {
	return idFlag | uint64(owner)<<numberBits | uint64(uint16(number))
}

func (c *corpse) id() uint64 { return ID(c.owner, int(c.number)) }

func (c *corpse) message() *proto.Entity {
	return &proto.Entity{
		Status: &proto.Status{Id: c.id(), State: proto.State_SLAIN},
		Kind:   proto.Kind_CORPSE, Name: c.name, X: c.position.X, Y: c.position.Y,
	}
}

// Messages yields each corpse as clients are told it, in no order.
func (r *Rules) Messages(yield func(*proto.Entity) bool) {
	for c := range r.due.All {
		if !yield(c.message()) {
			return
		}
	}
}

// shown is the corpses that a client knows. They never move, so it holds until the viewer steps into another cell,
// or one comes or goes.
type shown struct {
	ids     []uint64 // sorted
	from    nav.Cell
	version uint64
}

func (r *Rules) writeView(f view.Frame) {
	if r.version == 0 {
		return
	}
	s, cell := r.shown.Of(f.Entity), f.Entity.Position.Cell()
	if f.First {
		*s = shown{}
	}
	if s.version == r.version && (s.from == cell || len(r.byOwner) == 0) {
		return
	}
	s.from, s.version = cell, r.version
	inSight := func(c *corpse) bool { return c != nil && geom.Centre(cell).InSquare(c.position, r.z.Sight) }
	show := func(c *corpse) {
		if at, known := slices.BinarySearch(s.ids, c.id()); !known {
			s.ids = slices.Insert(s.ids, at, c.id())
			f.Enter(c.message())
		}
	}

	s.ids = slices.DeleteFunc(s.ids, func(id uint64) bool {
		c := r.byOwner[saved.CharacterID(id&^idFlag>>numberBits)]
		gone := !inSight(c) || c.id() != id
		if gone {
			f.Leave(id)
		}
		return gone
	})
	if own := r.byOwner[f.Entity.Player.ID]; inSight(own) {
		show(own)
	}
	for bucket := range interest.Around(r.z.Grid, geom.Centre(cell), r.z.Sight) {
		for _, c := range r.byBucket[bucket.Index] {
			if len(s.ids) >= maxInView {
				return
			}
			if inSight(c) {
				show(c)
			}
		}
	}
}
