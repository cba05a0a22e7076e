package bot

import (
	"slices"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
)

// maxRemembered is how many places a bot keeps in mind.
const maxRemembered = 16

// traveller is the part of a behaviour that gets about on foot.
type traveller struct {
	remembered []*proto.Place // where the warps that it has seen lead
	goal       *proto.Place
	waypoint   *nav.Cell // the server's answer, not yet acted on
	asking     bool
}

func (t *traveller) onWaypoint(w *proto.Waypoint) {
	t.asking, t.waypoint = false, &nav.Cell{X: w.GetCell().GetX(), Y: w.GetCell().GetY()}
}

// forgetWay drops what only held on the last map.
func (t *traveller) forgetWay() { t.asking, t.waypoint = false, nil }

// elsewhere returns a place on another map that the bot knows of, or nil. It keeps out of dungeons.
func (t *traveller) elsewhere(b *Bot) *proto.Place {
	if b.config.At != nil {
		return nil
	}
	view := b.session.View
	if exits := view.Area.Onward; len(exits) > 0 {
		if exit := oneOf(b, exits...); !slices.Contains(t.remembered, exit) {
			t.remembered = append(t.remembered[max(0, len(t.remembered)+1-maxRemembered):], exit)
		}
	}
	known := view.Area.Onward
	if len(known) == 0 || b.random.IntN(4) == 0 {
		known = t.remembered
	}
	for _, i := range b.random.Perm(len(known)) {
		if known[i].GetMap() != view.Map {
			return known[i]
		}
	}
	return nil
}

// travel takes the next step towards the goal, and reports whether there is one.
func (t *traveller) travel(b *Bot) bool {
	if t.goal == nil || t.goal.Map == b.session.View.Map {
		t.goal = nil
		return false
	}
	underWay := t.followWay(b)
	if underWay {
		return true
	}
	if door, ok := b.sight().warpTo(t.goal); ok {
		b.do(client.Walk(door))
	} else {
		t.askWay(b, t.goal)
	}
	return true
}

// followWay walks to the waypoint, and reports whether the bot is under way or
// still waits for one.
func (t *traveller) followWay(b *Bot) bool {
	if t.waypoint != nil {
		b.do(client.Walk(*t.waypoint))
		t.waypoint = nil
	}
	return t.asking || b.walking()
}

func (t *traveller) askWay(b *Bot, to *proto.Place) {
	t.asking = true
	b.do(client.AskWay(to))
}

// roam walks somewhere near.
func (t *traveller) roam(b *Bot) {
	const radius = 12
	if to, ok := b.random.cellNear(b.session.View.Area.Grid, b.sight().cell(), radius); ok {
		b.do(client.Walk(to))
	}
}

func (b *Bot) walking() bool {
	return b.session.View.Me().Velocity != world.Point{} || b.session.Unanswered() > 0
}
