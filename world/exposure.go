package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/wire"
)

// exposure is how an entity shows in views. What has changed is encoded once,
// and those bytes are appended for every viewer.
type exposure struct {
	mark                 uint64 // equals Zone.mark if the view being built has it
	newMotion, newStatus bool   // since the last view
	bucket, inBucket     int32

	encodedMotion wire.Motion
	encodedStatus []byte
	encodedWhole  []byte // as of wholeAt; empty after a change
	wholeAt       Time
}

func (z *Zone) changedMotion(e *entity) {
	z.noteChange(e)
	e.newMotion = true
}

func (z *Zone) changedStatus(e *entity) {
	z.noteChange(e)
	e.newStatus = true
}

func (z *Zone) noteChange(e *entity) {
	if !e.newMotion && !e.newStatus {
		z.changed = append(z.changed, e.id)
	}
	e.encodedWhole = e.encodedWhole[:0]
	z.interest.touch(e)
	z.saveSoon(e)
}

// encodeChanges readies a round of views.
func (z *Zone) encodeChanges() {
	for _, id := range z.movers {
		if e := z.entities.get(id); e != nil {
			z.interest.touch(e)
		}
	}
	for _, id := range z.changed {
		e := z.entities.get(id)
		if e != nil && e.newMotion {
			e.encodedMotion.Set(uint64(id), e.position.X, e.position.Y, e.velocity.X, e.velocity.Y)
		}
		if e != nil && e.newStatus {
			e.encodedStatus = wire.AppendStatus(e.encodedStatus[:0], e.status())
		}
	}
}

// forgetChanges ends a round of views.
func (z *Zone) forgetChanges() {
	for _, id := range z.changed {
		if e := z.entities.get(id); e != nil {
			e.newMotion, e.newStatus = false, false
		}
	}
	z.changed = z.changed[:0]
	z.interest.round++
}

// whole returns all of e, encoded for a viewer that is new to it.
func (z *Zone) whole(e *entity) []byte {
	if len(e.encodedWhole) == 0 || e.moving() && e.wholeAt != z.now {
		e.wholeAt = z.now
		e.encodedWhole = wire.AppendEnter(e.encodedWhole[:0], e.notice())
	}
	return e.encodedWhole
}

func (e *entity) notice() *proto.Entity {
	return &proto.Entity{
		Status: e.status(), Kind: e.kind, Name: e.name, Loot: e.loot.notice(),
		X: e.position.X, Y: e.position.Y, Vx: e.velocity.X, Vy: e.velocity.Y,
	}
}

func (e *entity) status() *proto.Status {
	return &proto.Status{
		Id: uint64(e.id), State: e.state(), Health: uint32(e.health), MaxHealth: uint32(e.stats.Health),
		Level: uint32(e.level), Target: uint64(e.target), Facing: uint32(e.facing),
	}
}

func (e *entity) state() proto.State {
	switch {
	case e.life.Ghostly():
		return proto.State_GHOST
	case e.life == Dead:
		return proto.State_SLAIN
	case e.fighting() || e.mob != nil && e.target != 0:
		return proto.State_FIGHTING
	}
	return proto.State_CALM
}
