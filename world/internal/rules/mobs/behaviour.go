package mobs

import (
	"math"
	"slices"
	"time"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/interest"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
)

const (
	chasePause  clock.Time = 200 // between a hunting mob's thoughts
	lookPause   clock.Time = 500 // between looks for prey, or at how near home it is
	strollPause clock.Time = 6000
	// A handler that thinks for a mob does so this often, at most and at least.
	minThought, maxThought = 50 * time.Millisecond, time.Minute
)

// maxUnreachable is how many targets a mob fails to find a way to before it goes home.
const maxUnreachable = 16

type mode uint8

const (
	idle mode = iota
	hunting
	returning
)

func (r *Rules) act(e *entity.Entity) {
	if !e.Alive() {
		r.remove(e)
		return
	}
	if e.Stunned || e.Busy {
		r.think.Set(e, r.z.Now+chasePause)
		return
	}
	watched := r.watched(e)
	if watched && r.minds.Of(e).mode != returning && r.askHandlers(e) {
		return
	}
	switch m := r.minds.Of(e); {
	case e.Owner != 0:
		r.think.Set(e, r.z.Now+chasePause)
		r.PetThinks.Publish(e)
	case m.mode == hunting:
		r.hunt(e, m)
	case m.mode == returning:
		r.goHome(e, m)
	case watched:
		r.loiter(e, m)
	case r.charactersNearby(e):
		r.think.Set(e, r.z.Now+lookPause)
	}
}

// askHandlers lets the game think for a mob, and reports whether that was its whole thought.
func (r *Rules) askHandlers(e *entity.Entity) bool {
	z, thought := r.z, event.Think{ID: e.ID, Kind: e.Mob.Kind}
	if !z.Handlers.Handles(thought.Topic()) {
		return false
	}
	if z.Handlers.Budget.World.Exhausted() {
		r.think.Set(e, z.Now+1)
		return true
	}
	thought, _ = dispatch.Ask(z.Handlers, thought)
	switch {
	case e.Gone || !e.Alive():
		return true
	case thought.Pause <= 0 && (e.Busy || e.Stunned): // the handler has begun a cast, which a step or a blow would end
		r.think.Set(e, z.Now+chasePause)
		return true
	case thought.Pause <= 0:
		return false
	case e.Target == 0:
		r.minds.Of(e).mode = idle // so that the next blow gives it a target
	}
	r.think.Set(e, z.Now.Add(min(max(thought.Pause, minThought), maxThought)))
	return true
}

func (r *Rules) loiter(e *entity.Entity, m *mind) {
	z := r.z
	if e.Health == e.Stats.Health {
		r.threat.Clear(e)
	}
	if prey := r.notice(e, m); prey != nil {
		r.threat.Add(e, prey, 0)
		r.provoke(combat.Attack{Attacker: prey, Target: e})
		return
	}
	if z.Now >= m.strollAt {
		m.strollAt = z.Now + strollPause/2 + r.upTo(strollPause)
		r.stroll(e, m)
	}
	next := m.strollAt
	if e.Mob.Notice > 0 || z.Handlers.Handles(event.Think{Kind: e.Mob.Kind}.Topic()) {
		next = z.Now + lookPause
	}
	r.think.Set(e, next)
}

func (r *Rules) stroll(e *entity.Entity, m *mind) {
	wander, goal, grid := int32(e.Mob.Wander), m.home, r.z.Map.Grid
	goal.X += r.z.Random.Int32N(2*wander+1) - wander
	goal.Y += r.z.Random.Int32N(2*wander+1) - wander
	// With no wall between, the walk cannot lead far from home.
	if grid.Free(goal) && grid.WarpAt(goal) == nav.NoWarp && grid.Clear(e.Position.Cell(), goal) {
		r.z.Movement.Paths.Walk(e, goal, 0)
	}
}

// notice returns the nearest character, or mob of an enemy faction, that e would attack, or nil.
func (r *Rules) notice(e *entity.Entity, m *mind) (prey *entity.Entity) {
	radius := geom.Units(e.Mob.Notice)
	if radius == 0 {
		return nil
	}
	nearest := math.Nextafter(float64(radius), math.Inf(1))
	for other := range interest.Near(r.z.Grid, e.Position, radius) {
		if !other.Alive() || !other.IsCharacter && (e.Faction == nil || other.Entity.Faction == nil) {
			continue
		}
		d := e.Position.Distance(other.Position)
		if d < nearest && r.mayHunt(e, m, other.Entity) && r.z.Map.Grid.Clear(e.Position.Cell(), other.Position.Cell()) {
			prey, nearest = r.z.Entities.Of(other), d
		}
	}
	return prey
}

