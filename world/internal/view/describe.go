package view

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/entity"
)

// encoder has messages that are filled in again for each use, so that a move or a blow allocates nothing.
type encoder struct {
	entity     proto.Entity
	status     proto.Status
	appearance proto.Appearance
	worn       []string
}

// describe returns all of e but its motion.
func (c *encoder) describe(e *entity.Entity) *proto.Entity {
	c.status = proto.Status{
		Id: uint64(e.ID), State: e.State(), Health: uint32(e.Health), MaxHealth: uint32(e.Stats.Health),
		Level: uint32(e.Level), Target: uint64(e.Target), Facing: uint32(e.Facing),
	}
	c.entity = proto.Entity{
		Status: &c.status, Kind: e.Kind, Name: e.Name, Loot: e.Loot, Look: e.CurrentLook(), Object: e.Use,
	}
	if e.Appearance != (entity.Appearance{Look: e.Look}) {
		c.entity.Appearance = c.appearanceOf(e)
	}
	return &c.entity
}

func (c *encoder) appearanceOf(e *entity.Entity) *proto.Appearance {
	c.appearance = proto.Appearance{
		Id: uint64(e.ID), Look: e.CurrentLook(), State: e.ObjectState, Shown: e.Shown, Owner: uint64(e.Owner),
		Stunned: e.Stunned, Rooted: e.Rooted, Immune: e.Immune, Art: e.Art,
	}
	if e.Worn != "" {
		c.worn = slices.AppendSeq(c.worn[:0], strings.SplitSeq(e.Worn, entity.WornSeparator))
		c.appearance.Worn = c.worn
	}
	if e.Faction != nil {
		c.appearance.Faction = e.Faction.Kind
	}
	return &c.appearance
}

// Describe returns e as a client is told it when it comes into sight.
func Describe(e *entity.Entity) *proto.Entity {
	m := new(encoder).describe(e)
	m.X, m.Y, m.Vx, m.Vy = e.Position.X, e.Position.Y, e.Velocity.X, e.Velocity.Y
	return m
}
