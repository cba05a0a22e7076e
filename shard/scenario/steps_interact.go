package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
)

// interactArea is objects, and the cells that they block.
func interactArea() area {
	return area{
		title: "Objects",
		actions: []action{
			{"interact", "NAME...", "Starts to use an object.",
				func(s *stage, a *actor, args []string) { s.do(a, "interact: %d", s.find(a, args...)) }},
			{"work", "NAME...", "Walks up to an object in sight, and uses it. Time passes until that is done.", work},
			{"barriers", "", "Shows the cells that closed doors and other objects block, beside the walls.",
				tellBarriers},
		},
		message: func(_ *stage, a *actor, m *proto.ServerMessage) {
			if m.GetArrival() != nil {
				*stateOf[objectsState](a) = objectsState{}
			}
		},
		view: narrateStates,
		event: func(_ *stage, a *actor, e *proto.Event) {
			if begun := e.GetActivity(); begun != nil && begun.Actor == a.Arrival.Self {
				stateOf[objectsState](a).activity = begun
			}
		},
		look: func(_ *stage, a *actor, e *proto.Entity) string {
			if state := objectState(a, e); state != "" {
				return ", " + state
			}
			return ""
		},
		names: func(w *content.World, byKind map[string]string) {
			for kind, o := range w.Objects {
				byKind[kind] = cmp.Or(byKind[kind], o.Name) // a mob or an NPC may have the same kind
			}
		},
	}
}

// objectsState is what a client has been told of objects since it arrived.
type objectsState struct {
	barriers []uint32
	own      *proto.ObjectStates
	// seen has the state in which it last saw each object.
	seen     map[uint64]string
	activity *proto.Activity
}

func objectState(a *actor, e *proto.Entity) string {
	return e.Object.StateFor(e.Status.Id, e.Appearance, stateOf[objectsState](a).own).GetName()
}

// narrateStates tells of each object in sight that has gone into another state.
func narrateStates(s *stage, a *actor, v *proto.View) {
	known := stateOf[objectsState](a)
	known.own = cmp.Or(v.ObjectStates, known.own)
	if v.Barriers != nil {
		known.barriers = v.Barriers.AppliedTo(known.barriers)
	}
	if len(v.Enters)+len(v.Appearances) == 0 && v.ObjectStates == nil {
		return
	}
	before := known.seen
	known.seen = map[uint64]string{}
	for _, id := range a.objectsInSight() {
		e := a.Entities[id]
		known.seen[id] = objectState(a, e)
		switch was, seen := before[id]; {
		case !seen || was == known.seen[id]:
		case e.Object.Personal:
			s.tell("%s at %s is %s for %s", e.Name, cells(e.X, e.Y), known.seen[id], a.name)
		default:
			s.tell("%s at %s is %s", e.Name, cells(e.X, e.Y), known.seen[id])
		}
	}
}

// objectsInSight is in order of id.
func (a *actor) objectsInSight() (ids []uint64) {
	for id, e := range a.Entities {
		if e.Object != nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// gridOf returns what an actor's client believes to block it.
func (s *stage) gridOf(a *actor) *nav.Grid {
	return s.worldMap(a.Arrival.Map).Grid.WithBarriers(stateOf[objectsState](a).barriers)
}

func tellBarriers(s *stage, a *actor, _ []string) {
	s.mustHaveArrived(a)
	grid := s.gridOf(a)
	width, blocked := uint32(grid.Bounds().Width), []string{}
	for _, index := range grid.Barriers() {
		blocked = append(blocked, fmt.Sprintf("%d,%d", index%width, index/width))
	}
	s.tell("%s is barred from %s", a.name, cmp.Or(strings.Join(blocked, " "), "nowhere"))
}

// approachObject walks to the nearest cell beside an object, and reports whether the actor stands there.
func (c *chase) approachObject(o *proto.Object) (done bool) {
	a := c.actor
	x, y := a.Position(a.Arrival.Self, int64(c.Now))
	here := geom.Point{X: x, Y: y}.Cell()
	if !c.walked {
		area := nav.Rect{X: o.X, Y: o.Y, Width: int32(o.Width), Height: int32(o.Height)}
		goal, found := c.gridOf(a).Beside(area, here)
		if !found {
			c.fail("%s has no way to stand beside %s", a.name, c.name)
		}
		c.goal, c.walked = goal, true
		if goal != here {
			c.do(a, "walk {x: %d y: %d}", goal.X, goal.Y)
		}
	}
	return here == c.goal && a.me().Vx == 0 && a.me().Vy == 0
}

func work(s *stage, a *actor, args []string) {
	known, begun := stateOf[objectsState](a), false
	s.pursue(a, args, func(c *chase) bool {
		o := a.Entities[c.id].Object
		switch {
		case o == nil:
			s.fail("%s is not an object", c.name)
		case begun:
			return known.activity == nil || known.activity.Interrupted || uint64(s.Now) >= known.activity.Ends
		case c.approachObject(o):
			known.activity, begun, c.final = nil, true, true
			s.do(a, "interact: %d", c.id)
		}
		return false
	})
	s.wait(viewPause) // for the object's new state
}