// mayHunt reports whether e may attack another, which is no further from e's home than e will go.
func (r *Rules) mayHunt(e *entity.Entity, m *mind, prey *entity.Entity) bool {
	return r.combat.MayAttack(e, prey) == zone.Accepted &&
		geom.Centre(m.home).Within(e.Mob.Leash+e.Stats.Reach, prey.Position)
}

// provoke sets an idle mob on its attacker.
func (r *Rules) provoke(attack combat.Attack) {
	e := attack.Target
	if m := r.minds.Find(e.Body); m != nil && m.mode == idle && e.Owner == 0 {
		m.mode = hunting
		r.z.Movement.Halt(e)
		r.combat.SetTarget(e, attack.Attacker)
		r.think.Set(e, r.z.Now+chasePause)
	}
}

// hunt has a mob go for the one with most threat that it can get at. With none it goes home.
func (r *Rules) hunt(e *entity.Entity, m *mind) {
	prey := r.threat.Choose(e, func(other *entity.Entity) bool {
		return r.mayHunt(e, m, other) && (r.combat.Reaches(e, other) || r.mayFindWay(e, m, other))
	})
	if prey == nil {
		r.giveUp(e, m)
		r.think.Set(e, r.z.Now+chasePause)
		return
	}
	r.Pursue(e, prey)
}

// mayFindWay reports whether e can hope to walk to its prey, once nothing holds it.
func (r *Rules) mayFindWay(e *entity.Entity, m *mind, prey *entity.Entity) bool {
	return e.Mob.Speed > 0 && !slices.Contains(m.unreachable, prey.ID)
}

// Pursue has a mob strike its prey if it can, and otherwise go after it. The mob then thinks again soon.
func (r *Rules) Pursue(e, prey *entity.Entity) {
	z, next := r.z, r.z.Now+chasePause
	r.combat.SetTarget(e, prey)
	if r.combat.Reaches(e, prey) {
		z.Movement.Halt(e)
		r.minds.Of(e).unreachable = nil
		r.combat.Strike(e, prey.ID)
		if e.NextBlow > z.Now {
			next = min(next, e.NextBlow)
		}
	} else if found := r.headFor(e, prey.Position.Cell()); !found {
		r.loseWay(e)
	}
	if !e.Gone && e.Alive() {
		r.think.Set(e, next)
	}
}

// headFor has e walk to a goal, unless it already does. It reports false if there can be no path.
func (r *Rules) headFor(e *entity.Entity, goal nav.Cell) bool {
	paths := r.z.Movement.Paths
	return e.Held() || paths.WalksTo(e, goal) || paths.Walk(e, goal, 0) == zone.Accepted
}

// Attack has a mob strike its prey if it can, and otherwise go after it.
func (r *Rules) Attack(e, prey *entity.Entity) zone.Refusal {
	r.combat.SetTarget(e, prey)
	r.combat.SetImmune(e, false)
	r.threat.Taunt(e, prey)
	r.minds.Of(e).mode = hunting
	if !r.think.IsSet(e) {
		r.think.Set(e, r.z.Now+chasePause)
	}
	if r.combat.Reaches(e, prey) {
		r.z.Movement.Halt(e)
	} else {
		r.headFor(e, prey.Position.Cell())
	}
	return r.combat.Strike(e, prey.ID)
}

// LetGo has a mob give up its target, and all others that it fights.
func (r *Rules) LetGo(e *entity.Entity) {
	r.combat.SetTarget(e, nil)
	r.threat.Calm(e)
}

// giveUp sends a mob home. It cannot be attacked on the way, as it would not strike back.
func (r *Rules) giveUp(e *entity.Entity, m *mind) {
	m.mode, m.unreachable = returning, nil
	r.z.Movement.Halt(e)
	r.combat.SetTarget(e, nil)
	r.combat.SetImmune(e, true)
	r.threat.Clear(e)
}

// goHome walks a mob that gave up to its home, where it heals.
func (r *Rules) goHome(e *entity.Entity, m *mind) {
	home := r.z.Movement.Barriers.FreeCell(m.home) // a door may have closed on it
	if e.Position.Cell() == home {
		m.mode = idle
		r.combat.SetImmune(e, false)
		r.stats.SetHealth(e, e.Stats.Health)
	} else if found := r.headFor(e, home); !found {
		r.loseWay(e)
	}
	r.think.Set(e, r.z.Now+lookPause)
}

// loseWay deals with a mob for which there is no path.
func (r *Rules) loseWay(e *entity.Entity) {
	switch m := r.minds.Of(e); {
	case e.Owner != 0:
		r.PetLost.Publish(e)
	case m.mode == hunting && len(m.unreachable) < maxUnreachable:
		m.unreachable = append(m.unreachable, e.Target)
	case m.mode == hunting:
		r.giveUp(e, m)
	case m.mode == returning:
		r.z.Movement.Put(e, geom.Centre(m.home))
	}
}
