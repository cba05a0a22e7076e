package main

import (
	"image"
	"image/color"
	"math"
)

// shingles is a roof's texture, in a ramp of four.
func shingles(x, y int, ramp string) color.NRGBA {
	course := (y + 64) / 4
	along, within := (x+64+course%2*2)%cell, (y+64)%4
	plain := mix(shade(ramp, 2), shade(ramp, 1+2*int(2*noise(along/4, course%4))), 0.3*noise(along/4, course%4, 1))
	switch {
	case within == 3 && along%4 == 0:
		return shade(ramp, 0)
	case within == 3 || within == 2 && along%4 == 0:
		return shade(ramp, 1)
	case within == 0 && along%4 != 0:
		return mix(plain, shade(ramp, 3), 0.45)
	}
	return plain
}

// roof is three tiles each way, of which the middle ones repeat. The top row, with the ridge, goes over figures.
func roof(ramp string) picture {
	return paint(image.Rect(1, 7, 47, 47), func(x, y int) color.NRGBA {
		switch {
		case x < 4 || x > 43:
			return shade("dcb", (x-1)%43%3)
		case y < 13:
			return mix(shingles(x, y, ramp), shade(ramp, 0), 0.5)
		case y < 16 && x%8 != 0:
			return shade(ramp, 3-(y-13)/2)
		case y <= 16:
			return shade(ramp, 0)
		case y > 43:
			return shade("dcb", y-44)
		}
		return shingles(x, y, ramp)
	}).outlined()
}

// gable is three tiles wide and two high, and goes on the eaves of a roof.
func gable(ramp string) picture {
	p := paint(image.Rect(4, 0, 44, 32), func(x, y int) color.NRGBA {
		above := 12 + math.Abs(float64(x)-23.5)*0.85 - float64(y) // how far above the gable's edge
		switch {
		case above > 11:
			return empty
		case above > 1 && x < 24:
			return mix(shingles(y, x, ramp), shade(ramp, 3), 0.4)
		case above > 1:
			return mix(shingles(y, x, ramp), shade(ramp, 0), 0.45)
		case above > -2:
			return shade("dcb", int(1-above))
		case above > -4:
			return ink('d')
		case y > 29:
			return ink('b')
		}
		return ink('f')
	})
	window := stack(oval(24, 24, 4, 4, ink('b')), oval(24, 24, 3, 3, ink('y')), box(22, 22, 2, 2, ink('z')),
		box(21, 24, 6, 1, ink('b')), box(24, 21, 1, 6, ink('b')))
	return stack(p, window).outlined().without(box(0, 32, 48, 1, ink('k')))
}

// houseFront is three tiles wide and two high: timber and plaster, on a footing of stone.
func houseFront() picture {
	return paint(image.Rect(2, 0, 46, 32), func(x, y int) color.NRGBA {
		c := speckled(ink('f'), mix(ink('f'), ink('e'), 0.5), ink('w'), 2, 1)(x%cell, y, 0)
		switch {
		case x == 2 || x == 45 || y == 31:
			return ink('a')
		case y > 23:
			return bricks(8, 4, "2345", 0.9)(x, y, 0)
		case x < 6 || x > 41 || y == 15 || y == 23 || x%cell == 0:
			c = ink('c')
		case y == 16 || x%cell == 15:
			c = ink('b')
		}
		if y < 3 {
			return mix(c, ink('a'), 0.5-0.12*float64(y))
		}
		return c
	})
}

