package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/wire"
)

const slotBits = 20

func slotOf(id EntityID) int { return int(id & (1<<slotBits - 1)) }

// body is the part of an entity that each step moves and each view reads. Those two
// loops wait on memory more than they compute, so bodies are small and lie side by
// side, which halves their cost.
type body struct {
	id                 EntityID
	position, velocity Point
	mark               uint64 // equals Zone.mark if the view being built has it
	motionAt, statusAt step   // of their latest changes
	motionOf           step   // of encodedMotion
	bucket             int32
	life               Life
	gone               bool // it has left, and is removed at the end of the step
	listed             bool // in Zone.movers

	encodedMotion wire.Motion
	// Its position is worked out from where its course began, as its viewers work it
	// out, so rounding errors do not add up. Before turns only a new cell can change that.
	origin       Point
	since, turns Time
	entity       *entity
}

// entity is a character, a mob, an NPC or a heap of loot. What a steer touches comes first, to
// lie in few cache lines.
type entity struct {
	*body
	// It has one of these.
	player *player
	mob    *mob
	loot   *loot
	npc    *content.NPC

	target EntityID
	errand errand
	motion
	stats content.Stats
	exposure
	timers [entityTimers]timer

	name          string
	kind          proto.Kind
	health, level int
	facing        int // while it stands still
	targetedBy    []EntityID
	nextBlow      Time
	buffs         *buffs // nil while it has none
}

// player is what an entity has because it is a character.
type player struct {
	viewer
	// Character is up to date but for the fields that every entity has, which
	// [Zone.stateOf] fills in.
	Character
	durable uint64
	unsaved bool
	trip    *Trip // the one that it wants a seat for
	way     way
	revival revival
	trade   trade
	talk    conversation
	leads   leadCache
	party   membership
	ignored []string // the name keys of those among its contacts
	queue   commandQueue
	// scriptCall is the latest of [scripts.calls] that dealt with it.
	scriptCall uint64
}

func (e *body) alive() bool { return e.life == Alive }

func (e *entity) fights() bool { return e.player != nil || e.mob != nil }

func (e *entity) fighting() bool { return e.timers[calmTimer].isSet() }

// entities finds entities by id.
type entities struct {
	pages []*[pageSize]body // which never move
	slots int               // that have been used, with slot 0, which never is
	// free is the next id of each empty slot. The oldest goes first, which keeps
	// generations, and so ids on the wire, small.
	free []EntityID
}

const pageSize = 64

func (t *entities) at(slot int) *body { return &t.pages[uint(slot)/pageSize][uint(slot)%pageSize] }

func (t *entities) add(e *entity) {
	if len(t.free) == 0 {
		t.slots = max(t.slots, 1) + 1
		if t.free = append(t.free, EntityID(t.slots-1)); t.slots > len(t.pages)*pageSize {
			t.pages = append(t.pages, new([pageSize]body))
		}
	}
	e.body = t.at(slotOf(t.free[0]))
	*e.body, t.free = body{id: t.free[0], entity: e}, t.free[1:]
}

// find returns the body with this id, or nil if it has left.
func (t *entities) find(id EntityID) *body {
	if slot := slotOf(id); slot < t.slots {
		if b := t.at(slot); b.id == id && !b.gone && id != 0 {
			return b
		}
	}
	return nil
}

// get returns the entity with this id, or nil if it has left.
func (t *entities) get(id EntityID) *entity {
	if b := t.find(id); b != nil {
		return b.entity
	}
	return nil
}

func (t *entities) remove(e *entity) {
	t.free = append(t.free, e.id+1<<slotBits)
	e.entity = nil
}

func (t *entities) all(yield func(*entity) bool) {
	for slot := range t.slots {
		if e := t.at(slot).entity; e != nil && !yield(e) {
			return
		}
	}
}

// add puts a new entity in the zone.
func (z *Zone) add(e *entity, at Point) *entity {
	z.entities.add(e)
	e.position, e.warp = at, z.area.Grid.WarpAt(at.Cell())
	z.interest.add(e)
	z.enteredBucket(e)
	return e
}

// leave makes e unreachable at once, and has it removed at the end of the step.
func (z *Zone) leave(e *entity) {
	z.halt(e)
	z.aim(e, nil)
	z.shakeOff(e)
	for kind := range e.timers {
		z.timers.cancel(&e.timers[kind])
	}
	z.dropBuffs(e)
	z.interest.remove(e)
	e.gone = true
	z.leaving = append(z.leaving, e)
}

func (z *Zone) removeLeavers() {
	for _, e := range z.leaving {
		z.entities.remove(e)
	}
	z.leaving = emptied(z.leaving)
}
