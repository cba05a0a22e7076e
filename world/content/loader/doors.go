package loader

import (
	"errors"
	"fmt"
	"path"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// doorRules says which objects are doors: warps that lead to another object, and not to coordinates.
type doorRules struct {
	Class  string `toml:"class"`
	Target string `toml:"target"`
	Map    string `toml:"map"`
}

// references returns the properties of an object that refer to another.
func references(o tiled.Object) (found tiled.Properties) {
	for _, p := range o.Properties {
		if p.Reference && p.Value != "" && p.Value != "0" {
			found = append(found, p)
		}
	}
	return found
}

// leads reports whether an object is a door that names a target. Tiled saves a reference to nothing as 0.
func (r doorRules) leads(o tiled.Object) bool {
	if r.Target == "" {
		return hasClass(o, r.Class) && len(references(o)) > 0
	}
	target, _ := o.Properties.Get(r.Target)
	return (r.Class == "" || hasClass(o, r.Class)) && target != "" && target != "0"
}

// objectsCalled returns the map's object with an id, or else those with that name.
func (d *draft) objectsCalled(name string) []*tiled.Object {
	if d.objectIndex == nil {
		d.objectIndex = map[string][]*tiled.Object{}
		for i := range d.Objects {
			o := &d.Objects[i]
			for _, key := range []string{"id " + o.ID, "name " + content.Key(o.Name)} {
				d.objectIndex[key] = append(d.objectIndex[key], o)
			}
		}
	}
	if byID := d.objectIndex["id "+content.Key(name)]; byID != nil {
		return byID
	}
	return d.objectIndex["name "+content.Key(name)]
}

// doorTarget returns the object that a door leads to, and its map.
func (r *warpReader) doorTarget(from *draft, o tiled.Object) (to *draft, target *tiled.Object, err error) {
	rules := r.manifest.Tiled.Door
	name, _ := o.Properties.Get(rules.Target)
	if found := references(o); rules.Target == "" && len(found) > 1 {
		return nil, nil, fmt.Errorf("both %q and %q refer to an object; name the right one as tiled.door.target",
			found[0].Name, found[1].Name)
	} else if rules.Target == "" {
		name = found[0].Value
	}
	to = from
	if mapName, _ := o.Properties.Get(rules.Map); mapName != "" {
		m := r.maps.findMapFrom(path.Dir(from.file), mapName)
		if m == nil {
			return nil, nil, fmt.Errorf("it leads to %w", r.maps.noSuchMap(mapName))
		}
		to = r.maps.drafts[m.Index]
	}
	switch found := to.objectsCalled(name); {
	case len(found) == 0:
		return nil, nil, fmt.Errorf("it leads to the object %q, which the map %q does not have", name, to.result.Name)
	case len(found) > 1:
		return nil, nil, fmt.Errorf("it leads to the object %q, and the map %q has %d objects of that name",
			name, to.result.Name, len(found))
	case to == from && found[0].ID == o.ID && found[0].Name == o.Name:
		return nil, nil, errors.New("it leads to itself")
	default:
		return to, found[0], nil
	}
}

// doorDestination returns the free cell of a door's target that is nearest to its middle.
func (r *warpReader) doorDestination(from *draft, o tiled.Object) (nav.Place, error) {
	to, target, err := r.doorTarget(from, o)
	if err != nil {
		return nav.Place{}, err
	}
	cells, middle := to.freeCells(to.patchOf(target.Shape)), to.middleOf(target.Shape)
	if cells.Len() == 0 {
		return nav.Place{}, fmt.Errorf("it leads to %s of %q, which has no free cell",
			describe("the target", *target), to.result.Name)
	}
	return nav.Place{Map: to.result.Index, Cell: nearestCell(cells.All, middle)}, nil
}

// findDoorTargets notes each object that a door leads to. Such an object need not lead anywhere itself.
func (r *warpReader) findDoorTargets() {
	r.doorTargets = map[*tiled.Object]bool{}
	for _, d := range r.maps.drafts {
		for _, o := range d.Objects {
			if !r.manifest.Tiled.Door.leads(o) {
				continue
			}
			if _, target, err := r.doorTarget(d, o); err == nil {
				r.doorTargets[target] = true
			}
		}
	}
}

// isDeadEnd reports whether an object has the class of doors, but leads nowhere and is led to by none.
// Where that is the warps' class too, the rules for warps judge it.
func (r *warpReader) isDeadEnd(o *tiled.Object) bool {
	rules := r.manifest.Tiled
	return hasClass(*o, rules.Door.Class) && !r.doorTargets[o] && !hasClass(*o, rules.Warp.Class)
}

func (r *warpReader) lacksTarget(o tiled.Object) error {
	target := r.manifest.Tiled.Door.Target
	if _, present := o.Properties.Get(target); target != "" && !present {
		return r.manifest.missingProperty(o, target, "")
	}
	return errors.New("it refers to no object; if a property holds an object's id or name, set tiled.door.target")
}
