package main

import (
	"image"
	"image/color"
)

// logo writes a name in gold, under a small scene whose ground is at its origin.
func logo(name string, scene ...picture) *image.NRGBA {
	text, x := picture{}, 0
	for _, letter := range name {
		if letter == ' ' {
			x += 4
			continue
		}
		glyph := drawing("letter." + string(letter))
		text.add(glyph.moved(x-glyph.bounds().Min.X, 0))
		x += glyph.bounds().Dx() + 1
	}
	gold := paint(image.Rect(0, -18, 2*x, 0), func(x, y int) color.NRGBA {
		if text[pt(x/2, (y-1)/2)].A == 0 {
			return empty
		}
		if text[pt(x/2, (y-2)/2)].A == 0 {
			return ink('w')
		}
		return shade("zzyyqq", (y+18)/3)
	}).moved(1-x, 19)
	lettering := stack(gold.tinted(ink('n'), 1).moved(0, 2), gold.tinted(ink('o'), 1).moved(0, 1), gold).outlined()
	hill := oval(0, 6, float64(x)-6, 11, ink('j')).without(box(-x, 4, 2*x, 16, ink('k')))
	all := stack(stack(hill.tinted(ink('l'), 1).moved(0, -1), hill).outlined(), stack(scene...), lettering.outlined())
	const scale = 2
	area := all.bounds()
	img := image.NewNRGBA(image.Rectangle{Max: area.Size().Mul(scale)})
	all.copyTo(img, image.Point{}, area, scale)
	return img
}
