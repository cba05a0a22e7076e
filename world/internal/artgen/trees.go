package main

import (
	"image"
	"image/color"
	"maps"
	"math"
)

// foliage is a crown of leafy clumps about the origin, lit from the upper left, in a ramp of five.
func foliage(rx, ry float64, ramp string, seed int) picture {
	crown := oval(0, 1, rx*0.8, ry*0.8, shade(ramp, 0))
	// The clumps go from the back to the front, in parts of the crown's radius.
	for i, at := range [][2]float64{
		{-0.3, 0.6}, {0.35, 0.58}, {0.62, 0.2}, {-0.62, 0.22}, {0.5, -0.3}, {0.05, 0.2}, {-0.48, -0.3}, {0.02, -0.56},
	} {
		x, y := rx*at[0], ry*at[1]+1.6*noise(i, seed)-0.8
		maps.Copy(crown, clump(x, y, rx*0.42, 2.3-0.55*at[0]-1.1*at[1], ramp, seed))
	}
	return crown
}

func clump(cx, cy, radius, light float64, ramp string, seed int) picture {
	return paint(image.Rect(int(cx)-9, int(cy)-9, int(cx)+9, int(cy)+9), func(x, y int) color.NRGBA {
		dx, dy := (float64(x)+0.5-cx)/radius, (float64(y)+0.5-cy)/radius
		leaf := noise((x+40+y&2/2)/2, (y+40)/2, seed)
		far := math.Hypot(dx, dy*1.08) + 0.22*leaf
		switch {
		case far > 1.1:
			return empty
		case far > 0.85 && dy > 0.15:
			return shade(ramp, int(light-1.3))
		}
		return shade(ramp, int(light-0.45*dx-0.95*dy+0.9*leaf))
	})
}

func trunk(half, height int) picture {
	return paint(image.Rect(-half-2, -height, half+2, 0), func(x, y int) color.NRGBA {
		if roots := max(0, y+3); x < -half-roots || x >= half+roots {
			return empty
		}
		if y < 5-height {
			return ink('a')
		}
		return shade("dccbba", (x+half)*3/half+int(1.6*noise(x, y/3)))
	})
}

// oak stands on the bottom edge of its cell. Fruit is a letter, or 0 for none.
func oak(ramp string, fruit rune, seed int) picture {
	crown := foliage(14.5, 13, ramp, seed)
	if fruit != 0 {
		for _, at := range []image.Point{{-8, -2}, {-2, -7}, {5, -4}, {-3, 3}, {8, 3}, {2, 7}} {
			crown.add(box(at.X, at.Y, 2, 2, ink(fruit)), box(at.X, at.Y, 1, 1, ink('K')))
		}
	}
	return stack(oval(0.5, -4, 13, 4.4, ink('_')), stack(trunk(3, 14).moved(0, -3), crown.moved(0, -26)).outlined())
}

// pine has tiers of boughs, each of which shades the one below.
func pine(tiers int, ramp string) picture {
	tree := trunk(2, 9).moved(0, -3)
	for tier := range tiers {
		width, foot := float64(3+(tiers-tier)*5/2), -8-tier*7
		boughs := paint(image.Rect(-15, -13, 15, 1), func(x, y int) color.NRGBA {
			across, down := (float64(x)+0.5)/width, float64(y+13)/12
			if math.Abs(across) > down || float64(y) > -2.5*across*across-float64((x+30)%3%2) {
				return empty
			}
			return shade(ramp, int(0.5+2*down-1.3*across+0.7*noise(x, y/2, tier)))
		})
		tree.add(boughs.moved(0, foot))
	}
	return stack(oval(0.5, -4, 11, 4, ink('_')), tree.outlined())
}

func bush(ramp string, seed int) picture { return grounded(foliage(7, 6.5, ramp, seed).moved(0, -6)) }
