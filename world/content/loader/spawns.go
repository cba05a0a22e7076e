package loader

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/tiled"
)

// maxMobs is the most mobs that one map may keep alive.
const maxMobs = 100_000

func (r *objectReader) addSpawn(d *draft, o tiled.Object) error {
	d.counts.Spawns++
	rules := r.manifest.Tiled.Spawn
	count := 1
	if text, _ := o.Properties.Get(rules.Count); text != "" {
		n, err := strconv.ParseFloat(text, 64)
		count = int(n)
		if err != nil || n != float64(count) || count < 0 || count > maxMobs {
			return fmt.Errorf("its %s is %q, which is not a whole number from 0 to %d", rules.Count, text, maxMobs)
		}
	}
	d.counts.Mobs += count

	kind := o.Name
	if rules.Mob != "" {
		kind, _ = o.Properties.Get(rules.Mob)
	}
	cells := d.spawnCells(o.Shape)
	switch {
	case kind == "" && rules.Mob == "":
		return errors.New("it has no name to say which mob it spawns")
	case kind == "":
		return r.manifest.missingProperty(o, rules.Mob, " to say which mob it spawns")
	case cells.Len() == 0:
		return errors.New("it has no free cell")
	case d.counts.Mobs > maxMobs:
		return fmt.Errorf("a map holds at most %d mobs", maxMobs)
	}
	mob := r.spawnedMob(kind, o.Name, source{d.file, o.Line})
	d.result.Spawns = append(d.result.Spawns, content.Spawn{Kind: mob, Count: count, Cells: cells})
	return nil
}

// spawnCells returns the free cells of a shape. A shape at the map's corner with
// no width or no height stands for the whole map.
func (d *draft) spawnCells(shape tiled.Shape) *nav.CellSet {
	least, most := shape.Bounds()
	if d.OriginX|d.OriginY == 0 && least == (tiled.Point{}) && (most.X == 0 || most.Y == 0) {
		return d.freeCells(d.bounds(), nil)
	}
	return d.freeCells(d.patchOf(shape))
}

// spawnedMob returns a kind of mob. One with no definition gets the default stats, and
// the name of the first spawn area that uses it.
func (r *objectReader) spawnedMob(kind, areaName string, at source) *content.Mob {
	key := content.Key(kind)
	if known := r.world.Mobs[key]; known != nil {
		return known
	}
	mob := new(content.Mob)
	mob.SetDefaults()
	mob.Kind, mob.Name = key, clipped(cmp.Or(areaName, kind), maxNameSize)
	nearest, near := "", false
	if r.names.mayCompare(len(r.definedMobs)) {
		nearest, near = suggest.Nearest(kind, r.definedMobs)
	}
	switch {
	case r.report.unread["mob"]:
	case near && strings.ContainsFunc(kind, unicode.IsLetter):
		r.report.add(Warning, at, "the mob kind %q has no definition, and gets the default stats; did you mean %q?",
			kind, nearest)
	default:
		r.undefined = append(r.undefined, kind)
	}
	r.world.Mobs[key] = mob
	r.names.add("mob", key)
	return mob
}

func (r *objectReader) warnOfUndefinedMobs() {
	const shown = 8
	switch kinds := r.undefined; {
	case len(kinds) == 1:
		r.report.add(Warning, r.manifest.at("mobs"),
			"the mob kind %q has no definition, and gets the default stats", kinds[0])
	case len(kinds) > 1:
		list := strings.Trim(fmt.Sprintf("%q", kinds[:min(len(kinds), shown)]), "[]")
		if len(kinds) > shown {
			list += fmt.Sprintf(" and %d more", len(kinds)-shown)
		}
		r.report.add(Warning, r.manifest.at("mobs"),
			"%d mob kinds have no definition, and get the default stats: %s", len(kinds), list)
	}
}
