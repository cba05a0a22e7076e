package combat

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// targetRate is how often characters lose the targets that are out of their sight.
const targetRate clock.Rate = 20

func (r *Rules) chooseTarget(by command.Request, c *proto.Command_Target) zone.Refusal {
	target := r.z.Seen(by.Actor, entity.ID(c.Target))
	if c.Target != 0 && target == nil {
		return zone.Refuse(proto.Reason_TARGET_GONE)
	}
	r.SetTarget(by.Actor, target)
	return zone.Accepted
}

// SetTarget sets e's target, which may be nil, and keeps TargetedBy true to it.
func (r *Rules) SetTarget(e, target *entity.Entity) {
	old := r.z.Entities.Get(e.Target)
	if old == target {
		return
	}
	e.Target = 0
	if old != nil {
		old.TargetedBy = slices.DeleteFunc(old.TargetedBy, func(id entity.ID) bool { return id == e.ID })
		r.z.SelfChanged(old)
	}
	if target != nil {
		e.Target, target.TargetedBy = target.ID, append(target.TargetedBy, e.ID)
		r.z.SelfChanged(target)
	}
	r.z.StatusChanged(e)
}

// disengage has e let go of its target, and everyone let go of e.
func (r *Rules) disengage(e *entity.Entity) {
	r.SetTarget(e, nil)
	for _, id := range e.TargetedBy {
		other := r.z.Entities.Get(id)
		other.Target = 0
		r.z.StatusChanged(other)
	}
	e.TargetedBy = nil
	r.z.SelfChanged(e)
}

// DropUnseenTargets is for each step, which covers this much time.
func (r *Rules) DropUnseenTargets(elapsed clock.Time) {
	z := r.z
	if now := z.Now + z.Phase; targetRate.Beat(now) == targetRate.Beat(now-elapsed) {
		return
	}
	for _, id := range z.Characters {
		if e := z.Entities.Get(id); e.Target != 0 && z.Seen(e, e.Target) == nil {
			r.SetTarget(e, nil)
		}
	}
}
