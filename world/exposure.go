package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/wire"
)

// step numbers the steps of a zone, from 1.
type step uint64

// exposure is how an entity shows in views. What has changed is encoded at most once
// in a step, and those bytes are appended for every viewer.
type exposure struct {
	inBucket      int32
	encodedStatus []byte // empty after a change
	encodedWhole  []byte // as of wholeOf; empty after a change
	wholeOf       step
}

// drafts is messages that are filled in again for each use, so that a move or a
// blow allocates nothing.
type drafts struct {
	entity proto.Entity
	status proto.Status
	self   proto.Self
}

func (z *Zone) changedMotion(e *entity) {
	z.noteChange(e)
	e.motionAt = z.step
}

func (z *Zone) changedStatus(e *entity) {
	z.noteChange(e)
	e.statusAt, e.encodedStatus = z.step, e.encodedStatus[:0]
}

func (z *Zone) noteChange(e *entity) {
	e.encodedWhole = e.encodedWhole[:0]
	z.interest.touch(e.body)
	z.saveSoon(e)
}

// changesSize returns about how many bytes writeChanges would write.
func (e *body) changesSize(since step) (size int) {
	if e.motionAt > since {
		size += motionSize
	}
	if e.statusAt > since {
		size += statusSize
	}
	return size
}

func (z *Zone) writeChanges(e *body, since step) {
	if e.motionAt > since {
		if e.motionOf != z.step {
			e.motionOf = z.step
			e.encodedMotion.Set(uint64(e.id), e.position.X, e.position.Y, e.velocity.X, e.velocity.Y)
		}
		z.writer.Move(&e.encodedMotion)
	}
	if e.statusAt > since {
		e := e.entity
		if len(e.encodedStatus) == 0 {
			e.encodedStatus = wire.AppendStatus(e.encodedStatus, e.status(&z.drafts))
		}
		z.writer.Field(e.encodedStatus)
	}
}

// whole returns all of e, encoded for a viewer that is new to it.
func (z *Zone) whole(e *entity) []byte {
	if len(e.encodedWhole) == 0 || e.moving() && e.wholeOf != z.step {
		e.wholeOf, e.encodedWhole = z.step, wire.AppendEnter(e.encodedWhole[:0], e.notice(&z.drafts))
	}
	return e.encodedWhole
}

func (e *entity) notice(in *drafts) *proto.Entity {
	in.entity = proto.Entity{
		Status: e.status(in), Kind: e.kind, Name: e.name, Loot: e.loot.notice(),
		X: e.position.X, Y: e.position.Y, Vx: e.velocity.X, Vy: e.velocity.Y,
	}
	if e.mob != nil {
		in.entity.Look = e.mob.kind.Look
	} else if e.npc != nil {
		in.entity.Look = e.npc.Look
	}
	return &in.entity
}

func (e *entity) status(in *drafts) *proto.Status {
	in.status = proto.Status{
		Id: uint64(e.id), State: e.state(), Health: uint32(e.health), MaxHealth: uint32(e.stats.Health),
		Level: uint32(e.level), Target: uint64(e.target), Facing: uint32(e.facing),
	}
	return &in.status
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
