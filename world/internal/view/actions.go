package view

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/interest"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/internal/wire"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// An action is a blow, a cast or a healing. In a battle each has hundreds of onlookers, so the rules do not visit
// those. The action is filed under its bucket, and each onlooker's worker finds it there.

// actionLife is longer than the time between two views at the lowest rate.
const actionLife = 1500 * time.Millisecond

type action struct {
	step          entity.Step
	position      geom.Point
	actor, target entity.ID // who have been told already
	start, size   int32     // of its event, in the bytes of its list
	at            clock.Time
}

type actionList struct {
	actions []action
	bytes   []byte
}

func (l *actionList) add(a action, event []byte) {
	a.start, a.size = int32(len(l.bytes)), int32(len(event))
	l.actions, l.bytes = append(l.actions, a), append(l.bytes, event...)
}

func (l *actionList) event(a *action) []byte { return l.bytes[a.start : a.start+a.size] }

// expire drops the older half, if that is from before a time.
func (l *actionList) expire(before clock.Time) {
	half := len(l.actions) / 2
	if half == 0 || l.actions[half].at >= before {
		return
	}
	dropped := l.actions[half].start
	l.actions, l.bytes = slices.Delete(l.actions, 0, half), slices.Delete(l.bytes, 0, int(dropped))
	for i := range l.actions {
		l.actions[i].start -= dropped
	}
}

// actionLog is the recent actions of a zone.
type actionLog struct {
	fresh    actionList    // of this step, which a rollback may still cut short
	byBucket []*actionList // is empty until the first action
	latest   entity.Step
}

// file moves the actions of this step to their buckets.
func (l *actionLog) file(z *zone.State) {
	for i := range l.fresh.actions {
		a := &l.fresh.actions[i]
		l.byBucket, l.latest = grown(l.byBucket, z.Grid.Len()), z.Step
		list := &l.byBucket[z.Grid.BucketAt(a.position)]
		if *list == nil {
			*list = new(actionList)
		}
		(*list).expire(z.Now.Add(-actionLife))
		(*list).add(*a, l.fresh.event(a))
	}
	l.fresh = actionList{l.fresh.actions[:0], l.fresh.bytes[:0]}
}

// ShowAction tells of an action with the next view of each who sees its target. There may be no actor.
func (v *Views) ShowAction(actor entity.ID, target *entity.Entity, event *proto.Event) {
	v.show(actor, target.ID, target.Position, event)
}

// ShowAt is ShowAction for something that happens at a place.
func (v *Views) ShowAt(actor entity.ID, at geom.Point, event *proto.Event) {
	v.show(actor, 0, at, event)
}

func (v *Views) show(actor, target entity.ID, at geom.Point, event *proto.Event) {
	z := v.z
	v.encoded = wire.AppendEvent(v.encoded[:0], event)
	for i, id := range [...]entity.ID{target, actor} {
		b := z.Entities.Body(id)
		if b == nil || i > 0 && actor == target || !b.Position.InSquare(at, z.Sight) {
			continue
		}
		if p := v.viewers.Find(b); p != nil {
			p.pending = append(p.pending, v.encoded...)
		}
	}
	undo.Save(z.Undo, &v.actions.fresh)
	a := action{step: z.Step, at: z.Now, position: at, actor: actor, target: target}
	v.actions.fresh.add(a, v.encoded)
}

// ShowHit is ShowAction for a blow.
func (v *Views) ShowHit(attacker entity.ID, target *entity.Entity, damage int, skill string) {
	*v.hit.GetHit() = proto.Hit{
		Attacker: uint64(attacker), Target: uint64(target.ID), Damage: uint32(damage), Fatal: !target.Alive(),
		Skill: skill,
	}
	v.ShowAction(attacker, target, &v.hit)
}

// writeActions writes what others have done in e's sight since it was last told. After half a view of those it is
// spared the rest, as the statuses say what came of them. Its own bucket comes first.
func (w *worker) writeActions(e *entity.Entity, p *viewer) {
	z, since, room := w.z, p.watchedAt, p.room/2
	p.watchedAt = z.Step
	if w.actions.latest <= since {
		return
	}
	write := func(list *actionList) {
		if list == nil {
			return
		}
		first := len(list.actions)
		for first > 0 && list.actions[first-1].step > since {
			first--
		}
		for i := first; i < len(list.actions) && room > 0; i++ {
			a := &list.actions[i]
			if e.Position.InSquare(a.position, z.Sight) && a.actor != e.ID && a.target != e.ID {
				w.writer.Field(list.event(a))
				room -= int(a.size)
			}
		}
	}
	write(w.actions.byBucket[e.Bucket])
	for bucket := range interest.Around(z.Grid, e.Position, z.Sight) {
		if bucket.Index != e.Bucket && room > 0 {
			write(w.actions.byBucket[bucket.Index])
		}
	}
}
