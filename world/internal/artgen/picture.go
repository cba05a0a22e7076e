package main

import (
	"image"
	"image/color"
	"maps"
	"math"
)

// cell is the side of a map's cell, in pixels of the art.
const cell = 16

// picture holds the pixels that are not empty, around an origin. It has no edges, so parts are joined by origin alone.
// Only add and dot change their receiver.
type picture map[image.Point]color.NRGBA

var pt = image.Pt

// paint returns the picture that a function of each pixel gives, within a rectangle. The zero colour is empty.
func paint(area image.Rectangle, at func(x, y int) color.NRGBA) picture {
	p := picture{}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			p.dot(x, y, at(x, y))
		}
	}
	return p
}

// stack returns the pictures as one, with the first at the bottom.
func stack(layers ...picture) picture {
	size := 0
	for _, layer := range layers {
		size += len(layer)
	}
	p := make(picture, size)
	p.add(layers...)
	return p
}

// add draws pictures over this one.
func (p picture) add(layers ...picture) {
	for _, layer := range layers {
		for at, c := range layer {
			p.dot(at.X, at.Y, c)
		}
	}
}

func (p picture) dot(x, y int, c color.NRGBA) {
	if c.A == 0 {
		return
	}
	if c.A < 255 {
		if under, ok := p[pt(x, y)]; ok {
			c = mix(under, c, float64(c.A)/255)
		}
	}
	p[pt(x, y)] = c
}

func box(x, y, width, height int, c color.NRGBA) picture {
	return paint(image.Rect(x, y, x+width, y+height), func(int, int) color.NRGBA { return c })
}

func oval(cx, cy, rx, ry float64, c color.NRGBA) picture {
	return paint(image.Rect(int(cx-rx)-1, int(cy-ry)-1, int(cx+rx)+2, int(cy+ry)+2), func(x, y int) color.NRGBA {
		if math.Hypot((float64(x)+0.5-cx)/rx, (float64(y)+0.5-cy)/ry) > 1 {
			return empty
		}
		return c
	})
}

// line draws with a square brush, whose top left corner goes from one point to the other.
func line(from, to image.Point, brush int, c color.NRGBA) picture {
	p, way := picture{}, to.Sub(from)
	steps := max(way.X, -way.X, way.Y, -way.Y, 1)
	for i := range steps + 1 {
		part := float64(i) / float64(steps)
		p.add(box(from.X+round(float64(way.X)*part), from.Y+round(float64(way.Y)*part), brush, brush, c))
	}
	return p
}

func (p picture) mapped(to func(image.Point) image.Point) picture {
	q := make(picture, len(p))
	for at, c := range p {
		q[to(at)] = c
	}
	return q
}

func (p picture) moved(x, y int) picture { return p.mapped(pt(x, y).Add) }

func (p picture) mirrored() picture {
	return p.mapped(func(at image.Point) image.Point { return pt(-1-at.X, at.Y) })
}

// turned returns the picture turned clockwise about the pixel at its origin.
func (p picture) turned(quarters int) picture {
	return p.mapped(func(at image.Point) image.Point {
		for range quarters {
			at = pt(-at.Y, at.X)
		}
		return at
	})
}

func (p picture) centred() picture {
	b := p.bounds()
	return p.moved(-b.Min.X-b.Dx()/2, -b.Min.Y-b.Dy()/2)
}

func (p picture) bounds() (b image.Rectangle) {
	for at := range p {
		b = b.Union(image.Rectangle{at, at.Add(pt(1, 1))})
	}
	return b
}

// without returns the pixels that another picture does not cover.
func (p picture) without(cover picture) picture {
	q := maps.Clone(p)
	maps.DeleteFunc(q, func(at image.Point, _ color.NRGBA) bool { return cover[at].A != 0 })
	return q
}

// tinted returns the picture with each colour moved a part of the way to another.
func (p picture) tinted(to color.NRGBA, part float64) picture {
	q := make(picture, len(p))
	for at, c := range p {
		q[at] = mix(c, to, part)
	}
	return q
}

// outlined returns the picture with a line around it, in a dark shade of whatever the line touches.
func (p picture) outlined() picture {
	q := stack(p)
	for _, side := range []image.Point{{0, -1}, {-1, 0}, {1, 0}, {0, 1}} {
		for at, c := range p {
			if beside := at.Add(side); c.A == 255 && p[beside].A != 255 {
				q[beside] = mix(c, ink('k'), 0.82)
			}
		}
	}
	return q
}

// copyTo puts a part of the picture into an image, with each pixel as a square of scale × scale.
func (p picture) copyTo(img *image.NRGBA, corner image.Point, part image.Rectangle, scale int) {
	for at, c := range p {
		if at.In(part) {
			to := corner.Add(at.Sub(part.Min).Mul(scale))
			for i := range scale * scale {
				img.SetNRGBA(to.X+i%scale, to.Y+i/scale, c)
			}
		}
	}
}

func round(x float64) int { return int(math.Round(x)) }

// noise returns a number from 0 up to 1 that looks random, and is always the same for the same arguments.
func noise(of ...int) float64 {
	h := uint32(0x9e3779b9)
	for _, n := range of {
		h = (h ^ uint32(n)) * 0x85ebca6b
		h = (h ^ h>>13) * 0xc2b2ae35
		h ^= h >> 16
	}
	return float64(h) / (1 << 32)
}
