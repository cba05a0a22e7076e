package main

import (
	"image"
	"image/color"
	"math"
)

var oneTile = image.Rect(0, 0, cell, cell)

// texture gives the colour of each pixel of a tile. Its variants can lie side by side.
type texture func(x, y, variant int) color.NRGBA

func (t texture) tile(variant int) picture {
	return paint(oneTile, func(x, y int) color.NRGBA { return t(x, y, variant) })
}

// speckled is a colour with short strokes of two others.
func speckled(ground, dark, light color.NRGBA, width, height int) texture {
	return func(x, y, variant int) color.NRGBA {
		switch n := noise(x/width, y/height, variant); {
		case n < 0.035:
			return dark
		case n > 0.975:
			return light
		}
		return ground
	}
}

func grass(x, y, variant int) color.NRGBA {
	return speckled(ink('j'), mix(ink('j'), ink('i'), 0.4), mix(ink('j'), ink('l'), 0.5), 1, 2)(x, y, variant)
}

func lushGrass(x, y, variant int) color.NRGBA {
	return mix(grass(x, y, variant+9), ink('i'), 0.42)
}

func dirt(x, y, variant int) color.NRGBA {
	return speckled(ink('e'), mix(ink('e'), ink('d'), 0.5), mix(ink('e'), ink('f'), 0.5), 2, 1)(x, y, variant)
}

func caveFloor(x, y, variant int) color.NRGBA {
	return mix(dirt(x, y, variant), mix(ink('a'), ink('2'), 0.35), 0.74)
}

// stones is a pattern of rounded stones that repeats with the tile. It returns which stone a pixel is in, and how it
// is lit: 0 in a joint, 1 at a lower edge, 2 within and 3 at an upper edge.
func stones(x, y int, middles []image.Point) (stone, light int) {
	nearest := func(x, y int) (which int) {
		least := math.MaxInt
		for i, m := range middles {
			dx, dy := (x-m.X+cell*3/2)%cell-cell/2, (y-m.Y+cell*3/2)%cell-cell/2
			if d := 2*dx*dx + 3*dy*dy; d < least {
				least, which = d, i
			}
		}
		return which
	}
	switch stone = nearest(x, y); {
	case nearest(x+1, y) != stone || nearest(x, y+1) != stone:
		return stone, 0
	case nearest(x, y-1) != stone:
		return stone, 3
	case nearest(x, y+2) != stone:
		return stone, 1
	}
	return stone, 2
}

func cobbles(x, y, variant int) color.NRGBA {
	middles := []image.Point{{2, 2}, {8, 2}, {13, 3}, {5, 8}, {11, 8}, {0, 8}, {2, 13}, {8, 13}, {13, 13}}
	stone, light := stones(x, y, middles)
	c := mix(ink('5'), ink('d'), 0.22)
	if stone == 3 || stone == 4 { // these two touch no edge, so they may differ from tile to tile
		c = mix(c, shade("4d3f", int(4*noise(stone, variant))), 0.25)
	}
	return [...]color.NRGBA{mix(c, ink('b'), 0.3), mix(c, ink('3'), 0.1), c, mix(c, ink('w'), 0.3)}[light]
}

func rock(ramp string) texture {
	return func(x, y, _ int) color.NRGBA {
		_, light := stones(x, y, []image.Point{{3, 3}, {11, 5}, {5, 11}, {13, 13}})
		return shade(ramp, light)
	}
}

// bricks lays courses in a ramp of four: joint, dark, plain and light. Contrast is from 0 to 1.
func bricks(width, height int, ramp string, contrast float64) texture {
	return func(x, y, variant int) color.NRGBA {
		along := (x + y/height%2*width/2) % cell
		step := 2
		switch {
		case y%height == height-1 || along%width == width-1:
			step = 0
		case y%height == 0:
			step = 3
		case noise(along/width, y/height, variant) < 0.25 || noise(x, y, variant) < 0.04:
			step = 1
		}
		return mix(shade(ramp, 2), shade(ramp, step), contrast)
	}
}

func flagstones(x, y, variant int) color.NRGBA {
	return mix(bricks(16, 8, "1234", 0.45)(x, y, variant), ink('a'), 0.3)
}

// wallFace is the front of a wall, which is darker towards its foot.
func wallFace(x, y, variant int) color.NRGBA {
	return mix(bricks(8, 4, "k123", 0.9)(x, y, variant), ink('0'), float64(y/4)*0.14)
}

func cliffFace(x, y, variant int) color.NRGBA {
	if lip := 1 + int(2.5*ragged(x, 0)); y <= lip {
		return shade("acd", lip-y)
	}
	_, light := stones(x, y/2+variant%2*4, []image.Point{{2, 2}, {7, 5}, {12, 1}, {3, 10}, {12, 9}, {8, 13}})
	return mix(shade("kabc", light), ink('k'), float64(y/4)*0.12)
}

func water(x, y, step int) color.NRGBA {
	for i, at := range []image.Point{{2, 2}, {10, 6}, {4, 12}} {
		phase := (step + i) % 4
		length := [...]int{2, 4, 3, 0}[phase]
		if from := at.X + phase/2; x >= from && x < from+length && y == at.Y {
			return mix(ink('t'), ink('u'), 0.3*float64(length-1))
		}
	}
	return ink('t')
}

