package content

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tickhold/tickhold/world/internal/fold"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
	"github.com/tickhold/tickhold/world/tomlfile"
)

func (d *draft) dropObjectsWith(property string) {
	kept := d.Objects[:0]
	for _, o := range d.Objects {
		if !o.Properties.Has(property) {
			kept = append(kept, o)
		}
	}
	d.counts.Skipped, d.Objects = len(d.Objects)-len(kept), kept
}

func (l *loader) addObject(d *draft, index int) {
	o := d.Objects[index]
	switch rules := &l.manifest.Tiled; {
	case rules.Door.leads(o):
		to, err := l.doorDestination(d, o)
		l.addWarp(d, "door", o, to, err)
	case l.isWarp(&d.Objects[index]):
		to, err := l.destination(d, o)
		l.addWarp(d, "warp", o, to, err)
	case hasClass(o, rules.Spawn.Class):
		l.addSpawn(d, o)
	case hasClass(o, rules.Graveyard.Class):
		d.counts.Graveyards++
		x, y := d.result.Coordinates(d.middleOf(o.Shape))
		l.addGraveyard(location{d.result.Name, x, y}, source{d.file, o.Line}, describe("graveyard", o))
	case hasClass(o, rules.NPC.Class):
		l.switchOff(source{d.file, o.Line}, describe("NPC", o), l.addPost(d, o))
	case hasClass(o, rules.Region.Class):
		l.switchOff(source{d.file, o.Line}, describe("region", o), l.addRegion(d, o))
	case l.isDeadEnd(&d.Objects[index]):
		l.addWarp(d, "door", o, nav.Place{}, l.lacksTarget(o))
	default:
		if err := l.nearWarp(o); err != nil {
			l.addWarp(d, "warp", o, nav.Place{}, err)
		}
	}
}

func (l *loader) addRegion(d *draft, o tiled.Object) error {
	r := Region{Name: Key(o.Name), Properties: o.Properties}
	switch r.Area, r.Gaps = d.patchOf(o.Shape); {
	case r.Name == "":
		return errors.New("it has no name for a script to know it by")
	case r.Area.Width*r.Area.Height == 0:
		return errors.New("it is off the map")
	}
	d.result.Regions, l.kinds["region"] = append(d.result.Regions, r), append(l.kinds["region"], r.Name)
	return nil
}

// switchOff warns that a thing is left out, if there is a cause that has not been reported.
func (l *loader) switchOff(at source, what string, cause error) {
	if cause != nil && !errors.Is(cause, errReported) {
		l.report.add(Warning, at, "%s is switched off: %v", what, cause)
	}
}

func hasClass(o tiled.Object, class string) bool {
	return class != "" && fold.Equal(cmp.Or(o.Class, o.TileClass), class)
}

// lacks returns the error of an object that has no property of a name.
func (l *loader) lacks(o tiled.Object, property, purpose string) error {
	var names []string
	for _, p := range o.Properties {
		if warp := l.manifest.Tiled.Warp; !fold.Equal(p.Name, warp.Map) && !fold.Equal(p.Name, warp.X) && !fold.Equal(p.Name, warp.Y) {
			names = append(names, p.Name)
		}
	}
	if nearest, near := tomlfile.Nearest(property, names); near && !fold.Equal(nearest, property) {
		purpose += fmt.Sprintf("; is %q meant for that?", nearest)
	}
	return fmt.Errorf("it has no property %q%s", property, purpose)
}

// describe names an object so that its maker can find it in Tiled.
func describe(class string, o tiled.Object) string {
	if o.Name != "" {
		class += fmt.Sprintf(" %q", o.Name)
	}
	if o.ID != "" {
		class += " (object " + o.ID + ")"
	}
	return class
}
