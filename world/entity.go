package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
)

// EntityID names an entity within one zone: a slot and that slot's generation.
// 0 names nothing.
type EntityID uint64

const slotBits = 20

func (id EntityID) slot() int { return int(id & (1<<slotBits - 1)) }

// entity is a character, a mob or a heap of loot.
type entity struct {
	id       EntityID
	position Point
	gone     bool // it has left, and is removed at the end of the step
	exposure

	name          string
	kind          proto.Kind
	stats         content.Stats
	life          Life
	health, level int
	facing        int // while it stands still

	motion
	errand errand

	target     EntityID
	targetedBy []EntityID
	nextBlow   Time

	timers [entityTimers]timer
	// It has one of these.
	player *player
	mob    *mob
	loot   *loot
}

// player is what an entity has because it is a character.
type player struct {
	// Character is up to date but for the fields that every entity has, which
	// [Zone.stateOf] fills in.
	Character
	viewer
	durable uint64
	unsaved bool
	trip    *Trip // the one that it wants a seat for
	way     way
	revival revival
	trade   trade
}

func (e *entity) alive() bool { return e.life == Alive }

func (e *entity) fighting() bool { return e.timers[calmTimer].isSet() }

// entities finds entities by id.
type entities struct {
	slots []*entity
	// free is the next id of each empty slot. The oldest goes first, which keeps
	// generations, and so ids on the wire, small.
	free []EntityID
}

func (t *entities) add(e *entity) {
	if len(t.free) == 0 {
		if len(t.slots) == 0 {
			t.slots = append(t.slots, nil) // so that no id is 0
		}
		t.free = append(t.free, EntityID(len(t.slots)))
		t.slots = append(t.slots, nil)
	}
	e.id, t.free = t.free[0], t.free[1:]
	t.slots[e.id.slot()] = e
}

// get returns the entity with this id, or nil if it has left.
func (t *entities) get(id EntityID) *entity {
	if slot := id.slot(); slot < len(t.slots) {
		if e := t.slots[slot]; e != nil && e.id == id && !e.gone {
			return e
		}
	}
	return nil
}

func (t *entities) remove(e *entity) {
	t.slots[e.id.slot()] = nil
	t.free = append(t.free, e.id+1<<slotBits)
}

// add puts a new entity in the zone.
func (z *Zone) add(e *entity) {
	z.entities.add(e)
	z.interest.add(e)
	e.warp = z.area.Grid.WarpAt(e.position.Cell())
}

// leave makes e unreachable at once, and has it removed at the end of the step.
func (z *Zone) leave(e *entity) {
	z.halt(e)
	z.aim(e, nil)
	z.shakeOff(e)
	for kind := range e.timers {
		z.timers.cancel(&e.timers[kind])
	}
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
