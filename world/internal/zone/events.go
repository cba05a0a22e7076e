package zone

import (
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Event tells features of something at once, in the order in which they were added to the zone.
type Event[T any] struct{ subscribers []func(T) }

// Subscribe has a function called for each event.
func (e *Event[T]) Subscribe(subscriber func(T)) { e.subscribers = append(e.subscribers, subscriber) }

// Publish calls the subscribers.
func (e *Event[T]) Publish(value T) {
	for _, subscriber := range e.subscribers {
		subscriber(value)
	}
}

// Events is those that concern many features. A feature's own events are fields of that feature.
type Events struct {
	// Started comes once, before the first character.
	Started Event[struct{}]
	// Added comes when an entity has been added, before anyone has seen it.
	Added Event[*entity.Entity]
	// EnteredBucket comes when an entity is added, or moves to another bucket of the interest grid.
	EnteredBucket Event[*entity.Entity]
	// Leaving comes just before an entity is removed.
	Leaving Event[*entity.Entity]
	// LifeChanged comes when an entity has died, become a ghost or come back to life.
	LifeChanged Event[*entity.Entity]
	// Interrupted ends what a character is in the middle of, because its client or the character is going.
	Interrupted Event[*entity.Entity]

	// Acted comes when a command of a character that is immune has been accepted, unless that is a passive one.
	Acted Event[*entity.Entity]
	// Disturbed comes when an entity that is busy starts to move, is moved or is stunned.
	Disturbed Event[*entity.Entity]

	// Visited comes when a character has begun to talk with an NPC, or has used an object.
	Visited Event[Visit]

	// Loading is where features read a character's saved state, and Saving is where they bring that up to date.
	Loading, Saving Event[*entity.Entity]
	// ClientAttached comes when a character has a client that knows nothing yet: after Loading, and at a rejoin.
	ClientAttached Event[*entity.Entity]
	// Arrived follows, for a character that has come by a handoff.
	Arrived Event[Arrival]

	// These have the former world. Reloading comes as soon as the zone has the new one, then EntityReloaded for
	// each entity, and then Reloaded.
	Reloading, Reloaded Event[*content.World]
	EntityReloaded      Event[EntityReload]
}

// Visit is a character, and an NPC or an object.
type Visit struct{ Visitor, Host *entity.Entity }

// Arrival is a character, and the order that has brought it.
type Arrival struct {
	Entity *entity.Entity
	Order  *zoneio.Admit
}

// EntityReload is an entity that was made by the rules of a former world.
type EntityReload struct {
	Entity *entity.Entity
	From   *content.World
}
