package npcs

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
)

const (
	// lookPause is the time between an NPC's looks at whether its walk or a talk is over.
	lookPause clock.Time = 200
	// patience is how long an NPC stands for one who says nothing more.
	patience = time.Minute
)

// progress is how far an NPC is with the walk to its goal.
type progress uint8

const (
	resting progress = iota
	// toSetOut has a goal, and has yet to start or has been stopped.
	toSetOut
	underWay
)

// mind is where an NPC belongs, and where it is going.
type mind struct {
	post int // in the map's
	// point is the index in its patrol of the one that it goes to next.
	point int

	progress progress
	goal     nav.Cell
	from     nav.Cell // where it last set out
	ordered  bool     // a handler has chosen the goal

	// listeners may still be talking to it. It stands for them until patientUntil.
	listeners    []entity.ID
	patientUntil clock.Time
}

func (n *Rules) roams(e *entity.Entity) bool {
	post := n.PostOf(e)
	return post.Wander > 0 || len(post.Patrol) > 0
}

// wake has an NPC follow its kind and its post, which may have changed.
func (n *Rules) wake(e *entity.Entity) {
	if e.Stats.Speed != e.NPC.Speed {
		e.Stats.Speed = e.NPC.Speed
		n.z.Movement.SpeedChanged(e)
	}
	if m := n.minds.Of(e); !n.think.IsSet(e) && (m.progress != resting || n.roams(e)) {
		n.think.Set(e, n.z.Now+lookPause)
	}
}

// Send has an NPC walk to a cell, once nobody talks to it. After its pause there, it takes up its own walks again.
func (n *Rules) Send(e *entity.Entity, goal nav.Cell) zone.Refusal {
	if !n.z.Map.Grid.Free(goal) { // as an edge is
		return zone.Refuse(proto.Reason_BLOCKED)
	}
	if refused := n.z.Movement.Paths.Walk(e, goal, 0); refused != zone.Accepted {
		return refused
	}
	m := n.minds.Of(e)
	m.progress, m.goal, m.from, m.ordered = underWay, goal, e.Position.Cell(), true
	n.dropListeners(e, m)
	if len(m.listeners) > 0 {
		n.stand(e, m)
	}
	n.think.Set(e, n.z.Now+lookPause)
	return zone.Accepted
}

// attend has an NPC stand for a character that deals with it.
func (n *Rules) attend(e, listener *entity.Entity) {
	m := n.minds.Of(e)
	n.dropListeners(e, m)
	if !slices.Contains(m.listeners, listener.ID) {
		m.listeners = append(m.listeners, listener.ID)
	}
	m.patientUntil = n.z.Now.Add(patience)
	if m.progress == underWay {
		n.stand(e, m)
		n.z.Movement.Face(e, listener.Position.Minus(e.Position))
	}
}

func (n *Rules) stand(e *entity.Entity, m *mind) {
	n.z.Movement.Halt(e)
	m.progress = toSetOut
}

// dropListeners forgets those who have ended their talk with an NPC, or have gone out of its reach.
func (n *Rules) dropListeners(e *entity.Entity, m *mind) {
	m.listeners = slices.DeleteFunc(slices.Clone(m.listeners), func(id entity.ID) bool {
		listener := n.z.Entities.Get(id)
		if listener == nil || n.z.Now >= m.patientUntil {
			return true
		}
		partner, _ := n.partner(listener)
		return partner != e
	})
}

func (n *Rules) act(e *entity.Entity) {
	m := n.minds.Of(e)
	n.dropListeners(e, m)
	switch here := e.Position.Cell(); {
	case len(m.listeners) > 0, m.progress == underWay && n.z.Movement.Paths.WalksTo(e, m.goal):
	case m.progress == resting && !n.roams(e):
		return
	case m.progress == resting:
		m.goal, m.ordered = n.nextGoal(e, m), false
		n.setOut(e, m)
	case m.progress == underWay && (here == m.goal || here == m.from):
		n.rest(e, m)
		return
	default: // a talk, a door or the sleep of the zone has stopped it
		n.setOut(e, m)
	}
	n.think.Set(e, n.z.Now+lookPause)
}

// setOut leaves it to the NPC's next look to find that it has got nowhere.
func (n *Rules) setOut(e *entity.Entity, m *mind) {
	m.progress, m.from = underWay, e.Position.Cell()
	n.z.Movement.Paths.Walk(e, m.goal, 0)
}

// rest ends a walk, whether or not it has led to its goal.
func (n *Rules) rest(e *entity.Entity, m *mind) {
	m.progress = resting
	if m.ordered {
		dispatch.Notify(n.z.Handlers, event.Arrive{ID: e.ID, Kind: e.NPC.Kind, Reached: e.Position.Cell() == m.goal})
	}
	if n.roams(e) {
		n.think.Set(e, n.z.Now.Add(e.NPC.Pause)+1)
	}
}

// nextGoal returns the next point of an NPC's patrol, or a cell near its post.
func (n *Rules) nextGoal(e *entity.Entity, m *mind) nav.Cell {
	post, grid := n.PostOf(e), n.z.Map.Grid
	if len(post.Patrol) > 0 {
		point := m.point % len(post.Patrol)
		m.point = point + 1
		return post.Patrol[point]
	}
	goal, wander := post.Cell, int32(post.Wander)
	goal.X += n.z.Random.Int32N(2*wander+1) - wander
	goal.Y += n.z.Random.Int32N(2*wander+1) - wander
	if !grid.Free(goal) || grid.WarpAt(goal) != nav.NoWarp || !grid.Clear(post.Cell, goal) {
		return post.Cell // it keeps to where its post can be seen from
	}
	return goal
}
