package view

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/entity"
)

// encoder has messages that are filled in again for each use, so that a move or a blow allocates nothing.
type encoder struct {
	entity proto.Entity
	status proto.Status
}

// describe returns all of e but its motion.
func (c *encoder) describe(e *entity.Entity) *proto.Entity {
	c.status = proto.Status{
		Id: uint64(e.ID), State: e.State(), Health: uint32(e.Health), MaxHealth: uint32(e.Stats.Health),
		Level: uint32(e.Level), Target: uint64(e.Target), Facing: uint32(e.Facing),
	}
	c.entity = proto.Entity{Status: &c.status, Kind: e.Kind, Name: e.Name, Loot: e.Loot}
	if e.Mob != nil {
		c.entity.Look = e.Mob.Look
	} else if e.NPC != nil {
		c.entity.Look = e.NPC.Look
	}
	return &c.entity
}

// Describe returns e as a client is told it when it comes into sight.
func Describe(e *entity.Entity) *proto.Entity {
	m := new(encoder).describe(e)
	m.X, m.Y, m.Vx, m.Vy = e.Position.X, e.Position.Y, e.Velocity.X, e.Velocity.Y
	return m
}
