package scenario

import (
	"math"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
)

// The steps in this file send commands and let time pass until they are done, as a player would.

const (
	// besideDistance is a little more than that of two cells which touch at a corner.
	besideDistance = 1.45
	maxChase       = 10 * time.Minute
	// viewPause is the time between two views of a client.
	viewPause = 50 * time.Millisecond
)

// chase is an actor that is after one entity.
type chase struct {
	*stage
	actor  *actor
	name   string
	id     uint64
	epoch  uint64
	goal   nav.Cell
	walked bool
	// before is the seq of the last command that is not its own.
	before   uint32
	nextBlow world.Time
	refused  bool
	// final is set once no refusal means trying again.
	final bool
}

// pursue calls turn before each tick, until that reports true or the chase cannot go on.
func (s *stage) pursue(a *actor, words []string, turn func(*chase) (done bool)) {
	s.mustHaveArrived(a)
	c := &chase{stage: s, actor: a, name: text(words), id: s.find(a, words...), epoch: a.Arrival.Epoch}
	if a.Entities[c.id] == nil {
		s.fail("%s sees no %s; walk or teleport nearer first", a.name, c.name)
	}
	c.before, a.chase = a.Sent, c
	defer func() { a.chase = nil }()
	for until := s.Now.Add(maxChase); ; s.wait(tick) {
		// It waits for each answer, so that none comes after the step.
		if a.Ended || a.Answered == a.Sent && (c.over() || turn(c)) {
			return
		}
		if s.Now >= until {
			s.fail("%s is not done with %s after %d minutes", a.name, c.name, maxChase/time.Minute)
		}
	}
}

func (c *chase) over() bool {
	a := c.actor
	return c.refused || a.Arrival.Epoch != c.epoch || a.Entities[c.id] == nil ||
		a.me().Status.State == proto.State_SLAIN
}

// retries reports whether an answer only means trying again. Any other refusal ends the chase.
func (c *chase) retries(answer *proto.Answer) bool {
	switch {
	case answer.Seq <= c.before || answer.Refusal == proto.Reason_NONE:
		return false
	case c.final:
	case answer.Refusal == proto.Reason_COOLDOWN || answer.Refusal == proto.Reason_OUT_OF_RANGE:
		c.nextBlow = c.Now.Add(time.Duration(answer.WaitMs) * time.Millisecond)
		return true
	}
	c.refused = true
	return false
}

// closeIn walks to the nearest free cell beside the entity, and walks again when that is another.
func (c *chase) closeIn() {
	cellOf := func(id uint64) nav.Cell {
		x, y := c.actor.Position(id, int64(c.Now))
		return geom.Point{X: x, Y: y}.Cell()
	}
	grid, from, to := c.gridOf(c.actor), cellOf(c.actor.Arrival.Self), cellOf(c.id)
	me := c.actor.me()
	around := nav.Rect{X: to.X - 1, Y: to.Y - 1, Width: 3, Height: 3}
	if c.walked && around.Holds(c.goal, nil) && (from != c.goal || me.Vx != 0 || me.Vy != 0) {
		return
	}
	goal, least := to, math.Inf(1)
	for cell := range around.Cells {
		far := math.Hypot(float64(cell.X-from.X), float64(cell.Y-from.Y))
		open := grid.Free(cell) && grid.WarpAt(cell) < 0 && (!grid.Free(to) || grid.Clear(cell, to))
		if open && cell != from && far < least {
			goal, least = cell, far
		}
	}
	c.goal, c.walked = goal, true
	c.do(c.actor, "walk {x: %d y: %d}", goal.X, goal.Y)
}

func approach(s *stage, a *actor, args []string) {
	s.pursue(a, args, func(c *chase) bool {
		if o := a.Entities[c.id].Object; o != nil {
			return c.approachObject(o)
		}
		if s.distance(a, c.id) > besideDistance {
			c.closeIn()
			return false
		}
		return a.me().Vx == 0 && a.me().Vy == 0
	})
}

func fight(s *stage, a *actor, args []string) {
	s.pursue(a, args, func(c *chase) bool {
		reach := float64(max(a.Arrival.Reach, a.Self.Reach)) / proto.UnitsPerCell
		switch {
		case a.Entities[c.id].Status.Health == 0:
			return true
		case s.distance(a, c.id) > min(reach, besideDistance):
			c.closeIn()
		case s.Now >= c.nextBlow:
			s.do(a, "attack: %d", c.id)
			c.nextBlow = s.Now.Add(max(time.Duration(a.Arrival.CooldownMs)*time.Millisecond, 5*tick))
		}
		return false
	})
}
