package main

import "image"

// facing is a direction, and the place of its drawing in the sources. The page mirrors right to get left.
type facing int

const (
	down facing = iota
	right
	up
)

func (f facing) String() string { return [...]string{"down", "right", "up"}[f] }

// ahead returns the point that is some pixels in this direction.
func (f facing) ahead(pixels int) image.Point {
	return [...]image.Point{{0, pixels}, {pixels, 0}, {0, -pixels}}[f]
}

// pose is how a person stands in one frame. Points are measured from between the feet.
type pose struct {
	hand, otherHand image.Point
	angle           int // of what is held, in eighths of a turn clockwise from up
	legs            int // which drawing of the legs
	bob             int // how far all but the legs is lowered
	lunge           int // how far all of it is moved ahead
	swing, wince    bool
	fallen          bool
}

type action struct {
	name  string
	each  int // milliseconds
	poses []pose
}

// actions returns what a person can do while it faces one way.
func actions(f facing) []action {
	rest := [...]pose{
		{hand: pt(-6, -6), otherHand: pt(4, -6), angle: 7},
		{hand: pt(1, -5), otherHand: pt(0, -6), angle: 1},
		{hand: pt(4, -6), otherHand: pt(-6, -6), angle: 1},
	}[f]
	sway := [...]image.Point{{0, 1}, {2, 0}, {0, 1}}[f]
	step := func(legs, side int) pose {
		return pose{hand: rest.hand.Add(sway.Mul(side)), otherHand: rest.otherHand.Sub(sway.Mul(side)),
			angle: rest.angle, legs: legs}
	}
	strike := [...][]pose{{
		{hand: pt(-8, -13), otherHand: pt(4, -7), angle: 7, lunge: -1},
		{hand: pt(-2, -4), otherHand: pt(5, -8), angle: 4, lunge: 2, legs: 1, bob: 1, swing: true},
		{hand: pt(1, -5), otherHand: pt(5, -8), angle: 3, lunge: 1, legs: 1, bob: 1},
	}, {
		{hand: pt(-6, -11), otherHand: pt(3, -8), angle: 7, lunge: -1},
		{hand: pt(5, -8), otherHand: pt(-5, -7), angle: 2, lunge: 2, legs: 1, swing: true},
		{hand: pt(3, -6), otherHand: pt(-5, -7), angle: 3, lunge: 1, legs: 1, bob: 1},
	}, {
		{hand: pt(6, -8), otherHand: pt(-6, -8), angle: 3, lunge: -1, bob: 1},
		{hand: pt(4, -17), otherHand: pt(-6, -6), angle: 0, lunge: 2, legs: 2, swing: true},
		{hand: pt(1, -16), otherHand: pt(-6, -6), angle: 7, lunge: 1, legs: 2},
	}}[f]
	cast := [...]pose{
		{hand: pt(-9, -12), otherHand: pt(7, -12)},
		{hand: pt(6, -9), otherHand: pt(7, -12), legs: 1},
		{hand: pt(7, -12), otherHand: pt(-9, -12)},
	}[f]
	lowered := func(p pose) pose { p.bob++; return p }
	hurt := step(0, -1)
	hurt.lunge, hurt.bob, hurt.wince = -2, 1, true
	blow := strike[1]
	blow.swing = false
	return []action{
		{"stand", 520, []pose{rest, lowered(rest)}},
		{"walk", 110, []pose{step(1, -1), lowered(rest), step(2, 1), lowered(rest)}},
		{"strike", 110, strike},
		{"cast", 160, []pose{lowered(cast), cast}},
		{"hurt", 220, []pose{hurt}},
		{"work", 260, []pose{strike[0], blow}},
	}
}

// dying is seen from the front, whichever way the person faced.
var dying = action{"die", 140, []pose{
	{hand: pt(-8, -10), otherHand: pt(6, -10), angle: 7, lunge: -2, wince: true},
	{hand: pt(-7, -6), otherHand: pt(5, -6), angle: 6, bob: 3, wince: true},
	{hand: pt(-7, -7), otherHand: pt(5, -6), angle: 4, wince: true, fallen: true},
}}