// neighbours has a bit for each cell around a tile that is of the same terrain, clockwise from north.
type neighbours uint8

func (n neighbours) has(direction int) bool { return n>>(direction%8)&1 != 0 }

// edgeShapes returns the 47 ways in which a terrain can go on around a tile. A corner counts only between two sides.
func edgeShapes() (shapes []neighbours) {
	for i := range 256 {
		n, possible := neighbours(i), true
		for corner := 1; corner < 8; corner += 2 {
			possible = possible && (!n.has(corner) || n.has(corner-1) && n.has(corner+1))
		}
		if possible {
			shapes = append(shapes, n)
		}
	}
	return shapes
}

// depth returns how far a pixel is inside the terrain, whose outer corners are rounded to a radius.
func (n neighbours) depth(x, y int, radius float64) float64 {
	toSide := [4]float64{float64(y) + 0.5, cell - 0.5 - float64(x), cell - 0.5 - float64(y), float64(x) + 0.5}
	depth := float64(cell)
	for side, a := range toSide {
		b, here, next := toSide[(side+1)%4], n.has(2*side), n.has(2*side+2)
		switch {
		case !here && !next && a < radius && b < radius:
			depth = min(depth, radius-math.Hypot(radius-a, radius-b))
		case !here:
			depth = min(depth, a)
		case next && !n.has(2*side+1):
			depth = min(depth, math.Hypot(max(a, 0), max(b, 0)))
		}
	}
	return depth
}

// terrain gives the colour of each pixel of a tile that has some neighbours, at a step of its animation.
type terrain func(n neighbours, x, y, step int) color.NRGBA

// ragged is how far an edge strays at a pixel, from 0 up to 1.
func ragged(x, y int) float64 { return noise((x+cell)%cell/2, (y+cell)%cell/2, 7) }

func pathEdge(n neighbours, x, y, _ int) color.NRGBA {
	inside := func(x, y int) bool { return n.depth(x, y, 12) > 0.6+2.6*ragged(x, y) }
	switch {
	case inside(x, y) && !inside(x, y-1):
		return ink('d')
	case inside(x, y) && n.depth(x, y, 12) < 4:
		return mix(ink('e'), ink('d'), 0.4)
	case inside(x, y):
		return dirt(x, y, int(n))
	case inside(x, y+1):
		return ink('i')
	}
	return empty
}

// fieldEdge is a path that has been dug over.
func fieldEdge(n neighbours, x, y, _ int) color.NRGBA {
	c := pathEdge(n, x, y, 0)
	if c.R < c.G || c == empty {
		return c
	}
	if (y+x/3%2)%4 == 3 && noise(x/2, y, int(n)) < 0.45 {
		return mix(c, ink('c'), 0.8)
	}
	return mix(c, ink('c'), 0.5)
}

func lushEdge(n neighbours, x, y, _ int) color.NRGBA {
	if n.depth(x, y, 16) > 2+6*noise(x, y/2, 3) {
		return lushGrass(x, y, int(n))
	}
	return grass(x, y, int(n))
}

func pavingEdge(n neighbours, x, y, _ int) color.NRGBA {
	switch depth := n.depth(x, y, 8); {
	case depth < 0:
		return empty
	case depth < 1, depth < 4 && (x%8 == 7 || y%8 == 3) && n.depth(x+1, y+1, 8) < 5, depth >= 3 && depth < 4:
		return mix(ink('4'), ink('b'), 0.35)
	case depth < 3:
		return ink('5')
	}
	return cobbles(x, y, int(n))
}

// shore has a bank of earth, which shows on the far side, and foam that comes and goes.
func shore(n neighbours, x, y, step int) color.NRGBA {
	depth := func(y int) float64 { return n.depth(x, y, 15) - 1.4 - 1.1*ragged(x, y) }
	wet := min(depth(y), depth(y-3))
	switch {
	case depth(y) < -1:
		return empty
	case depth(y) < 0:
		return ink('h')
	case depth(y-2) < 0:
		return ink('c')
	case wet < 0:
		return ink('b')
	case wet < [...]float64{0.7, 1.2, 1.7, 1.2}[step]:
		return ink('v')
	case wet < 3:
		return ink('u')
	case wet < 5:
		return mix(ink('t'), ink('u'), 0.4)
	}
	return ink('t')
}

// rimmed is the top of a wall or of rock: a rim of one texture, about a filling of another.
func rimmed(rim, filling texture, radius, roughness float64) terrain {
	return func(n neighbours, x, y, _ int) color.NRGBA {
		switch depth := n.depth(x, y, radius); {
		case depth < 0:
			return empty
		case depth < 1:
			return ink('k')
		case depth < 5+roughness*ragged(x, y):
			return rim(x, y, 0)
		case depth < 7+roughness*ragged(x, y):
			return mix(rim(x, y, 0), filling(x, y, 0), 0.7)
		}
		return filling(x, y, 0)
	}
}

func darkness(int, int, int) color.NRGBA { return ink('0') }
