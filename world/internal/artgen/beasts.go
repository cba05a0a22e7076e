package main

import "image"

// beast names a drawing in sources/beasts.txt, and says what legs it has.
type beast struct {
	name        string
	dye         dye
	legs        string // the letters of a leg and of its foot. With none, it hops.
	length      int    // of a leg
	front, side []int  // where the legs are, from each view
}

// draw returns one frame. Stride is -1, 0 or 1, and lift is how far the body is raised.
func (b beast) draw(f facing, stride, lift int) picture {
	all, places := picture{}, b.front
	if f == right {
		places = b.side
	}
	for i, x := range places {
		swing := stride * (1 - i%2*2)
		foot := pt(x, -2-max(swing, 0))
		if f == right {
			foot = pt(x+2*swing, -2)
		}
		all.add(line(pt(x, -b.length-2), foot, 2, b.dye.ink(rune(b.legs[0]))),
			box(foot.X, foot.Y+1, 2, 1, b.dye.ink(rune(b.legs[1]))))
	}
	return stack(all, b.dye.frames(b.name)[f].moved(0, -b.length-lift)).outlined()
}

func (b beast) animations() (rows []animation) {
	for _, f := range []facing{down, right, up} {
		rest, crouch := b.draw(f, 0, 0), b.draw(f, 0, -1)
		walk := []picture{b.draw(f, 1, 0), crouch, b.draw(f, -1, 0), crouch}
		if b.legs == "" {
			walk = []picture{crouch, rest.moved(0, -3), rest.moved(0, -4), rest.moved(0, -1)}
		}
		lunge := func(p picture, pixels int) picture { return p.mapped(f.ahead(pixels).Add) }
		strike := []picture{lunge(crouch, -2), lunge(walk[0], 5).moved(0, -2), lunge(rest, 2)}
		rows = append(rows,
			animation{"stand_" + f.String(), 450, []picture{rest, crouch}},
			animation{"walk_" + f.String(), 100, walk},
			animation{"strike_" + f.String(), 100, strike},
			animation{"hurt_" + f.String(), 220, []picture{lunge(crouch, -2)}})
	}
	side := b.draw(right, 0, 0)
	height := side.bounds().Dy()
	onBack := side.mapped(func(at image.Point) image.Point { return pt(at.X, 1-height-at.Y) })
	return append(rows, animation{"die", 120, []picture{side.moved(-1, -3), onBack.moved(-2, -4), onBack.moved(-2, 0)}})
}
