package content

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"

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
			for _, key := range []string{"id " + o.ID, "name " + Key(o.Name)} {
				d.objectIndex[key] = append(d.objectIndex[key], o)
			}
		}
	}
	if byID := d.objectIndex["id "+Key(name)]; byID != nil {
		return byID
	}
	return d.objectIndex["name "+Key(name)]
}

// doorTarget returns the object that a door leads to, and its map.
func (l *loader) doorTarget(from *draft, o tiled.Object) (to *draft, target *tiled.Object, err error) {
	rules := l.manifest.Tiled.Door
	name, _ := o.Properties.Get(rules.Target)
	if found := references(o); rules.Target == "" && len(found) > 1 {
		return nil, nil, fmt.Errorf("both %q and %q refer to an object; name the right one as tiled.door.target",
			found[0].Name, found[1].Name)
	} else if rules.Target == "" {
		name = found[0].Value
	}
	to = from
	if mapName, _ := o.Properties.Get(rules.Map); mapName != "" {
		m := l.findMapFrom(path.Dir(from.file), mapName)
		if m == nil {
			return nil, nil, fmt.Errorf("it leads to %w", l.noSuchMap(mapName))
		}
		to = l.drafts[m.Index]
	}
	switch found := to.objectsCalled(name); {
	case len(found) == 0:
		return nil, nil, fmt.Errorf("it leads to the object %q, which the map %q does not have", name, to.result.Name)
	case len(found) > 1:
		return nil, nil, fmt.Errorf("it leads to the object %q, and the map %q has %d such",
			name, to.result.Name, len(found))
	case to == from && found[0].ID == o.ID && found[0].Name == o.Name:
		return nil, nil, errors.New("it leads to itself")
	default:
		return to, found[0], nil
	}
}

// doorDestination returns the free cell of a door's target that is nearest to its middle.
func (l *loader) doorDestination(from *draft, o tiled.Object) (nav.Place, error) {
	to, target, err := l.doorTarget(from, o)
	if err != nil {
		return nav.Place{}, err
	}
	cells, middle := to.freeCells(to.patchOf(target.Shape)), to.middleOf(target.Shape)
	if len(cells) == 0 {
		return nav.Place{}, fmt.Errorf("it leads to %s of %q, which has no free cell",
			describe("the target", *target), to.result.Name)
	}
	away := func(c nav.Cell) int {
		x, y := int(c.X-middle.X), int(c.Y-middle.Y)
		return x*x + y*y
	}
	nearest := slices.MinFunc(cells, func(a, b nav.Cell) int { return cmp.Compare(away(a), away(b)) })
	return nav.Place{Map: to.result.Index, Cell: nearest}, nil
}

// findDoorTargets notes each object that a door leads to. Such an object need not lead anywhere itself.
func (l *loader) findDoorTargets() {
	l.doorTargets = map[*tiled.Object]bool{}
	for _, d := range l.drafts {
		for _, o := range d.Objects {
			if !l.manifest.Tiled.Door.leads(o) {
				continue
			}
			if _, target, err := l.doorTarget(d, o); err == nil {
				l.doorTargets[target] = true
			}
		}
	}
}

// isDeadEnd reports whether an object has the class of doors, but leads nowhere and is led to by none.
// Where that is the warps' class too, the rules for warps judge it.
func (l *loader) isDeadEnd(o *tiled.Object) bool {
	rules := l.manifest.Tiled
	return hasClass(*o, rules.Door.Class) && !l.doorTargets[o] && !hasClass(*o, rules.Warp.Class)
}

func (l *loader) lacksTarget(o tiled.Object) error {
	target := l.manifest.Tiled.Door.Target
	if _, present := o.Properties.Get(target); target != "" && !present {
		return l.lacks(o, target, "")
	}
	return errors.New("it refers to no object; if a property holds an object's id or name, set tiled.door.target")
}

// doorWords tells doors from other things that refer to each other, such as the points of a patrol.
var doorWords = regexp.MustCompile(`(?i)door|portal|warp|teleport|stair|ladder|exit|entrance|\bdest`)

// checkUnusedDoors warns, once, of an object that looks like a door in a world that has no rule for doors.
func (l *loader) checkUnusedDoors() {
	if rules := l.manifest.Tiled.Door; rules.Class != "" || rules.Target != "" {
		return
	}
	for _, d := range l.drafts {
		for _, o := range d.Objects {
			if _, err := l.destinationText(o); err == nil {
				continue
			}
			class := cmp.Or(o.Class, o.TileClass)
			for _, p := range references(o) {
				found := d.objectsCalled(p.Value)
				if len(found) != 1 || !doorWords.MatchString(class+" "+o.Name+" "+p.Name) {
					continue
				}
				// A switch that opens a door refers to another kind of thing.
				if cmp.Or(found[0].Class, found[0].TileClass) == class || hasClass(o, l.manifest.Tiled.Warp.Class) {
					l.report.add(Warning, source{d.file, o.Line}, "%s refers to object %s, but leads nowhere; to make "+
						"it a door, add [tiled.door] with class = %q and target = %q to %s",
						describe(cmp.Or(class, "a shape"), o), p.Value, class, p.Name, manifestFile)
					return
				}
			}
		}
	}
}
