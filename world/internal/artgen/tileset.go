package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"strings"
)

// The maps have cells of 32 pixels, so each pixel of a tile is written twice as large.
const tileScale, tileColumns = 2, 16

// tileset lays out tiles in rows, and describes them to Tiled. Maps refer to tiles by their places, so new ones must
// go at the end.
type tileset struct {
	name      string
	frame     image.Rectangle // of a tile, about the origin of its picture
	tiles     map[int]picture
	next      image.Point // the next free place, in tiles
	rowHeight int
	described bytes.Buffer
	terrains  bytes.Buffer
}

// reserve finds room for a block of tiles, and returns the id of its top left one.
func (t *tileset) reserve(size image.Point) int {
	if t.next.X+size.X > tileColumns {
		t.next, t.rowHeight = pt(0, t.next.Y+t.rowHeight), 0
	}
	id := t.next.Y*tileColumns + t.next.X
	t.next.X, t.rowHeight = t.next.X+size.X, max(t.rowHeight, size.Y)
	return id
}

// add adds one tile for each picture.
func (t *tileset) add(name string, pictures ...picture) {
	for _, p := range pictures {
		t.block(name, pt(1, 1), 0, p)
	}
}

// block cuts a picture into tiles. Several pictures are the frames of an animation, each shown for so many
// milliseconds. It returns the id of the first tile.
func (t *tileset) block(name string, size image.Point, each int, frames ...picture) int {
	corners := make([]int, len(frames))
	for i := range frames {
		corners[i] = t.reserve(size)
	}
	for i := range size.X * size.Y {
		x, y := i%size.X, i/size.X
		var animation strings.Builder
		for n, frame := range frames {
			id := corners[n] + y*tileColumns + x
			t.tiles[id] = frame.moved(-x*cell, -y*cell)
			fmt.Fprintf(&animation, `<frame tileid="%d" duration="%d"/>`, id, each)
		}
		id := corners[0] + y*tileColumns + x
		if len(frames) > 1 {
			fmt.Fprintf(&t.described, " <tile id=\"%d\" type=%q><animation>%s</animation></tile>\n", id, name,
				&animation)
		} else if name != "" {
			fmt.Fprintf(&t.described, " <tile id=\"%d\" type=%q/>\n", id, name)
		}
	}
	return corners[0]
}

// terrain adds every edge of a terrain, as a set for Tiled's terrain brush.
func (t *tileset) terrain(name string, steps int, colour terrain) {
	fmt.Fprintf(&t.terrains, "  <wangset name=%q type=\"mixed\" tile=\"-1\">\n", name)
	fmt.Fprintf(&t.terrains, "   <wangcolor name=%q color=\"#ff0000\" tile=\"-1\" probability=\"1\"/>\n", name)
	for _, n := range edgeShapes() {
		id := t.block("", pt(1, 1), 280, sequence(steps, func(step int) picture {
			return paint(oneTile, func(x, y int) color.NRGBA { return colour(n, x, y, step) })
		})...)
		fmt.Fprintf(&t.terrains, "   <wangtile tileid=\"%d\" wangid=\"%d,%d,%d,%d,%d,%d,%d,%d\"/>\n",
			id, n&1, n>>1&1, n>>2&1, n>>3&1, n>>4&1, n>>5&1, n>>6&1, n>>7)
	}
	t.terrains.WriteString("  </wangset>\n")
	t.reserve(pt(steps, 1)) // the 48th place, so that the next terrain starts a row
}

// writeTo adds NAME.png and NAME.tsx.
func (t *tileset) writeTo(f files) {
	size, rows := t.frame.Size().Mul(tileScale), t.next.Y+t.rowHeight
	img := image.NewNRGBA(image.Rect(0, 0, tileColumns*size.X, rows*size.Y))
	for id, tile := range t.tiles {
		tile.copyTo(img, pt(id%tileColumns*size.X, id/tileColumns*size.Y), t.frame, tileScale)
	}
	text := fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name=%q tilewidth="%d" tileheight="%d" tilecount="%d" columns="%d">
`, t.name, size.X, size.Y, rows*tileColumns, tileColumns)
	if overhang := size.X - cell*tileScale; overhang > 0 {
		text = fmt.Appendf(text, " <tileoffset x=\"%d\" y=\"0\"/>\n", -overhang/2)
	}
	text = fmt.Appendf(text, " <image source=\"%s.png\" width=\"%d\" height=\"%d\"/>\n%s",
		t.name, img.Rect.Dx(), img.Rect.Dy(), &t.described)
	if t.terrains.Len() > 0 {
		text = fmt.Appendf(text, " <wangsets>\n%s </wangsets>\n", &t.terrains)
	}
	f[t.name+".png"], f[t.name+".tsx"] = img, append(text, "</tileset>\n"...)
}
