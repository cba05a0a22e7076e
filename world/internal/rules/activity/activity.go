// Package activity is what takes time and can be interrupted: a cast, the use of an object, and crafting. An entity
// does one at a time. Moving, a stun, a death, a handoff, a reload, another activity and mostly damage all end it.
package activity

import (
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// Activity is something that an entity has begun.
type Activity struct {
	Sort proto.Activity_Sort
	// Kind is that of the skill, the object or the recipe. Target may be 0.
	Kind   string
	Target entity.ID
	Lasts  time.Duration
	// Seq is the command that has asked for it, or 0.
	Seq uint32
	// Steady lets it go on through damage.
	Steady bool
	// Finish does the work, or refuses. It must check again all that it needs, and keep no pointer to an entity.
	Finish func(*entity.Entity) zone.Refusal

	began clock.Time
}

// Rules is the activities in one zone.
type Rules struct {
	z       *rules.Zone
	current *entity.Component[Activity]
	timer   *entity.Timer
}

// New adds activities to a zone.
func New(z *rules.Zone, fights *combat.Rules) *Rules {
	r := &Rules{z: z, current: entity.NewComponent[Activity](z.Entities)}
	r.timer = entity.NewTimer(z.Entities, r.finish)
	command.Handle(z.Commands, func(by command.Request, _ *proto.Command_Cancel) zone.Refusal {
		r.Interrupt(by.Actor)
		return zone.Accepted
	}, command.Always|command.NoHandlers)
	z.On.Disturbed.Subscribe(r.Interrupt)
	z.On.Interrupted.Subscribe(r.Interrupt)
	z.On.LifeChanged.Subscribe(r.Interrupt)
	z.On.EntityReloaded.Subscribe(func(reload zone.EntityReload) { r.Interrupt(reload.Entity) })
	fights.Striking.Subscribe(r.Interrupt)
	fights.Damaged.Subscribe(func(d combat.Damage) {
		if d.Target.Busy && d.Amount > 0 && !r.current.Of(d.Target).Steady {
			r.Interrupt(d.Target)
		}
	})
	return r
}

// Begin stops e, and has it finish an activity after its time. One that takes no time is finished at once, and then
// Begin returns what Finish does.
func (r *Rules) Begin(e *entity.Entity, a Activity) zone.Refusal {
	if a.Lasts <= 0 {
		refused := a.Finish(e)
		if refused == zone.Accepted {
			r.Interrupt(e)
		}
		return refused
	}
	r.Interrupt(e)
	r.z.Movement.Halt(e)
	a.began = r.z.Now
	*r.current.Of(e), e.Busy = a, true
	r.timer.Set(e, r.z.Now.Add(a.Lasts))
	r.show(e, &a, false)
	return zone.Accepted
}

// Of returns what e is in the middle of, if anything.
func (r *Rules) Of(e *entity.Entity) (_ Activity, busy bool) {
	if !e.Busy {
		return Activity{}, false
	}
	return *r.current.Of(e), true
}

// Interrupt ends e's activity, if it has one, with nothing done.
func (r *Rules) Interrupt(e *entity.Entity) {
	if e.Busy {
		a := r.end(e)
		r.fail(e, &a, proto.Reason_INTERRUPTED)
	}
}

func (r *Rules) finish(e *entity.Entity) {
	a := r.end(e)
	if refused := a.Finish(e); refused != zone.Accepted && !e.Gone {
		r.fail(e, &a, refused.Reason)
	}
}

func (r *Rules) end(e *entity.Entity) (ended Activity) {
	current := r.current.Of(e)
	ended, *current, e.Busy = *current, Activity{}, false
	r.timer.Cancel(e)
	return ended
}

func (r *Rules) fail(e *entity.Entity, a *Activity, reason proto.Reason) {
	r.show(e, a, true)
	if e.Player != nil {
		r.z.Views.Fail(e, a.Seq, reason)
	}
}

func (r *Rules) show(e *entity.Entity, a *Activity, interrupted bool) {
	r.z.Views.ShowAction(e.ID, e, &proto.Event{What: &proto.Event_Activity{Activity: &proto.Activity{
		Actor: uint64(e.ID), Sort: a.Sort, Kind: a.Kind, Target: uint64(a.Target), Began: uint64(a.began),
		Ends: uint64(a.began.Add(a.Lasts)), Interrupted: interrupted,
	}}})
}
