package mobs

import (
	"math"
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
	watched := r.watched(e)
	if watched && r.askHandlers(e) {
		return
	}
	switch m := r.minds.Of(e); {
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
	if prey := r.notice(e, m); prey != nil {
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

// notice returns the nearest character that e would attack, or nil.
func (r *Rules) notice(e *entity.Entity, m *mind) (prey *entity.Entity) {
	radius := geom.Units(e.Mob.Notice)
	if radius == 0 {
		return nil
	}
	nearest := math.Nextafter(float64(radius), math.Inf(1))
	for other := range interest.Near(r.z.Grid, e.Position, radius) {
		if !other.IsCharacter || !other.Alive() {
			continue
		}
		d := e.Position.Distance(other.Position)
		if d < nearest && withinLeash(e, m, other) && r.z.Map.Grid.Clear(e.Position.Cell(), other.Position.Cell()) {
			prey, nearest = r.z.Entities.Of(other), d
		}
	}
	return prey
}

func withinLeash(e *entity.Entity, m *mind, prey *entity.Body) bool {
	return geom.Centre(m.home).Within(e.Mob.Leash+e.Stats.Reach, prey.Position)
}

// provoke sets an idle mob on its attacker.
func (r *Rules) provoke(attack combat.Attack) {
	e := attack.Target
	if m := r.minds.Find(e.Body); m != nil && m.mode == idle {
		m.mode = hunting
		r.z.Movement.Halt(e)
		r.combat.SetTarget(e, attack.Attacker)
		r.think.Set(e, r.z.Now+chasePause)
	}
}

func (r *Rules) hunt(e *entity.Entity, m *mind) {
	z := r.z
	next, prey := z.Now+chasePause, z.Entities.Get(e.Target)
	switch {
	case prey == nil || !withinLeash(e, m, prey.Body):
		r.giveUp(e, m)
	case r.combat.Reaches(e, prey):
		z.Movement.Halt(e)
		r.combat.Strike(e, prey.ID)
		if e.NextBlow > z.Now {
			next = min(next, e.NextBlow)
		}
	default:
		if found := r.headFor(e, prey.Position.Cell()); !found {
			r.giveUp(e, m)
		}
	}
	r.think.Set(e, next)
}

// headFor has e walk to a goal, unless it already does. It reports false if there can be no path.
func (r *Rules) headFor(e *entity.Entity, goal nav.Cell) bool {
	paths := r.z.Movement.Paths
	return paths.WalksTo(e, goal) || paths.Walk(e, goal, 0) == zone.Accepted
}

// Attack has a mob strike its prey if it can, and otherwise go after it.
func (r *Rules) Attack(e, prey *entity.Entity) zone.Refusal {
	r.combat.SetTarget(e, prey)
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

func (r *Rules) giveUp(e *entity.Entity, m *mind) {
	m.mode = returning
	r.z.Movement.Halt(e)
	r.combat.SetTarget(e, nil)
}

// goHome walks a mob that gave up to its home, where it heals.
func (r *Rules) goHome(e *entity.Entity, m *mind) {
	if e.Position.Cell() == m.home {
		m.mode = idle
		r.stats.SetHealth(e, e.Stats.Health)
	} else if found := r.headFor(e, m.home); !found {
		r.loseWay(e)
	}
	r.think.Set(e, r.z.Now+lookPause)
}

// loseWay deals with a mob for which there is no path.
func (r *Rules) loseWay(e *entity.Entity) {
	switch m := r.minds.Of(e); m.mode {
	case hunting:
		r.giveUp(e, m)
	case returning:
		r.z.Movement.Put(e, geom.Centre(m.home))
	}
}
