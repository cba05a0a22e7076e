package content

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/tiled"
)

// findWalls blocks every cell that one of the rules blocks.
func (d *draft) findWalls(rules collisionRules) {
	d.blocked = make([]bool, d.Width*d.Height)
	for _, layer := range d.Layers {
		if err := d.blockTiles(layer, rules); err != nil {
			d.Faults = append(d.Faults, err)
		}
	}
	for _, o := range d.Objects {
		if !hasClass(o, rules.Objects) {
			continue
		}
		for c := range d.areaOf(o.Shape).Cells {
			if d.covers(o.Shape, c) {
				d.blocked[int(c.Y)*d.Width+int(c.X)] = true
			}
		}
	}
	for _, blocked := range d.blocked {
		if blocked {
			d.counts.Blocked++
		}
	}
}

func (d *draft) blockTiles(layer tiled.Layer, rules collisionRules) error {
	collision := slices.ContainsFunc(rules.Layers, func(pattern string) bool {
		return matches(pattern, layer.Name) || strings.Contains(pattern, "/") && matches(pattern, layer.Path)
	})
	if !collision && rules.TileProperty == "" {
		return nil
	}
	tiles, err := layer.Tiles()
	if err != nil {
		return err
	}
	verdicts := map[uint32]bool{0: false}
	for i, gid := range tiles {
		blocks, known := verdicts[gid]
		if !known {
			if blocks, err = d.tileBlocks(gid, collision, rules); err != nil {
				return err
			}
			verdicts[gid] = blocks
		}
		d.blocked[i] = d.blocked[i] || blocks
	}
	return nil
}

func (d *draft) tileBlocks(gid uint32, onCollisionLayer bool, rules collisionRules) (bool, error) {
	tile, ok := d.Tile(gid)
	if !ok {
		return onCollisionLayer, nil
	}
	solid := onCollisionLayer && !slices.Contains(rules.FreeTiles, tile.ID)
	if rules.TileProperty == "" && !rules.TileShapes {
		return solid, nil
	}
	details, err := tile.Details()
	if rules.TileShapes && details.Cover <= 0.5 {
		solid = false
	}
	return solid || details.Properties.Has(rules.TileProperty), err
}
