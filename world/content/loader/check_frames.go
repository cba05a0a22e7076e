package loader

import (
	"bytes"
	"image"
	"math/bits"
)

// checkGridFits warns of a frame size that leaves a strip of the image in no frame. A blank strip that fills
// the image up to a power of two is padding, which many sheets have.
// One more column would start at x, and one more row at y.
func (r *artReader) checkGridFits(g sheetSchema, key artKey, file *mediaFile, x, y int) {
	inside := image.Rect(0, 0, file.width, file.height).Inset(g.Margin)
	right, below := inside, inside
	right.Min.X, below.Min.Y = x, y
	if !r.checking || right.Empty() && below.Empty() {
		return
	}
	picture, _, err := image.Decode(bytes.NewReader(r.art.Files[file.id-1].Data))
	if err != nil { // it is a kind of WebP that only browsers read
		return
	}
	isPadding := func(strip image.Rectangle, side int) bool {
		return strip.Empty() || bits.OnesCount(uint(side)) == 1 && isBlank(picture, strip)
	}
	if !isPadding(right, file.width) {
		r.problem(Warning, key.with("width"), "%q is %d pixels wide, so frames of %d leave out %d at its right edge",
			g.File, file.width, g.Width, right.Dx())
	}
	if !isPadding(below, file.height) {
		r.problem(Warning, key.with("height"), "%q is %d pixels high, so frames of %d leave out %d at its bottom edge",
			g.File, file.height, g.Height, below.Dy())
	}
}

// isBlank reports whether a part of an image is all of one colour, or all transparent.
func isBlank(picture image.Image, part image.Rectangle) bool {
	colourAt := func(x, y int) [4]uint32 {
		red, green, blue, alpha := picture.At(x, y).RGBA()
		return [4]uint32{red, green, blue, alpha}
	}
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			if colourAt(x, y) != colourAt(part.Min.X, part.Min.Y) {
				return false
			}
		}
	}
	return true
}
