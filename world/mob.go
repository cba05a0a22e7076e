package world

import (
	"math"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/nav"
)

const (
	chasePause  Time = 200 // between a hunting mob's thoughts
	lookPause   Time = 500 // between looks for prey, or at how near home it is
	strollPause Time = 6000
	bodyLies         = 2 * time.Second
)

type mood uint8

const (
	idle mood = iota
	hunting
	returning
)

// mob is what an entity has because it is a mob. It acts when its think timer
// fires, and an idle one with no character nearby has no timer.
type mob struct {
	kind     *content.Mob
	spawn    int // the index of its area, or summoned
	home     nav.Cell
	mood     mood
	strollAt Time
}

// summoned is the area of a mob that a script or an operator has made.
const summoned = -1

// populate fills the zone's spawn areas and the posts of its NPCs.
func (z *Zone) populate() {
	z.populated = true
	for i, area := range z.area.Spawns {
		for range area.Count {
			z.spawn(i)
		}
	}
	for _, post := range z.area.Posts {
		z.post(post.NPC, Centre(post.Cell))
	}
	z.notifyStart(false)
}

func (z *Zone) spawn(index int) {
	area := &z.area.Spawns[index]
	home := area.Cells[z.random.IntN(len(area.Cells))]
	z.addMob(&mob{kind: area.Kind, spawn: index, home: home}, Centre(home))
}

func (z *Zone) addMob(m *mob, at Point) *entity {
	if m.spawn == summoned {
		z.scripts.summoned++
	}
	return z.add(&entity{
		name: m.kind.Name, kind: proto.Kind_MOB, stats: m.kind.Stats, health: m.kind.Health, level: m.kind.Level, facing: z.random.IntN(8), mob: m,
	}, at)
}

func (z *Zone) removeMob(e *entity) {
	if z.leave(e); e.mob.spawn == summoned {
		z.scripts.summoned--
	}
}

// enteredBucket wakes the mobs that e may have come near, or e itself.
func (z *Zone) enteredBucket(e *entity) {
	if e.mob != nil && z.interest.hasCharactersAround(e.position) {
		z.wake(e)
	}
	if e.player == nil {
		return
	}
	for b := range z.interest.around(e.position, z.interest.size) {
		if len(b.bodies) == b.characters {
			continue
		}
		for _, other := range b.bodies {
			if other.entity.mob != nil {
				z.wake(other.entity)
			}
		}
	}
}

func (z *Zone) wake(e *entity) {
	if !e.timers[thinkTimer].isSet() {
		e.mob.strollAt = z.now + z.upTo(strollPause)
		z.schedule(e, thinkTimer, z.now+z.upTo(lookPause))
	}
}

// watched reports whether e is in sight of a character.
func (z *Zone) watched(e *entity) bool {
	for b := range z.interest.around(e.position, z.sight) {
		if b.characters == 0 {
			continue
		}
		for _, other := range b.bodies {
			if other.position.InSquare(e.position, z.sight) && other.entity.player != nil {
				return true
			}
		}
	}
	return false
}

// upTo returns a random time from 1 ms to limit, which keeps mobs out of step.
func (z *Zone) upTo(limit Time) Time { return 1 + Time(z.random.Int64N(int64(limit))) }

func (z *Zone) think(e *entity) {
	switch m, watched := e.mob, z.watched(e); {
	case !e.alive():
		z.removeMob(e)
	case watched && z.scriptedThought(e):
	case m.mood == hunting:
		z.hunt(e)
	case m.mood == returning:
		z.goHome(e)
	case watched:
		z.loiter(e)
	case z.interest.hasCharactersAround(e.position):
		z.schedule(e, thinkTimer, z.now+lookPause)
	}
}

func (z *Zone) loiter(e *entity) {
	m := e.mob
	if prey := z.notice(e); prey != nil {
		z.provoke(e, prey)
		return
	}
	if z.now >= m.strollAt {
		m.strollAt = z.now + strollPause/2 + z.upTo(strollPause)
		z.stroll(e)
	}
	next := m.strollAt
	if m.kind.Notice > 0 || z.world.Scripts.Handles(script.Think, m.kind.Kind) {
		next = z.now + lookPause
	}
	z.schedule(e, thinkTimer, next)
}

