package main

import (
	"image"
	"image/color"
	"math"
)

var iconFrame = image.Rect(-8, -8, 8, 8)

// itemIcon takes its picture from a drawing. For a weapon that is the slanted one.
func itemIcon(name, source string, colours dye) animation {
	views := colours.frames(source)
	return animation{name, 100, []picture{views[len(views)-1].centred().outlined()}}
}

// itemIcons returns those that sources/icons.txt has under the items' own names.
func itemIcons(names ...string) (icons []animation) {
	for _, name := range names {
		icons = append(icons, itemIcon(name, "icon."+name, ""))
	}
	return icons
}

// skillIcon sets a drawing on a plate of three shades, by which a skill is told from an item.
func skillIcon(name, source, ramp string) animation {
	plate := paint(iconFrame, func(x, y int) color.NRGBA {
		across, along := math.Abs(float64(x)+0.5), math.Abs(float64(y)+0.5)
		if across+along > 14 {
			return empty
		}
		return shade(ramp, int(3.4-math.Hypot(across, along)/3.4))
	})
	icon := itemIcon(name, source, "")
	icon.frames[0] = stack(plate, icon.frames[0])
	return icon
}
