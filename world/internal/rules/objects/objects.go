// Package objects is the things on a map that have a state and may be used: ore, fields, chests, levers and doors.
//
// The state of a shared object is the zone's, and ends with it. That of a personal one is saved with each character,
// in the same commit as what it gave.
package objects

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/activity"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
)

// maxPlaced is how many objects handlers may have in one zone.
const maxPlaced = 5000

// Rules is the objects of one zone.
type Rules struct {
	z          *rules.Zone
	stats      *stats.Rules
	items      *items.Rules
	activities *activity.Rules

	objects    *entity.Component[object]
	byIdentity map[identity]entity.ID
	// byName has those of each name and of each id in Tiled, the oldest first.
	byName map[string]*[]entity.ID
	totals totals
	// stateEnds is set for a shared object, and ownStateEnds for a character, when a state is next to end.
	stateEnds, ownStateEnds *entity.Timer
	ownStates               view.Section
	// mapIndex is the one that the zone's map had in the world before the next reload.
	mapIndex int
}

// identity tells an object from all others of its map, in any shard.
type identity struct{ key, kind string }

func identityOf(p *content.Placement) identity { return identity{p.Key, p.Object.Kind} }

type object struct {
	*content.Placement
	fromMap bool
	// These are of a shared object. user is the character who last changed its state.
	state string
	since clock.Time
	user  saved.CharacterID
}

type totals struct {
	placed int
	// barriers is how many there would be if every object blocked that can.
	barriers int
	// span is the longest side that any object has had.
	span int32
}

// New adds objects to a zone.
func New(z *rules.Zone, stats *stats.Rules, items *items.Rules, activities *activity.Rules) *Rules {
	r := &Rules{
		z: z, stats: stats, items: items, activities: activities, objects: entity.NewComponent[object](z.Entities),
		byIdentity: map[identity]entity.ID{}, byName: map[string]*[]entity.ID{}, mapIndex: z.Map.Index,
	}
	r.stateEnds, r.ownStateEnds = entity.NewTimer(z.Entities, r.catchUp), entity.NewTimer(z.Entities, r.catchUpOwn)
	r.ownStates = z.Views.NewSection(r.writeOwnStates)
	command.Handle(z.Commands, r.interact, command.WhileAlive)
	z.On.Started.Subscribe(func(struct{}) {
		for i := range z.Map.Placements {
			r.add(r.asNew(&z.Map.Placements[i], true))
		}
	})
	z.On.Arrived.Subscribe(func(a zone.Arrival) { r.catchUpOwn(a.Entity) })
	z.On.ClientAttached.Subscribe(func(e *entity.Entity) {
		if len(e.Player.Objects) > 0 {
			r.ownStates.Resend(e)
		}
	})
	z.On.Reloaded.Subscribe(r.reload)
	return r
}

func (r *Rules) asNew(p *content.Placement, fromMap bool) object {
	return object{Placement: p, fromMap: fromMap, state: p.State, since: r.z.Now}
}

// Place adds an object that the map does not have. If there is already one of its kind and key, it returns that.
func (r *Rules) Place(p *content.Placement) (*entity.Entity, zone.Refusal) {
	if e := r.z.Entities.Get(r.byIdentity[identityOf(p)]); e != nil {
		return e, zone.Accepted
	}
	o := r.asNew(p, false)
	if !r.hasRoom(&o) {
		return nil, zone.Refuse(proto.Reason_FULL)
	}
	e := r.add(o)
	if p.Object.Personal() {
		r.catchUpAll()
	}
	return e, zone.Accepted
}

func (r *Rules) hasRoom(o *object) bool {
	return r.totals.placed < maxPlaced && r.totals.barriers+o.MostBarriers(o.fromMap) <= nav.MaxBarriers
}

func (r *Rules) add(o object) *entity.Entity {
	kind := o.Object
	e := r.z.Add(&entity.Entity{
		Name: kind.Name, Kind: proto.Kind_OBJECT, Object: kind, Use: r.describe(o.Placement),
		Appearance: entity.Appearance{ObjectState: o.state, Look: kind.States[o.state].Look},
	}, geom.Centre(o.Middle()))
	*r.objects.Of(e) = o
	undo.Put(r.z.Undo, r.byIdentity, identityOf(o.Placement), e.ID)
	for _, name := range o.names() {
		if r.byName[name] == nil {
			undo.Put(r.z.Undo, r.byName, name, new([]entity.ID))
		}
		undo.Append(r.z.Undo, r.byName[name], e.ID)
	}
	r.count(&o, 1)
	if o.hasBarriers() {
		r.z.Movement.Barriers.Block(o.Area, o.Gaps)
	}
	r.planEnd(e, &o)
	return e
}

