package view

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/wire"
)

// What has changed is encoded at most once in a step, and those bytes are appended for every viewer.

// About how many bytes each takes on the wire.
const motionSize, statusSize, enterSize = 12, 18, 34

// changesSize returns about how many bytes writeChanges would write.
func changesSize(b *entity.Body, since entity.Step) (size int) {
	if b.MotionChanged > since {
		size += motionSize
	}
	if b.StatusChanged > since {
		size += statusSize
	}
	return size
}

func (v *Views) writeChanges(b *entity.Body, since entity.Step) {
	if b.MotionChanged > since {
		if b.MotionEncoded != v.z.Step {
			b.MotionEncoded = v.z.Step
			b.EncodedMotion.Set(uint64(b.ID), b.Position.X, b.Position.Y, b.Velocity.X, b.Velocity.Y)
		}
		v.writer.Move(&b.EncodedMotion)
	}
	if b.StatusChanged > since {
		e := b.Entity
		if len(e.EncodedStatus) == 0 {
			e.EncodedStatus = wire.AppendStatus(e.EncodedStatus, v.encoder.statusOf(e))
		}
		v.writer.Field(e.EncodedStatus)
	}
}

// encoder has messages that are filled in again for each use, so that a move or a blow allocates nothing.
type encoder struct {
	entity proto.Entity
	status proto.Status
}

// Describe returns e as a client is told it when it comes into sight.
func Describe(e *entity.Entity) *proto.Entity { return new(encoder).entityOf(e) }

// whole returns all of e, encoded for a viewer that is new to it.
func (c *encoder) whole(e *entity.Entity, step entity.Step) []byte {
	if len(e.EncodedWhole) == 0 || e.Moving() && e.WholeEncoded != step {
		e.WholeEncoded, e.EncodedWhole = step, wire.AppendEnter(e.EncodedWhole[:0], c.entityOf(e))
	}
	return e.EncodedWhole
}

func (c *encoder) entityOf(e *entity.Entity) *proto.Entity {
	c.entity = proto.Entity{
		Status: c.statusOf(e), Kind: e.Kind, Name: e.Name, Loot: e.Loot,
		X: e.Position.X, Y: e.Position.Y, Vx: e.Velocity.X, Vy: e.Velocity.Y,
	}
	if e.Mob != nil {
		c.entity.Look = e.Mob.Look
	} else if e.NPC != nil {
		c.entity.Look = e.NPC.Look
	}
	return &c.entity
}

func (c *encoder) statusOf(e *entity.Entity) *proto.Status {
	c.status = proto.Status{
		Id: uint64(e.ID), State: e.State(), Health: uint32(e.Health), MaxHealth: uint32(e.Stats.Health),
		Level: uint32(e.Level), Target: uint64(e.Target), Facing: uint32(e.Facing),
	}
	return &c.status
}
