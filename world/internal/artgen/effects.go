package main

import (
	"image"
	"image/color"
	"math"
)

// Every effect has effectSteps frames, drawn around its middle. The page stretches those of an area.
const effectSteps = 6

var effectFrame, areaFrame = image.Rect(-24, -24, 24, 24), image.Rect(-64, -64, 64, 64)

// Ramps of light, from its edge to its core.
const fire, frost, life, holy, dust = "opqyzw", "stuvw", "LMNNw", "dqyzw", "cdef"

// effect makes a row from a function of the time, which goes from 0 in the first frame up to 1.
func effect(draw func(t float64) picture) animation {
	return animation{frames: sequence(effectSteps, func(i int) picture { return draw(float64(i) / effectSteps) })}
}

func polar(radius, turns float64) (x, y float64) {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return radius * cos, radius * sin
}

// glow is a ball that is brightest in its middle.
func glow(x, y, radius float64, ramp string) picture {
	p := picture{}
	for i, letter := range ramp {
		r := radius * (1 - float64(i)/float64(len(ramp)+1))
		p.add(oval(x, y, r, r, ink(letter)))
	}
	return p
}

func sparkle(x, y float64, size int, ramp string) picture {
	arms := shade(ramp, len(ramp)-2)
	return stack(box(-size, 0, 2*size+1, 1, arms), box(0, -size, 1, 2*size+1, arms), box(0, 0, 1, 1, ink('w'))).
		moved(round(x), round(y))
}

// sparks fly out from the middle.
func sparks(t, reach float64, ramp string) picture {
	p := picture{}
	for i := range 8 {
		turns, far := (float64(i)+noise(i)/2)/8, reach*(0.6+0.4*noise(i, 1))
		x1, y1 := polar(far*(0.15+0.85*t), turns)
		x2, y2 := polar(far*(0.5+0.5*t), turns)
		p.add(line(pt(round(x1), round(y1)), pt(round(x2), round(y2)), 1, shade(ramp, len(ramp)-1-int(3*t))))
	}
	return p
}

func slash(t float64) picture {
	cut := oval(-2, 2, 11, 11, ink('w')).without(oval(-5+3*t, 5-3*t, 12, 12, ink('w')))
	if t > 0.6 {
		cut = nil
	}
	return stack(cut, sparks(t, 14, holy))
}

// burst is a cloud of balls that swell, part and cool.
func burst(ramp string) func(float64) picture {
	return func(t float64) picture {
		p := picture{}
		hot := ramp[:len(ramp)-int(t*float64(len(ramp)-1))]
		for layer := range hot {
			for i := range 7 {
				x, y := polar(3+10*t*(0.7+0.5*noise(i)), float64(i)/7)
				r := (2.5 + 2*noise(i, 2)) * (1 + 2*t) * (1.1 - t) * 1.3 * (1 - float64(layer)/float64(len(hot)+1))
				p.add(oval(x, y-5*t, r, r, ink(rune(hot[layer]))))
			}
		}
		return stack(sparks(t, 21, ramp), p)
	}
}

func ring(y, rx, ry, thickness float64, c color.NRGBA) picture {
	return oval(0, y, rx, ry, c).without(oval(0, y, rx-thickness, ry-thickness*ry/rx, c))
}

// rising is a ring about the feet, and sparkles that float up from it.
func rising(ramp string) func(float64) picture {
	return func(t float64) picture {
		p := stack(oval(0, 8-4*t, 9+5*t, 4+2*t, faded(shade(ramp, len(ramp)-2), 70)),
			ring(8-4*t, 9+5*t, 4+2*t, 3-2*t, shade(ramp, len(ramp)-2)))
		for i := range 7 {
			p.add(sparkle(float64(i*7%22-11), 8-14*noise(i, 3)-18*t, (i+int(t*effectSteps))%3, ramp))
		}
		return p
	}
}

func beam(t float64) picture {
	half := round(8 * (1 - t))
	light := paint(image.Rect(-half, -24, half, 9), func(_, y int) color.NRGBA {
		return faded(ink('z'), uint8((y+28)/4*18))
	})
	return stack(light, rising(holy)(t))
}

// gathering is light that is drawn in to a caster.
func gathering(ramp string) func(float64) picture {
	return func(t float64) picture {
		p := picture{}
		for i := range 6 {
			x, y := polar(16-9*t, float64(i)/6+t/3)
			p.add(sparkle(x, y*0.7, 1+i%2, ramp))
		}
		return p
	}
}

func fireball(t float64) picture {
	p := picture{}
	for i := 6; i > 0; i-- {
		_, y := polar(float64(i)/3, t+float64(i)/4)
		p.add(glow(6-3.4*float64(i), y, 5-0.6*float64(i), fire[:max(2, 6-i*2/3)]))
	}
	return stack(oval(4, 0, 10, 8, faded(ink('y'), 60)), p, glow(5, 0, 5.5, fire[1:]))
}

func flyingArrow(float64) picture { return drawing("arrow").centred().outlined() }

func spinningAxe() animation {
	return animation{frames: sequence(effectSteps, func(i int) picture {
		angle := i * 8 / effectSteps
		return frames("axe")[angle%2].turned(angle / 2).centred().outlined()
	})}
}

// vines grow about the legs.
func vines(t float64) picture {
	p := picture{}
	for i := range 4 {
		for up := range round(min(1, 0.3+t*1.5) * float64(9+i%2*4)) {
			x, _ := polar(1.6, float64(up)/9+float64(i)/3)
			p.add(box(i*5-9+round(x), 8-up, 2, 1, shade("ijl", up%3)))
		}
	}
	return p.outlined()
}

// wave spreads over an area. If it has shards, they stand along its front.
func wave(ramp string, shard picture) func(float64) picture {
	return func(t float64) picture {
		r := 20 + 42*math.Sqrt(t)
		haze := faded(shade(ramp, len(ramp)-3), 70)
		p := stack(ring(0, r, r, 24-18*t, haze), ring(0, r, r, 12-8*t, haze),
			ring(0, r, r, 4.5-2.5*t, shade(ramp, len(ramp)-2)))
		for i := range 24 {
			x, y := polar(r-4-float64(i%2)*16*noise(i, 5), float64(i)/24)
			mark := shard.moved(round(x), round(y)+3)
			if shard == nil || i%2 == 1 {
				mark = sparkle(x, y, 2, ramp)
			}
			p.add(mark)
		}
		return p
	}
}
