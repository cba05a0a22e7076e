package realm

import (
	"encoding/json"

	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/realmio"
)

// raiseEvents declares the messages that only become events for a game's handlers.
func (r *Rules) raiseEvents() {
	HandleResult(r, r.keyChanged)
	HandleResult(r, r.characterFound)
	Handle(r, r.scheduleDue)
	Handle(r, r.signalled)
}

// IDOf returns the id that an event has for the character of a message, which is 0 for none.
func IDOf(e *entity.Entity) event.ID {
	if e == nil {
		return 0
	}
	return e.ID
}

func (r *Rules) keyChanged(
	e *entity.Entity, op realmio.ChangeKey, change realmio.KeyChange, refusal realmio.Refusal,
) bool {
	result := event.RealmResult{
		ID: IDOf(e), Name: op.Reply.Event, Data: json.RawMessage(op.Reply.Data), Key: op.Key,
		OK: refusal == "", Refusal: string(refusal),
		Previous: json.RawMessage(change.Previous), Value: json.RawMessage(change.Value),
	}
	if !r.HasHandler(result) {
		return false
	}
	_, failure := dispatch.Request(r.z.Handlers, result)
	return failure == zone.Accepted
}

// HasHandler reports whether the game handles a result, and logs it if not. An edit must not cost anyone a prize.
func (r *Rules) HasHandler(result event.Event) bool {
	topic := result.Topic()
	handled := r.z.Handlers.Handles(topic)
	if !handled {
		r.fault(`a result waits for its handler; add game.on(%q, %q, function(event) ... end)`,
			topic.Name, topic.Subject)
	}
	return handled
}

func (r *Rules) characterFound(
	e *entity.Entity, q realmio.FindCharacter, found realmio.FoundCharacter, refusal realmio.Refusal,
) bool {
	dispatch.Notify(r.z.Handlers, event.CharacterFound{
		ID: IDOf(e), Name: q.Reply.Event, Data: json.RawMessage(q.Reply.Data),
		Character: found.Character, CharacterName: found.Name, Refusal: string(refusal),
	})
	return true
}

func (r *Rules) scheduleDue(_ *entity.Entity, s realmio.ScheduleDue) bool {
	due := event.Schedule{Name: s.Name, Due: float64(s.Due) / 1000, Missed: s.Missed}
	_, failure := dispatch.Request(r.z.Handlers, due)
	return failure == zone.Accepted
}

// signalled starts a zone only for a signal to its map, so that one to all shards does not fill a large world with mobs.
func (r *Rules) signalled(e *entity.Entity, s realmio.Signal) bool {
	if s.Map != "" {
		r.start()
	}
	if r.z.Started() {
		dispatch.Notify(r.z.Handlers, event.Signal{ID: IDOf(e), Name: s.Name, Data: json.RawMessage(s.Data)})
	}
	return true
}
