package loader

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// These are the most objects on one map, and the most cells in the rectangle around one.
const maxPlacements, maxPlacementCells = 20_000, 256

// isPlacement is false in a world that defines no objects, which may be using the maps of another game.
func (s *state) isPlacement(o tiled.Object) bool {
	return len(s.world.Objects) > 0 && hasClass(o, s.manifest.Tiled.Object.Class)
}

func (s *state) objectKindOf(o tiled.Object) string {
	kind, _ := o.Properties.Get(s.manifest.Tiled.Object.Kind)
	return cmp.Or(kind, o.Name)
}

// blockUnderSolidObjects makes walls of the objects that block in every state. So they cost a shard nothing, and
// routes and checks know of them.
func (r mapReader) blockUnderSolidObjects(d *draft) {
	for _, o := range d.Objects {
		if !r.isPlacement(o) {
			continue
		}
		area, gaps := d.patchOf(o.Shape)
		kind := r.world.Objects[content.Key(r.objectKindOf(o))]
		if kind == nil || !kind.Solid || area.Width*area.Height > maxPlacementCells {
			continue
		}
		for c := range area.Cells {
			if area.Holds(c, gaps) && d.free(c) {
				d.blocked[int(c.Y)*d.Width+int(c.X)] = true
				d.counts.Blocked++
			}
		}
	}
}

func (r *objectReader) addPlacement(d *draft, o tiled.Object) error {
	kind := r.objectKindOf(o)
	p := content.Placement{
		Object: r.world.Objects[content.Key(kind)], Key: o.ID, Name: content.Key(o.Name), Properties: o.Properties,
		Line: o.Line,
	}
	p.Area, p.Gaps = d.patchOf(o.Shape)
	if p.Key == "" || len(p.Key) > maxObjectWord || d.placed[p.Key] {
		p.Key = content.CellKey(d.result.Coordinates(p.Middle()))
	}
	switch cells := p.Area.Width * p.Area.Height; {
	case kind == "":
		return r.manifest.missingProperty(o, r.manifest.Tiled.Object.Kind, " and no name to say what it is")
	case p.Object == nil && r.report.unread["object"]:
		return errReported
	case p.Object == nil:
		return fmt.Errorf("no file defines the object %q%s", kind, r.names.suggest(kind, r.names.kinds["object"]))
	case cells == 0:
		return errors.New("it is off the map")
	case cells > maxPlacementCells:
		return fmt.Errorf("it spans %d cells, and may span %d", cells, maxPlacementCells)
	case d.placed[p.Key]:
		return errors.New("it shares its cell with another, and has no id of its own; save the map in Tiled")
	case len(d.placed) == maxPlacements:
		return fmt.Errorf("a map holds at most %d objects", maxPlacements)
	case d.barriers+p.MostBarriers(true) > nav.MaxBarriers:
		return fmt.Errorf("on one map, objects that block in some states may cover %d cells", nav.MaxBarriers)
	}
	typed, _ := o.Properties.Get("state")
	var known bool
	p.State, known = p.Object.CurrentState(cmp.Or(content.Key(typed), p.Object.Start))
	if !known && typed != "" {
		return errors.New(r.names.noSuchState(p.Object, typed))
	}
	if typed != "" && p.Object.Personal() && p.Object.States[p.State].After > 0 {
		return fmt.Errorf(`its scope is "character", so it cannot start in %q, which ends by itself`, typed)
	}
	d.placed[p.Key], d.barriers = true, d.barriers+p.MostBarriers(true)
	d.result.Placements = append(d.result.Placements, p)
	return nil
}

// addObjectTargets gives each item that has no place yet the first object that yields it.
func (l loader) addObjectTargets(items map[string]content.Target) {
	done := map[*content.Object]bool{}
	for _, m := range l.world.Maps {
		for _, p := range m.Placements {
			if done[p.Object] {
				continue
			}
			beside := nav.Nearest(p.Middle(), suggestionRange, m.Grid.Free)
			if beside == nil {
				continue
			}
			done[p.Object] = true
			target := content.Target{Name: p.Object.Name, Place: &nav.Place{Map: m.Index, Cell: beside[0]}}
			for _, use := range p.Object.Uses {
				for _, drop := range use.Gives {
					if drop.Chance > 0 && items[drop.Item].Place == nil {
						items[drop.Item] = target
					}
				}
			}
		}
	}
}
