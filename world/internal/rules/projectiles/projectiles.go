// Package projectiles flies what has been thrown or shot. A projectile is no entity: it has only a timer, and clients
// are told of its launch and its end.
package projectiles

import (
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/interest"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/schedule"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/nav"
)

const (
	// These are how many one zone, and one caster, can have in the air.
	maxFlying, maxPerCaster = 1024, 32
	// A projectile is moved on every period, and looks for walls and targets at every stride of that way.
	period clock.Time = 25
	stride            = proto.UnitsPerCell / 8
	// One that is this late has waited in a zone that slept. It passes by the characters who have come since.
	stale = time.Second
)

// Shot is a projectile at its launch.
type Shot struct {
	// Skill gives its speed, width and range.
	Skill  *content.Skill
	Caster entity.ID
	From   geom.Point
	// Toward is the vector that it flies along. If Aimed is set, that ends at the place where it is aimed.
	Toward geom.Point
	Aimed  bool
	// Hits reports whether it would hit a living character or mob, which is only for reading.
	Hits func(*entity.Entity) bool
	// Land is called once, where it ends. It may have hit nobody.
	Land func(at geom.Point, hit *entity.Entity)
}

type flight struct {
	Shot
	id            uint64
	launched, due clock.Time
	speed, length int32
	// flown is how far it has come, and at the latest point of that way which is in the open.
	flown int32
	at    geom.Point
	timer schedule.Timer
}

// Rules is the projectiles of one zone.
type Rules struct {
	z        *rules.Zone
	flying   int
	byCaster map[entity.ID]int
	lastID   uint64
	near     []*entity.Body // is filled in again for each use
}

// New adds projectiles to a zone.
func New(z *rules.Zone) *Rules { return &Rules{z: z, byCaster: map[entity.ID]int{}} }

// Full reports whether a caster can launch no more now.
func (r *Rules) Full(caster entity.ID) bool {
	return r.flying >= maxFlying || r.byCaster[caster] >= maxPerCaster
}

func (r *Rules) count(caster entity.ID, change int) {
	undo.Save(r.z.Undo, &r.flying)
	r.flying += change
	undo.Put(r.z.Undo, r.byCaster, caster, r.byCaster[caster]+change)
}

// Launch starts a flight. One with an area ends where it is aimed, and any other flies on to its range.
func (r *Rules) Launch(shot Shot) {
	z, s := r.z, shot.Skill
	r.count(shot.Caster, 1)
	r.lastID++
	f := &flight{
		Shot: shot, id: r.lastID, launched: z.Now, due: z.Now + period, at: shot.From,
		speed: geom.Units(s.Projectile.Speed), length: geom.Units(s.Range),
	}
	if shot.Aimed && s.Radius > 0 {
		f.length = min(f.length, int32(shot.Toward.Length()))
	}
	f.timer.Fire = func(uint64) { r.advance(f) }
	z.Timers.Set(&f.timer, f.due)

	m, velocity := f.message(z.Now), shot.Toward.Scaled(f.speed)
	m.Caster, m.Look, m.Vx, m.Vy = uint64(shot.Caster), s.Projectile.Look, velocity.X, velocity.Y
	m.Expires = uint64(z.Now + clock.Time(f.length)*1000/clock.Time(f.speed))
	z.Views.ShowAt(shot.Caster, f.at, &proto.Event{What: &proto.Event_Projectile{Projectile: m}})
}

func (f *flight) message(now clock.Time) *proto.Projectile {
	return &proto.Projectile{Id: f.id, Skill: f.Skill.Kind, X: f.at.X, Y: f.at.Y, Time: uint64(now)}
}

func (r *Rules) advance(f *flight) {
	goal := int32(min(clock.Time(f.speed)*(f.due-f.launched)/1000, clock.Time(f.length)))
	r.findNear(f, goal-f.flown)
	for {
		f.flown = min(f.flown+stride, goal)
		next := f.From.Along(f.Toward, f.flown)
		open := r.isOpen(f, f.at.Cell(), next.Cell())
		if !open && !r.seesAim(f) {
			r.end(f, nil)
			return
		}
		if open || r.z.Map.Grid.Free(next.Cell()) {
			f.at = next
		}
		if hit := r.firstHit(f, next); hit != nil || f.flown == f.length {
			r.end(f, hit)
			return
		}
		if f.flown == goal {
			break
		}
	}
	f.due += period
	r.z.Timers.Set(&f.timer, f.due)
}

// findNear lists those whom a projectile might hit on the next part of its way. None of them is behind its start.
func (r *Rules) findNear(f *flight, way int32) {
	r.near = r.near[:0]
	late := r.z.Now.Sub(f.due) >= stale
	for b := range interest.Near(r.z.Grid, f.From.Along(f.Toward, f.flown), way+geom.Units(f.Skill.Projectile.Width/2)) {
		off := b.Position.Minus(f.From)
		behind := int64(off.X)*int64(f.Toward.X)+int64(off.Y)*int64(f.Toward.Y) < 0
		if b.Alive() && !behind && (!late || !b.IsCharacter) && b.Entity.CanFight() && f.Hits(b.Entity) {
			r.near = append(r.near, b)
		}
	}
}

// firstHit returns the nearest whom a projectile touches at a point, or nil.
func (r *Rules) firstHit(f *flight, at geom.Point) *entity.Entity {
	var first *entity.Body
	for _, b := range r.near {
		if at.Within(f.Skill.Projectile.Width/2, b.Position) && r.reaches(f, b.Position.Cell()) &&
			(first == nil || at.Distance(b.Position) < at.Distance(first.Position)) {
			first = b
		}
	}
	if first == nil {
		return nil
	}
	return r.z.Entities.Of(first)
}

// reaches reports whether no wall shields a nearby cell from a projectile.
func (r *Rules) reaches(f *flight, cell nav.Cell) bool {
	return r.isOpen(f, f.at.Cell(), cell) || r.seesAim(f) && cell == f.From.Plus(f.Toward).Cell()
}

// isOpen reports whether a projectile can pass from one cell to another.
func (r *Rules) isOpen(f *flight, from, to nav.Cell) bool {
	grid := r.z.Map.Grid
	if !f.Skill.LineOfSight {
		return grid.Inside(to) == to
	}
	return from == to || grid.Free(to) && grid.Clear(from, to)
}

// seesAim reports whether a projectile is still on its way to a place that is in sight of its start. Sight
// goes by whole cells, so the straight way to something in sight may cut the corner of a wall.
func (r *Rules) seesAim(f *flight) bool {
	aim := f.From.Plus(f.Toward)
	return f.Aimed && float64(f.flown) <= f.Toward.Length() && r.isOpen(f, f.From.Cell(), aim.Cell())
}

func (r *Rules) end(f *flight, hit *entity.Entity) {
	r.count(f.Caster, -1)
	m := f.message(r.z.Now)
	m.Ended = true
	if hit != nil {
		m.Target = uint64(hit.ID)
	}
	r.z.Views.ShowAt(f.Caster, f.at, &proto.Event{What: &proto.Event_Projectile{Projectile: m}})
	f.Land(f.at, hit)
}
