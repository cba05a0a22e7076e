package main

import "image"

var objectFrame = image.Rect(-16, -40, 16, 0)

// grounded outlines something that stands in a cell, and gives it a shadow. Its origin is the cell's bottom edge.
func grounded(p picture) picture {
	return stack(oval(0.5, -3, float64(p.bounds().Dx())/2+2, 3, ink('_')), p.outlined().moved(0, -2))
}

// smoke rises from the origin, and repeats after four steps.
func smoke(step int) picture {
	p := picture{}
	for puff := range 3 {
		age := float64(puff) + float64(step)/4
		p.add(oval(age*1.5, -2-age*4, 1.5+age*0.7, 1.3+age*0.6, faded(ink('w'), uint8(200-55*age))))
	}
	return p
}

// burning returns the four frames of a furnace, whose fire is at a height above its foot.
func burning(furnace picture, height int, chimney image.Point) []picture {
	return sequence(4, func(i int) picture {
		flame := frames("flame")[i].moved(0, -height).without(box(-4, -height-10, 8, 4, ink('k')))
		return stack(grounded(stack(furnace, flame)), smoke(i).mapped(chimney.Add))
	})
}

// crop returns a plot with plants at a stage of growth. Their tips sway.
func crop(stage int) []picture {
	return sequence(4, func(i int) picture {
		p := dye("abcd=aabc").drawing("soil").moved(0, -1)
		for n, at := range []image.Point{{-4, -10}, {0, -11}, {5, -10}, {-5, -4}, {0, -3}, {4, -4}} {
			plant := frames("wheat")[stage].mapped(func(at image.Point) image.Point {
				if at.Y < -4 && (i+n/3)%4 > 1 {
					at.X++
				}
				return at
			})
			if stage == 2 {
				plant = stack(plant.tinted(ink('b'), 0.8).moved(1, 0), plant)
			}
			p.add(plant.mapped(at.Add))
		}
		return p
	})
}

func glinting(p picture, at image.Point) []picture {
	return sequence(4, func(i int) picture {
		if i == 0 {
			return p
		}
		return stack(p, sparkle(float64(at.X), float64(at.Y), 2-i%2, holy))
	})
}

// homesteadObjects returns the rows that the homestead's art.toml names, in its order.
func homesteadObjects() []animation {
	still := func(p ...picture) animation { return animation{frames: p} }
	door := func(half picture) picture { return stack(half.moved(-8, 0), half.moved(-8, 0).mirrored()) }
	hoard := dye("ABC=nop").frames("chest")
	return []animation{
		still(burning(drawing("forge"), 4, pt(0, -21))...),
		still(burning(drawing("oven"), 3, pt(4, -18))...),
		still(grounded(dye("ABCFG=12345").drawing("chest"))),
		still(drawing("soil").moved(0, -1)),
		still(crop(0)...), still(crop(1)...), still(crop(2)...),
		still(glinting(grounded(drawing("vein")), pt(-4, -9))...), still(grounded(frames("vein")[1])),
		still(door(drawing("door"))), still(door(frames("door")[1])),
		still(grounded(drawing("lever"))),
		still(glinting(grounded(hoard[0]), pt(4, -12))...), still(grounded(hoard[1])),
	}
}