// fountain is two tiles each way. Its water repeats after four steps.
func fountain(step int) picture {
	pool := oval(16, 18, 12, 7.5, ink('t'))
	basin := stack(oval(16, 21.5, 15, 9.5, ink('3')), oval(16, 20, 15, 9.5, ink('4')),
		oval(16, 17.5, 15, 9.8, ink('5')),
		oval(16, 17, 12, 7.5, ink('3')), pool.moved(0, 1).without(oval(16, 17.5, 15, 9.8, ink('5')).without(pool)))
	ripple := ring(0, 5+1.8*float64(step), 2.6+float64(step), 1.4, ink('u')).moved(16, 19)
	column := stack(box(14, 10, 4, 10, ink('4')), box(14, 10, 2, 10, ink('5')), oval(16, 10.5, 6, 3, ink('4')),
		oval(16, 9, 6, 2.5, ink('w')), oval(16, 9, 4.5, 1.5, ink('u'))).outlined()
	spray := box(15, 2+step%2, 2, 7, ink('v'))
	for drop := range 5 {
		t := (float64(drop) + float64(step)/4) / 5
		for _, side := range []float64{-1, 1} {
			spray.add(box(round(15.5+side*(1+9*t)), round(3-12*t+27*t*t), 1, 2, shade("vw", drop%2)))
		}
	}
	return stack(basin.outlined(), ripple, column, spray)
}

// stall is three tiles wide and two high, with a striped awning.
func stall(ramp string) picture {
	awning := paint(image.Rect(1, 1, 47, 15), func(x, y int) color.NRGBA {
		stripe, step := [...]string{ramp, "45w"}[x/6%2], 2-y/10
		if y == 14 && (x%6 == 0 || x%6 == 5) {
			return empty
		}
		return shade(stripe, step)
	})
	p := stack(box(4, 12, 40, 16, ink('a')), box(3, 12, 2, 19, ink('c')), box(43, 12, 2, 19, ink('b')), awning)
	for i := range 3 {
		p.add(dye([...]string{"", "pqo=lmj", "pqojli=yzdqyp"}[i]).drawing("crate").moved(11+13*i, 31))
	}
	return p.outlined()
}

// fence is three tiles wide, of which the middle one repeats.
func fence() picture {
	p := stack(box(3, 6, 42, 2, ink('d')), box(3, 10, 42, 2, ink('c')))
	for x := 2; x < 48; x += 8 {
		p.add(box(x, 3, 3, 11, ink('d')), box(x+2, 3, 1, 11, ink('c')), box(x, 3, 3, 1, ink('f')))
	}
	return stack(box(2, 14, 45, 2, ink('_')), p.outlined())
}

// torchlight is three tiles each way, and goes around a torch.
func torchlight() picture {
	return paint(image.Rect(0, 0, 48, 48), func(x, y int) color.NRGBA {
		bands := int((23.5 - math.Hypot(float64(x)-23.5, float64(y)-23.5) + 6) / 6)
		return faded(ink('q'), uint8(15*max(0, bands)))
	})
}

func stairs(x, y, _ int) color.NRGBA {
	if x < 2 || x > 13 {
		return shade("k4", min(x, 15-x))
	}
	return mix(shade("5441", y%4), ink('0'), 0.9-0.27*float64(y/4))
}

// mosaic is a compass rose of three tiles each way, to lay in paving.
func mosaic() picture {
	return paint(image.Rect(0, 0, 48, 48), func(x, y int) color.NRGBA {
		dx, dy := float64(x)-23.5, float64(y)-23.5
		long, short := max(math.Abs(dx), math.Abs(dy)), min(math.Abs(dx), math.Abs(dy))
		c := ink('M')
		switch r := math.Hypot(dx, dy); {
		case r > 23.5:
			return empty
		case r > 22.5, r > 18.5 && r < 19.5:
			c = ink('b')
		case r > 19:
			c = shade("of", int((math.Atan2(dy, dx)+math.Pi)/math.Pi*12)%2)
		case long+3.2*short < 20, (long+short)*0.7+2.2*(long-short) < 13:
			c = shade("yc", int(math.Copysign(1, dx*dy*(math.Abs(dx)-math.Abs(dy)-0.1))))
		}
		return mix(c, cobbles(x%cell, y%cell, 0), 0.42)
	})
}
