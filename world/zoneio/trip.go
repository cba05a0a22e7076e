package zoneio

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
)

// Purpose is why a character goes to a shard, and says where it stands there.
type Purpose uint8

const (
	// Resume is a login or a return. The character stands where it stood.
	Resume Purpose = iota
	// ToCell is a warp or a teleport.
	ToCell
	// ToCharacter is a teleport to wherever another character is on arrival.
	ToCharacter
	// ToShard is a change of shard that the client asked for.
	ToShard
	// Evicted is a change of shard because the old one is closing.
	Evicted
	// Rebalanced is a change of shard because another is emptier, or has the character's party.
	Rebalanced
	// Moved is an operator's teleport.
	Moved
	// ToGraveyard takes a released character to where its ghost starts.
	ToGraveyard
	// ToLife takes a character to where it comes back to life.
	ToLife
)

// Trip is where a character is going.
type Trip struct {
	Purpose Purpose
	// Seq is the command that began it, if one did.
	Seq  uint32
	Map  string
	Cell nav.Cell
	// Origin is what Tiled calls the cell that Cell counts from, and Edition is the one that named Map.
	Origin  nav.Cell
	Edition int
	// Shard is the number of the shard that is wanted, or 0 for any.
	Shard int
	// Name is whom a ToCharacter trip is to. The roster finds that Host.
	Name string
	Host saved.CharacterID
	// Summoned marks a ToCharacter trip that an operator has ordered.
	Summoned bool
	// Cooldown is whether the trip starts the cooldown of a change of shard.
	Cooldown bool
	// Way is how a ToLife trip revives.
	Way proto.Revival
	// Afterlife is whether the character set out dead or as a ghost. Its Shard is
	// then set on the way to the map where it died.
	Afterlife bool
}

// Forced reports whether the trip gets a seat even where all shards are full.
func (t Trip) Forced() bool {
	return t.Purpose == Evicted || t.Purpose == Moved || t.Summoned || t.Afterlife
}

// KeepsPlace reports whether the character is to stand where it stood.
func (t Trip) KeepsPlace() bool { return !t.HasCell() && t.Purpose != ToCharacter }

// HasCell reports whether the trip leads to its Cell.
func (t Trip) HasCell() bool {
	return t.Purpose == ToCell || t.Purpose == Moved || t.Purpose == ToGraveyard || t.Purpose == ToLife
}

// Handoff carries a character between zones. While it exists, no zone has that
// character.
type Handoff struct {
	// Character is as it left, with the epoch under which it will arrive.
	Character saved.Character
	Trip      Trip
	// Durable is the highest revision known to be in the database.
	Durable uint64
	// Failure, if set, is why the trip that was first meant came to nothing.
	Failure proto.Reason
	// Timers is those of scripts that follow the character out of a shard that drains.
	Timers []ScriptTimer
}

// Destination returns where the character is to stand, unless that is beside another.
func (h *Handoff) Destination() (area string, cell nav.Cell, known bool) {
	if h.Trip.HasCell() {
		return h.Trip.Map, h.Trip.Cell, true
	}
	return h.Character.Map, h.Character.Position.Cell(), h.Trip.Purpose != ToCharacter
}

// In returns t as a trip whose Map and Cell are those of w.
func (t Trip) In(w *content.World) Trip {
	if m := w.Map(t.Map); m != nil {
		t.Origin = m.Origin
	}
	t.Edition = w.Edition()
	return t
}

// FollowMaps is [Character.FollowMaps] for where a trip leads.
func (t *Trip) FollowMaps(w *content.World) {
	t.Map, t.Edition = w.CurrentName(content.MapThing, t.Map, t.Edition), max(t.Edition, w.Edition())
	if m := w.Map(t.Map); m != nil {
		t.Map, t.Cell, t.Origin = m.Name, geom.Centre(t.Cell).Rebased(t.Origin, m.Origin).Cell(), m.Origin
	}
}

// FollowMaps is [Character.FollowMaps] for the character and its trip.
func (h *Handoff) FollowMaps(w *content.World) {
	h.Character.FollowMaps(w)
	h.Trip.FollowMaps(w)
}
