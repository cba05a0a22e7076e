package game

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// maxProperties is the bytes in the properties of an object that a handler places, with their names.
const maxProperties = 1024

// Placing is what [Tx.Place] may be told of an object beside its kind and its cell.
type Placing struct {
	// State is the one that it starts in, if not its kind's.
	State string `json:"state"`
	// Name is for [Tx.Object].
	Name       string            `json:"name"`
	Properties map[string]string `json:"properties"`
}

func isObject(e *entity.Entity) bool { return e.Object != nil }

// Place puts an object on a cell until the shard closes. If a handler has put one of that kind there, it returns
// that one unchanged, so [event.Start] can place it again after a reload. [Tx.Remove] takes an object away.
func (tx *Tx) Place(kind string, x, y int, how Placing) (ID, error) {
	r := tx.open()
	p, err := r.newPlacement(kind, how)
	cell := r.z.Map.Cell(x, y)
	switch {
	case err != nil:
		return 0, err
	case r.z.Handlers.Deciding():
		return 0, errRuleWaits
	case !r.z.Map.Grid.Bounds().Holds(cell, nil):
		return 0, Refusal(proto.Reason_BLOCKED)
	}
	p.Key, p.Area = content.CellKey(x, y), nav.Rect{X: cell.X, Y: cell.Y, Width: 1, Height: 1}
	tx.chargeForChange(p.Object)
	e, refused := r.features.Objects.Place(p)
	if e == nil {
		return 0, errorOf(refused)
	}
	return r.features.Timers.Alias(e.ID), nil
}

func (r *Registry) newPlacement(typed string, how Placing) (*content.Placement, error) {
	kind, err := kindIn(r.z.World.Objects, "object", typed)
	if err != nil {
		return nil, err
	}
	o := r.z.World.Objects[kind]
	p, size := &content.Placement{Object: o, Name: content.Key(how.Name), State: o.Start}, 0
	if how.State != "" {
		p.State, err = kindIn(o.States, "state", how.State)
	}
	for _, name := range slices.Sorted(maps.Keys(how.Properties)) {
		p.Properties = append(p.Properties, tiled.Property{Name: name, Value: how.Properties[name]})
		size += len(name) + len(how.Properties[name])
	}
	switch {
	case err != nil:
		return nil, err
	case size > maxProperties || len(p.Name) > MaxName:
		return nil, fmt.Errorf("an object's name has at most %d bytes, and its properties %d", MaxName, maxProperties)
	case o.Personal() && o.States[p.State].After > 0:
		return nil, fmt.Errorf("%s is personal, so it cannot start in %q, which ends by itself", kind, p.State)
	}
	return p, nil
}

// chargeForChange counts the work of telling each character of a change to an object.
func (tx *Tx) chargeForChange(kind *content.Object) {
	if z := tx.registry.z; kind.CanBlock() || kind.Personal() {
		tx.work += len(z.Characters) + len(z.Map.Grid.Barriers())/16
	}
}

func (tx *Tx) removeObject(e *entity.Entity) error {
	objects := tx.registry.features.Objects
	if objects.IsWall(e) {
		return fmt.Errorf("%s blocks in every state, so on a map it is a wall for good; "+
			"move blocks = true into its states", e.Object.Kind)
	}
	tx.chargeForChange(e.Object)
	objects.Remove(e)
	return nil
}

// Object finds an object by its id in Tiled, or else by its name.
func (tx *Tx) Object(name string) (id ID, found bool) {
	r := tx.open()
	id = r.features.Objects.Called(name)
	return r.features.Timers.Alias(id), id != 0
}

// Objects lists the objects of a kind, or with "" of any, within so many cells of a cell, the nearest first.
func (tx *Tx) Objects(x, y int, cells float64, kind string) (ids []ID, err error) {
	r := tx.open()
	if kind != "" {
		kind, err = kindIn(r.z.World.Objects, "object", kind)
	}
	cell := r.z.Map.Cell(x, y)
	if err != nil || !(cells >= 0) || !r.z.Map.Grid.Bounds().Holds(cell, nil) {
		return nil, err
	}
	suits := func(e *entity.Entity) bool {
		tx.work += nearCost
		return isObject(e) && (kind == "" || e.Object.Kind == kind)
	}
	for _, e := range r.z.Nearest(geom.Centre(cell), min(cells, MaxNear), suits) {
		ids = append(ids, r.features.Timers.Alias(e.ID))
	}
	return ids, nil
}

var errWhoseState = errors.New("the object is personal, so name the character whose state is meant")

// objectAndCharacter returns an object, and a character unless its id is 0.
func (r *Registry) objectAndCharacter(object, character ID) (target, who *entity.Entity, err error) {
	target, who = r.find(object, isObject), r.find(character, isCharacter)
	switch {
	case target == nil || character != 0 && who == nil:
		err = ErrGone
	case who == nil && target.Object.Personal():
		err = errWhoseState
	}
	return target, who, err
}

// State returns an object's. A personal object has one for each character. For any other the character may be 0.
func (tx *Tx) State(object, character ID) (string, error) {
	r := tx.open()
	target, who, err := r.objectAndCharacter(object, character)
	if err != nil {
		return "", err
	}
	return r.features.Objects.StateOf(target, who), nil
}

// SetState puts an object in a state, and starts that state's time. Whoever stands where it then blocks is moved
// aside. The character is as for [Tx.State]. A shared object that is reserved is then so for that character.
func (tx *Tx) SetState(object ID, state string, character ID) error {
	r := tx.open()
	target, who, err := r.objectAndCharacter(object, character)
	if err == nil {
		state, err = kindIn(target.Object.States, "state", state)
	}
	switch {
	case err != nil:
		return err
	case r.z.Handlers.Deciding() && target.Object.CanBlock():
		return errRuleWaits
	case who != nil:
		tx.work += len(who.Player.Objects)
	}
	tx.chargeForChange(target.Object)
	return errorOf(r.features.Objects.SetState(target, who, state))
}

// Properties returns those that an object or an NPC was placed with.
func (tx *Tx) Properties(id ID) ([]event.Property, error) {
	r := tx.open()
	switch e := r.read(id); {
	case e != nil && e.Object != nil:
		return event.PropertiesOf(r.features.Objects.PlacementOf(e).Properties), nil
	case e != nil && e.NPC != nil:
		return event.PropertiesOf(r.features.NPCs.PostOf(e).Properties), nil
	}
	return nil, ErrGone
}
