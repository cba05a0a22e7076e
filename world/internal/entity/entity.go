// Package entity has the entities of a zone: what all of them have, the table that finds them by id, and the
// components and timers by which a feature keeps state of its own for each.
//
// During a transaction, an entity or a component is copied to the undo log when it is first looked up. So rules
// change them freely, and need only leave the slices in them to be replaced or appended to.
package entity

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// ID is a slot of the table and that slot's generation.
type ID = zoneio.EntityID

// Step numbers the steps of a zone, from 1.
type Step uint64

// Body is the part of an entity that each step moves and each view reads. Those two loops wait on memory more than
// they compute, so bodies are small and lie side by side, which halves their cost.
type Body struct {
	ID                 ID
	Position, Velocity geom.Point
	// These are the steps of its latest changes.
	MotionChanged, StatusChanged Step

	Bucket int32 // of the interest grid
	Life   saved.Life
	// Gone is set when it leaves. Its slot is freed at the end of the step.
	Gone        bool
	IsMover     bool // it is in the list of those that move
	IsCharacter bool

	// Position is worked out from the Origin where its course began, as clients work it out, so rounding errors do
	// not add up. Until Turns, only a new cell can change that course.
	Origin       geom.Point
	Since, Turns clock.Time
	Entity       *Entity
}

// Alive reports whether it is neither dead nor a ghost.
func (b *Body) Alive() bool { return b.Life == saved.Alive }

// Moving reports whether it has a velocity.
func (b *Body) Moving() bool { return b.Velocity != geom.Point{} }

// Entity is a character, a mob, an NPC, an object or a heap of loot.
type Entity struct {
	*Body
	// Exactly one of these five is set.
	Player *Player
	Mob    *content.Mob
	NPC    *content.NPC
	Object *content.Object
	Loot   *proto.Loot // as clients are told it

	Target        ID
	TargetedBy    []ID
	IndexInBucket int32

	Name          string
	Kind          proto.Kind
	Stats         content.Stats
	DamageTaken   float64 // a factor
	Health, Level int
	Facing        int // while it stands still
	// NextBlow is when it can strike again. CalmAt is when its fight ends, or 0 if it is in none.
	NextBlow, CalmAt clock.Time

	Appearance
	// AppearanceChanged is the step of its latest change.
	AppearanceChanged Step
	// Use is what clients are told of an object.
	Use *proto.Object
	// Busy is set while it is in the middle of something that takes time.
	Busy bool

	logged undo.Stamp
}

// Appearance is what all can see of an entity, and seldom changes.
type Appearance struct {
	// Look, if set, takes the place of its kind's. ObjectState is such as "open", and Shown is JSON.
	Look, ObjectState, Shown string
	Faction                  *content.Faction
	// Art is the kind or class for which the world has art. Worn has the items that have a layer, with a
	// [WornSeparator] between them.
	Art, Worn string
	// Owner is the character whose pet it is.
	Owner ID
	// One who is Stunned can neither move nor act, one who is Rooted cannot move, and one who is Immune cannot be
	// attacked.
	Stunned, Rooted, Immune bool
}

// WornSeparator is in no kind's name, which is UTF-8. A joined list keeps an [Appearance] comparable.
const WornSeparator = "\xff"

// Held reports whether it cannot move.
func (a *Appearance) Held() bool { return a.Stunned || a.Rooted }

// Player is what an entity has because it is a character.
type Player struct {
	// SelfChanged is set while its client has yet to be told its private state, and Unsaved while it is to be
	// saved in this step.
	SelfChanged, Unsaved bool
	// Reviving is set while it waits for its turn to come back to life.
	Reviving bool
	// Trip is the one that it wants a seat for, if any.
	Trip  *zoneio.Trip
	Party zoneio.PartyID
	// Durable is its highest revision that is known to be in the database.
	Durable uint64
	// Character is up to date, except for the fields that [Entity] has too.
	saved.Character
}

// CanFight reports whether e is a character or a mob.
func (e *Entity) CanFight() bool { return e.Player != nil || e.Mob != nil }

// Fighting reports whether e has lately dealt or taken a blow.
func (e *Entity) Fighting() bool { return e.CalmAt != 0 }

// InPartyWith reports whether both are characters of one party.
func (e *Entity) InPartyWith(other *Entity) bool {
	return e.Player != nil && other.Player != nil && e.Player.Party != 0 && e.Player.Party == other.Player.Party
}

// ContentKind returns the kind of mob, NPC, object or item that e is, or "" for a character.
func (e *Entity) ContentKind() string {
	switch {
	case e.Mob != nil:
		return e.Mob.Kind
	case e.NPC != nil:
		return e.NPC.Kind
	case e.Object != nil:
		return e.Object.Kind
	}
	return e.Loot.GetGoods().GetItem()
}

// CurrentLook returns the look that e has been given, or else that of its kind.
func (e *Entity) CurrentLook() string {
	switch {
	case e.Look != "":
	case e.Mob != nil:
		return e.Mob.Look
	case e.NPC != nil:
		return e.NPC.Look
	case e.Object != nil:
		return e.Object.Look
	}
	return e.Look
}

// State returns how e looks to clients.
func (e *Entity) State() proto.State {
	switch {
	case e.Life.Ghostly():
		return proto.State_GHOST
	case e.Life == saved.Dead:
		return proto.State_SLAIN
	case e.Fighting() || e.Mob != nil && e.Target != 0:
		return proto.State_FIGHTING
	}
	return proto.State_CALM
}
