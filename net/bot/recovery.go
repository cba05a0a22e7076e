package bot

import (
	"fmt"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
)

// recovery is the behaviour that brings a dead bot back to life, whatever its scenario.
type recovery struct {
	traveller
	death  *proto.Death // nil while it lives
	diedAt time.Time    // zero if it logged in dead
	asked  uint32       // the revive command that it waits on
	lost   bool         // there is no way to its corpse
}

func cellOf(p *proto.Place) nav.Cell { return nav.Cell{X: p.GetX(), Y: p.GetY()} }

func (a *recovery) arrived(*Bot) {
	a.forgetWay()
	a.asked = 0
}

func (a *recovery) failed(_ *Bot, seq uint32, reason proto.Reason) {
	a.forgetWay()
	if seq == a.asked {
		a.asked = 0
	}
	a.lost = a.lost || reason == proto.Reason_NO_PATH || reason == proto.Reason_NO_SUCH_MAP ||
		reason == proto.Reason_BLOCKED
}

func (a *recovery) think(b *Bot) time.Duration {
	view, death := b.session.View, a.death
	wait := world.Time(death.ReviveTime).Sub(view.Time(b.now))
	// Its own idea of where it is may be a step ahead of the server's.
	there := b.sight().within(death.Radius*2/3, death.Place)
	switch {
	case a.asked != 0:
	case view.Me().State == proto.State_SLAIN && death.TownTime == 0:
		b.startTrip(client.Release())
	case view.Me().State == proto.State_SLAIN || there && !death.Prevented:
		if wait <= 0 {
			a.revive(b, view.Me().State == proto.State_SLAIN)
		}
	case there || death.Prevented && (a.lost || wait <= thinkPause):
	case !a.lost:
		a.run(b)
	case b.sight().within(death.Radius, death.Graveyard):
		a.asked = b.do(client.Revive(proto.Revival_BY_HEALER))
	default:
		b.startTrip(client.Release())
	}
	return thinkPause
}

func (a *recovery) revive(b *Bot, restarting bool) {
	if restarting {
		a.asked = b.do(client.Revive(proto.Revival_HERE))
		return
	}
	w, wiping := b.behaviour.(*wiper)
	waits := wiping && w.awaitsCorpse(b)
	if !waits {
		a.asked = b.do(client.Revive(proto.Revival_AT_CORPSE))
	}
}

// run takes the next step towards the corpse.
func (a *recovery) run(b *Bot) {
	view, corpse := b.session.View, a.death.Place
	underWay := a.followWay(b)
	switch grid := view.Area.Grid; {
	case underWay:
	case corpse.Map == view.Map && grid.WarpAt(cellOf(corpse)) == nav.NoWarp &&
		grid.Connected(b.sight().cell(), cellOf(corpse)):
		b.do(client.Walk(cellOf(corpse)))
	default:
		a.askWay(b, corpse)
	}
}

// noticeDeath notices a death. A living ghost may have left for its graveyard by then.
func (a *recovery) noticeDeath(b *Bot, death *proto.Death) {
	view := b.session.View
	if death == nil {
		return
	}
	if a.death == nil {
		*a = recovery{}
		if at := world.Time(death.Time); at > b.enteredAt {
			a.diedAt = b.now.Add(at.Sub(view.Time(b.now)))
			b.note(Note{Kind: Died, Death: death})
		}
		b.thinkNow()
	}
	a.death = death
}

// revived checks that the bot has come back where it should.
func (a *recovery) revived(b *Bot, way proto.Revival) {
	note := Note{Kind: Revived, Way: way, Death: a.death}
	if !a.diedAt.IsZero() {
		note.Took = b.now.Sub(a.diedAt)
	}
	if a.death != nil && returnsToPlace(way) {
		b.checkPlace(a.death.Place, a.death.Radius)
	}
	b.note(note)
	b.behaviour.revived(b, note)
	*a = recovery{}
}

func returnsToPlace(way proto.Revival) bool {
	return way != proto.Revival_BY_HEALER && way != proto.Revival_IN_TOWN && way != proto.Revival_BY_OPERATOR &&
		way != proto.Revival_AT_ENTRANCE
}

func (b *Bot) checkPlace(want *proto.Place, radius uint32) {
	// The view may still show the ghost's last stride.
	const stride = 2 * proto.UnitsPerCell
	if view := b.session.View; view.Me() != nil && !b.sight().within(radius+stride, want) {
		b.violate(client.WrongPlace, fmt.Sprintf("it died at %s %v, and came back at %s %v",
			want.GetMap(), cellOf(want), view.Map, b.sight().position().Cell()))
	}
}
