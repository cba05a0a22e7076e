package content

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// maxMobs is the most mobs that one map may keep alive.
const maxMobs = 100_000

func (l *loader) addSpawn(d *draft, o tiled.Object) {
	d.counts.Spawns++
	if err := l.readSpawn(d, o); err != nil {
		l.switchOff(source{d.file, o.Line}, describe("spawn area", o), err)
	}
}

func (l *loader) readSpawn(d *draft, o tiled.Object) error {
	rules := l.manifest.Tiled.Spawn
	count := 1
	if text, _ := o.Properties.Get(rules.Count); text != "" {
		n, err := strconv.ParseFloat(text, 64)
		if count = int(n); err != nil || n != float64(count) || count < 0 || count > maxMobs {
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
		return l.lacks(o, rules.Mob, " to say which mob it spawns")
	case len(cells) == 0:
		return errors.New("it has no free cell")
	case d.counts.Mobs > maxMobs:
		return fmt.Errorf("a map holds at most %d mobs", maxMobs)
	}
	d.result.Spawns = append(d.result.Spawns, Spawn{Kind: l.mob(kind, o.Name, source{d.file, o.Line}), Count: count, Cells: cells})
	return nil
}

// spawnCells returns the free cells of a shape. A shape at the map's corner with
// no width or no height stands for the whole map.
func (d *draft) spawnCells(shape tiled.Shape) []nav.Cell {
	if least, most := shape.Bounds(); d.OriginX|d.OriginY == 0 && least == (tiled.Point{}) && (most.X == 0 || most.Y == 0) {
		return d.freeCells(d.bounds(), nil)
	}
	return d.freeCells(d.patchOf(shape))
}
