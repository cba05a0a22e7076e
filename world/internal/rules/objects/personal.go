package objects

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// maxOwnStates is how many personal objects one character can have changed. It keeps them within a frame.
const maxOwnStates = 1000

// findRecord returns where a character's save has an object of this map, or -1.
func (r *Rules) findRecord(character *entity.Entity, p *content.Placement) int {
	here := content.Key(r.z.Map.Name)
	return slices.IndexFunc(character.Player.Objects, func(s saved.ObjectState) bool {
		return s.Key == p.Key && s.Kind == p.Object.Kind && s.Map == here
	})
}

func (r *Rules) ownState(character *entity.Entity, p *content.Placement) string {
	if at := r.findRecord(character, p); at >= 0 {
		return character.Player.Objects[at].State
	}
	return p.State
}

// hasRoomFor reports whether a character's save can take an object's state.
func (r *Rules) hasRoomFor(character *entity.Entity, p *content.Placement, state string) bool {
	return !p.Object.Personal() || len(character.Player.Objects) < maxOwnStates || state == p.State ||
		r.findRecord(character, p) >= 0
}

func (r *Rules) setOwnState(character, target *entity.Entity, state string) zone.Refusal {
	p := r.PlacementOf(target)
	switch {
	case character.Player.Edition > r.z.World.Edition(): // a state under a name that it has left behind would be lost
		return zone.Refuse(proto.Reason_BUSY)
	case !r.hasRoomFor(character, p, state):
		return zone.Refuse(proto.Reason_FULL)
	}
	r.announce(character, target, r.ownState(character, p), state)
	records := slices.Clone(character.Player.Objects)
	if at := r.findRecord(character, p); at >= 0 {
		records = slices.Delete(records, at, at+1)
	}
	records = append(records, saved.ObjectState{
		Map: content.Key(r.z.Map.Name), Key: p.Key, Kind: p.Object.Kind, State: state, Since: r.z.Now,
	})
	character.Player.Objects = records
	r.z.Saves.ThisStep(character)
	r.catchUpOwn(character)
	return zone.Accepted
}

func (r *Rules) announce(character, target *entity.Entity, from, to string) {
	if from != to {
		changed := event.State{Object: target.ID, Kind: target.Object.Kind, From: from, To: to, ID: character.ID}
		dispatch.Notify(r.z.Handlers, changed)
	}
}

// objectOf returns the personal object of a record, if this zone has it. here is the key of the zone's map.
func (r *Rules) objectOf(record *saved.ObjectState, here string) *entity.Entity {
	b := r.z.Entities.Body(r.byIdentity[identity{record.Key, record.Kind}])
	if record.Map != here || b == nil || !b.Entity.Object.Personal() {
		return nil
	}
	return b.Entity
}

func (r *Rules) catchUpAll() {
	for _, id := range r.z.Characters {
		r.catchUpOwn(r.z.Entities.Get(id))
	}
}

// catchUpOwn brings a character's states of this zone's objects up to date with the time and with the world, and
// drops those that are as they started.
func (r *Rules) catchUpOwn(character *entity.Entity) {
	player := character.Player
	if len(player.Objects) == 0 {
		return
	}
	var kept []saved.ObjectState
	next, here := clock.Never, content.Key(r.z.Map.Name)
	for _, record := range player.Objects {
		target := r.objectOf(&record, here)
		if target == nil {
			kept = append(kept, record)
			continue
		}
		kind := target.Object
		from, known := kind.CurrentState(record.State)
		if !known && !kind.GivesOnce {
			continue // but one that gives once stays without a use, as starting again would give twice
		}
		record.State, record.Since = kind.StateAt(from, record.Since, r.z.Now)
		r.announce(character, target, from, record.State)
		if record.State != r.PlacementOf(target).State {
			kept, next = append(kept, record), min(next, kind.StateEnds(record.State, record.Since))
		}
	}
	if !slices.Equal(kept, player.Objects) {
		player.Objects = kept
		r.z.Saves.Soon(character)
	}
	r.ownStates.Resend(character)
	if next == clock.Never {
		r.ownStateEnds.Cancel(character)
	} else {
		r.ownStateEnds.Set(character, next)
	}
}

func (r *Rules) writeOwnStates(f view.Frame) {
	all, here := new(proto.ObjectStates), content.Key(r.z.Map.Name)
	for _, record := range f.Entity.Player.Objects {
		target := r.objectOf(&record, here)
		if target == nil {
			continue
		}
		index := slices.IndexFunc(target.Use.States, func(s *proto.ObjectState) bool { return s.Name == record.State })
		if index >= 0 {
			all.States = append(all.States, &proto.OwnState{Object: uint64(target.ID), State: uint32(index)})
		}
	}
	f.Add(&proto.View{ObjectStates: all})
}
