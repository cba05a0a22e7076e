package main

import (
	"image"
	"image/color"
	"math"
)

// figureFrame is a frame of a person or a beast, with room for a swing. Its origin is the anchor in art.toml.
var figureFrame = image.Rect(-24, -36, 24, 12)

// person names the drawings in sources/people.txt that a figure is made of.
type person struct {
	dye  dye
	body string
	head []string // from the bottom layer to the top
	held string
	tool string // what it holds while it works. Without one, it has no such animation.
}

// parts is a person in one pose, in the layers that worn items go between.
type parts struct{ behind, trunk, arms, head, held, hand picture }

func (p person) parts(f facing, at pose) parts {
	colours := p.dye
	if at.wince {
		colours += " k=U"
	}
	head := picture{}
	for _, name := range p.head {
		head.add(colours.frames(name)[f])
	}
	if p.head[0] == "skull" {
		head = head.moved(0, -1)
	}
	legs := "legs.front"
	if f == right {
		legs = "legs.side"
	}
	shoulders := [...][2]image.Point{{{-5, -9}, {3, -9}}, {{-1, -9}, {0, -9}}, {{3, -9}, {-5, -9}}}[f]
	arm := func(shoulder, hand image.Point, sleeve, skin rune) picture {
		fist := box(hand.X, hand.Y, 2, 2, p.dye.ink(skin))
		return stack(line(shoulder, hand, 2, p.dye.ink(sleeve)), fist).moved(0, at.bob)
	}
	all := parts{
		trunk: stack(p.dye.frames(legs)[at.legs].moved(0, -4), p.dye.frames(p.body)[f].moved(0, at.bob-4)),
		arms:  arm(shoulders[0], at.hand, 'C', 'S'),
		head:  head.moved(0, at.bob-10),
		held:  p.holding(f, at).moved(0, at.bob),
	}
	if other := arm(shoulders[1], at.otherHand, 'A', 'T'); f == right {
		all.behind = other
	} else {
		all.arms = stack(other, all.arms)
	}
	if f != up {
		all.hand = box(at.hand.X, at.hand.Y+at.bob, 2, 2, p.dye.ink('S'))
	}
	return all
}

// holding returns what is in the hand, and the trail of its swing.
func (p person) holding(f facing, at pose) picture {
	if p.held == "" {
		return nil
	}
	views := p.dye.frames(p.held)
	if p.held == "bow" {
		aim := [...]int{3, 1, 1}[f]
		if at.swing {
			aim = at.angle / 2
		}
		return views[0].moved(0, -5).turned(aim).outlined().moved(at.hand.X+1, at.hand.Y-1)
	}
	held := views[at.angle%2].turned(at.angle / 2)
	if at.angle == 7 { // turning it would put an axe's blade on the wrong side
		held = views[1].mirrored()
	}
	if held = held.outlined(); at.swing {
		held = stack(trail().turned(at.angle/2), held)
	}
	return held.moved(at.hand.X+1, at.hand.Y)
}

// trail is the crescent that a blade leaves as it comes to point up.
func trail() picture {
	return paint(image.Rect(-14, -14, 0, 2), func(x, y int) color.NRGBA {
		r, thickness := math.Hypot(float64(x), float64(y)), 5+float64(x)/3
		if r > 13 || r < 13-thickness {
			return empty
		}
		return faded(ink('w'), 210)
	})
}

func (p parts) body() picture { return stack(p.behind, p.trunk, p.head, p.arms).outlined() }

// weapon returns what the body leaves in sight of the thing in its hand.
func (p parts) weapon(f facing) picture {
	switch f {
	case up:
		return p.held.without(p.body())
	case right:
		return p.held.without(p.hand).without(p.head)
	default:
		return p.held.without(p.hand)
	}
}

func (p person) whole(f facing, at pose) picture {
	all := p.parts(f, at)
	return stack(all.body(), all.weapon(f))
}

// animate draws every pose. The work animation is left out unless there is a function to draw it.
func animate(draw, work func(facing, pose) picture) (rows []animation) {
	row := func(name string, f facing, a action, draw func(facing, pose) picture) animation {
		return animation{name, a.each, sequence(len(a.poses), func(i int) picture {
			at := a.poses[i]
			if at.fallen {
				return draw(f, at).turned(1).moved(-11, -4)
			}
			return draw(f, at).mapped(f.ahead(at.lunge).Add)
		})}
	}
	for _, f := range []facing{down, right, up} {
		for _, a := range actions(f) {
			if name := a.name + "_" + f.String(); a.name != "work" {
				rows = append(rows, row(name, f, a, draw))
			} else if work != nil {
				rows = append(rows, row(name, f, a, work))
			}
		}
	}
	return append(rows, row(dying.name, down, dying, draw))
}

func (p person) animations() []animation {
	if p.tool == "" {
		return animate(p.whole, nil)
	}
	worker := p
	worker.held = p.tool
	return animate(p.whole, worker.whole)
}

// standing returns the one row that an NPC needs: it breathes, and blinks.
func (p person) standing() animation {
	poses := actions(down)[0].poses
	return animation{frames: sequence(3, func(i int) picture {
		at := poses[i%2]
		at.wince = i == 2
		if p.held == "staff" {
			at.hand, at.angle = pt(-10, -7), 0
		}
		return p.whole(down, at)
	})}
}

// wearer is the shape that worn layers are cut to fit.
var wearer = person{body: "tunic", head: []string{"head", "hair.short"}}

func wornWeapon(name string, colours dye) []animation {
	p := wearer
	p.held, p.dye = name, colours
	return animate(func(f facing, at pose) picture { return p.parts(f, at).weapon(f) }, nil)
}

func wornArmour(name string) []animation {
	draw := func(f facing, at pose) picture {
		all, armour := wearer.parts(f, at), frames(name)[f].moved(0, at.bob-4)
		edge := armour.outlined().without(stack(all.trunk, all.arms))
		return stack(edge, armour).without(all.head).without(all.arms)
	}
	return animate(draw, draw)
}