func (z *Zone) stroll(e *entity) {
	wander := int32(e.mob.kind.Wander)
	goal := e.mob.home
	goal.X += z.random.Int32N(2*wander+1) - wander
	goal.Y += z.random.Int32N(2*wander+1) - wander
	// With no wall between, the walk cannot lead far from home.
	if grid := z.area.Grid; grid.Free(goal) && grid.WarpAt(goal) == nav.NoWarp && grid.Clear(e.position.Cell(), goal) {
		z.walk(e, goal, 0)
	}
}

// notice returns the nearest character that e would attack, or nil.
func (z *Zone) notice(e *entity) (prey *entity) {
	radius := units(e.mob.kind.Notice)
	if radius == 0 {
		return nil
	}
	nearest := math.Nextafter(float64(radius), math.Inf(1))
	for other := range z.interest.near(e.position, radius) {
		if other.player == nil || !other.alive() {
			continue
		}
		d := e.position.Distance(other.position)
		if d < nearest && e.mayFollow(other) && z.area.Grid.Clear(e.position.Cell(), other.position.Cell()) {
			prey, nearest = other, d
		}
	}
	return prey
}

func (e *entity) mayFollow(prey *entity) bool {
	return Centre(e.mob.home).Distance(prey.position) <= float64(units(e.mob.kind.Leash+e.stats.Reach))
}

// provoke sets e, if it is an idle mob, on an enemy.
func (z *Zone) provoke(e, enemy *entity) {
	if e.mob != nil && e.mob.mood == idle {
		e.mob.mood = hunting
		z.halt(e)
		z.aim(e, enemy)
		z.schedule(e, thinkTimer, z.now+chasePause)
	}
}

func (z *Zone) hunt(e *entity) {
	next := z.now + chasePause
	switch prey := z.entities.get(e.target); {
	case prey == nil || !e.mayFollow(prey):
		z.giveUp(e)
	case z.reaches(e, prey):
		z.halt(e)
		if z.strike(e, prey.id); e.nextBlow > z.now {
			next = min(next, e.nextBlow)
		}
	case !e.walksTo(prey.position.Cell()) && z.walk(e, prey.position.Cell(), 0) != accepted:
		z.giveUp(e)
	}
	z.schedule(e, thinkTimer, next)
}

func (e *entity) walksTo(goal nav.Cell) bool {
	return e.errand.goal == goal && (e.errand.wanted || len(e.path) > 0)
}

func (z *Zone) giveUp(e *entity) {
	e.mob.mood = returning
	z.halt(e)
	z.aim(e, nil)
}

// goHome walks a mob that gave up to its home, where it heals.
func (z *Zone) goHome(e *entity) {
	if home := e.mob.home; e.position.Cell() == home {
		e.mob.mood = idle
		z.setHealth(e, e.stats.Health)
	} else if !e.walksTo(home) && z.walk(e, home, 0) != accepted {
		z.lostWay(e)
	}
	z.schedule(e, thinkTimer, z.now+lookPause)
}

// lostWay deals with a mob for which there is no path.
func (z *Zone) lostWay(e *entity) {
	switch e.mob.mood {
	case hunting:
		z.giveUp(e)
	case returning:
		z.put(e, Centre(e.mob.home))
	}
}

func (z *Zone) mobDied(e *entity) {
	z.schedule(e, thinkTimer, z.now.Add(min(bodyLies, e.mob.kind.Respawn)))
	z.planRespawn(e)
}

func (z *Zone) planRespawn(e *entity) {
	if e.mob.spawn != summoned {
		z.timers.set(&timer{kind: respawnTimer, subject: uint64(e.mob.spawn)}, z.now.Add(e.mob.kind.Respawn))
	}
}
