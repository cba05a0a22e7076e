package loader

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// maxPatrol is the most points in an NPC's patrol.
const maxPatrol = 256

// readWalks gives a post its wander or its patrol. One that the map gives takes the place of both of the kind's.
func (r *objectReader) readWalks(d *draft, post *content.Post) (err error) {
	wander, patrol := post.NPC.Wander, post.NPC.Patrol
	if text, _ := post.Properties.Get("wander"); post.Properties.Has("wander") {
		cells, err := strconv.ParseFloat(text, 64)
		wander, patrol = int(cells), ""
		if err != nil || cells != float64(wander) || wander < 0 || wander > content.MaxWander {
			return fmt.Errorf("its wander is %q, which is not a whole number from 0 to %d", text, content.MaxWander)
		}
	}
	if text, _ := post.Properties.Get("patrol"); text != "" && text != "0" { // 0 is a reference to no object
		wander, patrol = 0, text
	}
	switch {
	case wander == 0 && patrol == "":
	case !d.free(post.Cell):
		err = errors.New("it is in a wall")
	case patrol == "":
		post.Wander = wander
	default:
		post.Patrol, err = r.patrolAlong(d, patrol)
	}
	return err
}

// patrolAlong returns the corners of the shape that has a name or an id. An open line leads there and back.
func (r *objectReader) patrolAlong(d *draft, name string) (cells []nav.Cell, err error) {
	found := d.objectsCalled(name)
	switch {
	case len(found) == 0:
		return nil, fmt.Errorf("its patrol is %q, and this map has no object of that name or id; draw a line", name)
	case len(found) > 1:
		return nil, fmt.Errorf("its patrol is %q, and this map has %d objects of that name", name, len(found))
	case len(found[0].Shape.Points) > maxPatrol:
		return nil, fmt.Errorf("its patrol has %d points, and may have %d", len(found[0].Shape.Points), maxPatrol)
	}
	shape := found[0].Shape
	for _, point := range shape.Points {
		cell := d.middleOf(tiled.Shape{Points: []tiled.Point{point}})
		if !d.free(cell) {
			x, y := d.result.Coordinates(cell)
			return nil, fmt.Errorf("its patrol has a point at (%d, %d), which is a wall or off the map", x, y)
		}
		cells = append(cells, cell)
	}
	for i := len(cells) - 2; shape.Open && i > 0; i-- {
		cells = append(cells, cells[i])
	}
	return slices.Compact(cells), nil
}
