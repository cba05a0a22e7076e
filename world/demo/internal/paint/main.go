// Command paint draws the demo world's tileset, as a PNG on standard output.
package main

import (
	"image"
	"image/color"
	"image/png"
	"log"
	"math/rand/v2"
	"os"
)

// A tile has side × side large pixels, each of fat × fat real ones.
const side, fat, columns = 16, 2, 16

// tile is the place of one tile in the sheet, and the random source for its texture.
type tile struct {
	sheet *image.NRGBA
	at    image.Point
	*rand.Rand
}

// ink is 0xRRGGBB, and above that how transparent it is.
type ink uint32

const shadow ink = 0xb0_101810

func (t tile) dot(x, y int, c ink) {
	if x < 0 || y < 0 || x >= side || y >= side {
		return
	}
	for i := range fat * fat {
		shade := color.NRGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 255 - uint8(c>>24)}
		t.sheet.SetNRGBA(t.at.X+fat*x+i%fat, t.at.Y+fat*y+i/fat, shade)
	}
}

func (t tile) box(x, y, width, height int, c ink) {
	for i := range width * height {
		t.dot(x+i%width, y+i/width, c)
	}
}

func (t tile) oval(x, y, rx, ry float64, c ink) {
	for i := range side * side {
		dx, dy := (float64(i%side)+0.5-x)/rx, (float64(i/side)+0.5-y)/ry
		if dx*dx+dy*dy <= 1 {
			t.dot(i%side, i/side, c)
		}
	}
}

// speckle fills the tile, and scatters n marks of a size in each other ink.
func (t tile) speckle(n, width, height int, ground ink, marks ...ink) {
	t.box(0, 0, side, side, ground)
	for i := range n * len(marks) {
		t.box(t.IntN(side-width+1), t.IntN(side-height+1), width, height, marks[i%len(marks)])
	}
}

// bricks lays courses from the row top down.
func (t tile) bricks(top, width, height int, mortar ink, shades ...ink) {
	t.box(0, top, side, side-top, mortar)
	for y := top; y < side; y += height {
		for x := -(y / height % 2) * width / 2; x < side; x += width {
			t.box(x, y, width-1, height-1, shades[t.IntN(len(shades))])
		}
	}
}

func main() {
	all := tiles()
	sheet := image.NewNRGBA(image.Rect(0, 0, columns*side*fat, (len(all)+columns-1)/columns*side*fat))
	for id, draw := range all {
		draw(tile{sheet, image.Pt(id%columns*side*fat, id/columns*side*fat), rand.New(rand.NewPCG(uint64(id), 1))})
	}
	if err := png.Encode(os.Stdout, sheet); err != nil {
		log.Fatal(err)
	}
}
