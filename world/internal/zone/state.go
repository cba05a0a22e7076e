// Package zone is the state that all features of a zone share, and the events by which they learn of each other.
// It knows no rule.
package zone

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/interest"
	"github.com/tickhold/tickhold/world/internal/schedule"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// State is what all features of one zone share.
type State struct {
	World *content.World
	Map   *content.Map
	// ShardID names the zone's ground in the ledger, and Shard is its number among those of its map.
	ShardID  int64
	Shard    int
	Settings zoneio.Settings
	// Sight is how far a character sees along each axis.
	Sight  int32
	Random *rand.Rand
	Now    clock.Time
	// Phase shifts the beats of work that comes round regularly, so that not all shards do it in one tick.
	Phase clock.Time
	Step  entity.Step

	Undo     *undo.Log
	Timers   *schedule.Timers
	Entities *entity.Table
	Grid     *interest.Grid
	Saves    *Saves
	// Characters is in the order in which they came.
	Characters []entity.ID
	On         Events
	// Out is what the step has done so far.
	Out zoneio.Output

	byCharacter map[saved.CharacterID]entity.ID
	orders      map[reflect.Type]func(saved.CharacterID, zoneio.Order)
	started     bool
}

// New returns the state of an empty zone.
func New(w *content.World, m *content.Map, seed uint64) *State {
	z := &State{
		World: w, Map: m, Sight: geom.Units(w.Player.Sight), Random: rand.New(rand.NewPCG(seed, uint64(m.Index))),
		Undo:        new(undo.Log),
		byCharacter: map[saved.CharacterID]entity.ID{},
		orders:      map[reflect.Type]func(saved.CharacterID, zoneio.Order){},
	}
	z.Timers = &schedule.Timers{Undo: z.Undo}
	z.Entities = entity.NewTable(z.Undo, z.Timers)
	z.Grid = interest.NewGrid(m.Grid.Bounds(), z.Sight, z.Undo)
	z.Saves = &Saves{z: z}
	z.Saves.timer = entity.NewTimer(z.Entities, z.Saves.ThisStep)
	HandleOrder(z, func(_ saved.CharacterID, o zoneio.Configure) { z.Settings = o.Settings })
	return z
}

// BeginStep forgets the output of the last step.
func (z *State) BeginStep() {
	out := &z.Out
	clear(out.Reports)
	*out = zoneio.Output{
		Saves: out.Saves[:0], Ledger: out.Ledger[:0], Incidents: out.Incidents[:0], Frames: out.Frames[:0],
		Reports: out.Reports[:0],
	}
	z.Step++
	z.Grid.Step = z.Step
}

// Start fills the zone with its mobs and NPCs, unless that has been done. An unvisited zone costs nothing until then.
func (z *State) Start() {
	if !z.started {
		z.started = true
		z.On.Started.Publish(struct{}{})
	}
}

// Started reports whether [State.Start] has been called.
func (z *State) Started() bool { return z.started }

// Character returns the entity of a character, or nil if that is not in the zone.
func (z *State) Character(id saved.CharacterID) *entity.Entity {
	return z.Entities.Get(z.byCharacter[id])
}

// Add puts a new entity in the zone.
func (z *State) Add(e *entity.Entity, at geom.Point) *entity.Entity {
	z.Entities.Add(e)
	e.Position, e.DamageTaken = at, 1
	if e.Player != nil {
		z.byCharacter[e.Player.ID], z.Characters = e.ID, append(z.Characters, e.ID)
	}
	z.Grid.Add(e)
	z.On.Added.Publish(e)
	z.On.EnteredBucket.Publish(e)
	return e
}

// Remove takes an entity out. From then on its id names nothing. A character cannot leave during a transaction.
func (z *State) Remove(e *entity.Entity) {
	z.On.Leaving.Publish(e)
	z.Grid.Remove(e)
	z.Entities.Remove(e)
	if e.Player != nil {
		delete(z.byCharacter, e.Player.ID)
		at := slices.Index(z.Characters, e.ID)
		z.Characters = slices.Delete(z.Characters, at, at+1)
	}
}

// Moved files e under its new position.
func (z *State) Moved(e *entity.Entity) {
	if z.Grid.BucketAt(e.Position) != e.Bucket {
		z.Grid.Remove(e)
		z.Grid.Add(e)
		z.On.EnteredBucket.Publish(e)
	}
}

// Sees reports whether a viewer may know of another entity. Only ghosts see ghosts.
func (z *State) Sees(viewer, other *entity.Body) bool {
	return viewer.Position.InSquare(other.Position, z.Sight) && (!other.Life.Ghostly() || viewer.Life.Ghostly())
}

// Seen returns the entity with an id, or nil if it has left or the viewer cannot see it.
func (z *State) Seen(viewer *entity.Entity, id entity.ID) *entity.Entity {
	if b := z.Entities.Body(id); b != nil && z.Sees(viewer.Body, b) {
		return z.Entities.Of(b)
	}
	return nil
}

// Within reports whether b is at most so many cells from a, with no wall between.
func (z *State) Within(cells float64, a, b *entity.Entity) bool {
	return a.Position.Within(cells, b.Position) && z.Map.Grid.Clear(a.Position.Cell(), b.Position.Cell())
}

// Nearest returns the entities within so many cells of a point that suit, the nearest first. It asks suits of each
// that it looks at. They are only for reading during a transaction.
func (z *State) Nearest(to geom.Point, cells float64, suits func(*entity.Entity) bool) (found []*entity.Entity) {
	for b := range interest.Near(z.Grid, to, geom.Units(cells)) {
		if suits(b.Entity) && to.Within(cells, b.Position) {
			found = append(found, b.Entity)
		}
	}
	slices.SortFunc(found, func(a, b *entity.Entity) int {
		return cmp.Or(cmp.Compare(to.Distance(a.Position), to.Distance(b.Position)), cmp.Compare(a.ID, b.ID))
	})
	return found
}

// MotionChanged has viewers told of e's new position or course.
func (z *State) MotionChanged(e *entity.Entity) {
	z.changed(e)
	e.MotionChanged = z.Step
}

// StatusChanged has viewers told of e's new health, level, state, target or facing.
func (z *State) StatusChanged(e *entity.Entity) {
	z.changed(e)
	e.StatusChanged = z.Step
}

// SetAppearance changes e's, and has viewers told.
func (z *State) SetAppearance(e *entity.Entity, to entity.Appearance) {
	if to != e.Appearance {
		e.Appearance, e.AppearanceChanged = to, z.Step
		z.StatusChanged(e)
	}
}

// Master returns the character whose pet e is, or else e.
func (z *State) Master(e *entity.Entity) *entity.Entity {
	if e.Owner == 0 {
		return e
	}
	return cmp.Or(z.Entities.Get(e.Owner), e)
}

func (z *State) changed(e *entity.Entity) {
	z.Grid.Touch(e.Body)
	z.Saves.Soon(e)
}

// SelfChanged has e's own client, if it has one, told its private state again.
func (z *State) SelfChanged(e *entity.Entity) {
	if e.Player != nil {
		e.Player.SelfChanged = true
	}
}