// IsWall reports whether an object is among the walls of the map, which no zone can change.
func (r *Rules) IsWall(e *entity.Entity) bool { return r.objects.Of(e).fromMap && e.Object.Solid }

// Remove takes an object away.
func (r *Rules) Remove(e *entity.Entity) {
	o := r.objects.Of(e)
	r.z.Remove(e)
	undo.Put(r.z.Undo, r.byIdentity, identityOf(o.Placement), 0)
	for _, name := range o.names() {
		var rest *[]entity.ID
		if ids := *r.byName[name]; len(ids) > 1 {
			at := slices.Index(ids, e.ID)
			rest = new(slices.Concat(ids[:at], ids[at+1:]))
		}
		undo.Put(r.z.Undo, r.byName, name, rest)
	}
	r.count(o, -1)
	if o.hasBarriers() {
		r.z.Movement.Barriers.Unblock(o.Area, o.Gaps)
	}
}

func (r *Rules) count(o *object, change int) {
	undo.Save(r.z.Undo, &r.totals)
	r.totals.barriers += change * o.MostBarriers(o.fromMap)
	r.totals.span = max(r.totals.span, o.Area.Width, o.Area.Height)
	if !o.fromMap {
		r.totals.placed += change
	}
}

const idPrefix, namePrefix = "id ", "name "

// names returns its keys in byName.
func (o *object) names() (names []string) {
	if o.fromMap {
		names = append(names, idPrefix+o.Key)
	}
	if o.Name != "" {
		names = append(names, namePrefix+o.Name)
	}
	return names
}

func (o *object) hasBarriers() bool {
	if o.Object.Solid {
		return !o.fromMap
	}
	return o.Object.States[o.state].Blocks
}

// Called returns the object that has an id in Tiled, or else the oldest that has a name, or else 0.
func (r *Rules) Called(name string) entity.ID {
	for _, prefix := range [...]string{idPrefix, namePrefix} {
		if ids := r.byName[prefix+content.Key(name)]; ids != nil {
			return (*ids)[0]
		}
	}
	return 0
}

// PlacementOf returns where and how an object was placed.
func (r *Rules) PlacementOf(e *entity.Entity) *content.Placement { return r.objects.Of(e).Placement }

// Near returns the nearest object of a kind that e can reach, or nil.
func (r *Rules) Near(e *entity.Entity, kind string) *entity.Entity {
	found := r.z.Nearest(e.Position, content.ObjectReach+float64(r.totals.span), func(other *entity.Entity) bool {
		return other.Object != nil && other.Object.Kind == kind && r.Reaches(e, other)
	})
	if len(found) == 0 {
		return nil
	}
	return r.z.Entities.Of(found[0].Body)
}

// Reaches reports whether e is near enough to a cell of an object, with nothing between that blocks.
func (r *Rules) Reaches(e, target *entity.Entity) bool {
	o := r.objects.Of(target)
	for c := range o.Area.Cells {
		if e.Position.Within(content.ObjectReach, geom.Centre(c)) && o.Area.Holds(c, o.Gaps) &&
			r.z.Map.Grid.ClearBetween(e.Position.Cell(), c) {
			return true
		}
	}
	return false
}

// describe returns what clients are told of an object.
func (r *Rules) describe(p *content.Placement) *proto.Object {
	kind, handlers := p.Object, r.z.Handlers
	use := event.Interact{Kind: kind.Kind}
	handled := handlers.Handles(use.Topic()) || handlers.Handles(event.BeforeInteract(use).Topic())
	m := &proto.Object{
		Kind: kind.Kind, Personal: kind.Personal(), Scenery: kind.Idle && !handled,
		X: p.Area.X, Y: p.Area.Y, Width: uint32(p.Area.Width), Height: uint32(p.Area.Height),
	}
	for _, name := range kind.StateNames() {
		s := kind.States[name]
		state := &proto.ObjectState{Name: name, Look: s.Look, Blocks: kind.Solid || s.Blocks}
		if at := slices.IndexFunc(kind.Uses, func(use content.ObjectUse) bool { return use.From == name }); at >= 0 {
			state.Action = kind.Uses[at].Action
		}
		m.States = append(m.States, state)
	}
	return m
}
