package bot

import (
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// warper is the behaviour of the scenario Warp. It teleports if the server allows
// that, and otherwise runs from warp to warp.
type warper struct {
	traveller
	lastTrip  time.Time
	stuckHere bool // it cannot change shard on this map
}

func (w *warper) arrived(b *Bot) {
	w.forgetWay()
	w.stuckHere = false
	w.thinkSoon(b)
}

func (w *warper) revived(b *Bot, _ Note) { w.arrived(b) }

func (w *warper) failed(b *Bot, _ uint32, reason proto.Reason) {
	w.forgetWay()
	// If a node was out of reach, the next try may find a shard on this one, so it waits for the usual pause.
	w.goal, w.stuckHere = nil, reason != proto.Reason_NODE_UNREACHABLE
	if w.stuckHere {
		w.thinkSoon(b)
	}
}

// thinkSoon plans the next thought for as soon as the server's limit allows. A trip
// may take a second message, for the map.
func (w *warper) thinkSoon(b *Bot) {
	gap := 2 * time.Second / time.Duration(max(1, b.session.Welcome.GetMessagesPerSecond()))
	b.thinkAt = w.lastTrip.Add(gap)
	if b.thinkAt.Before(b.now) {
		b.thinkAt = b.now
	}
}

func (w *warper) think(b *Bot) time.Duration {
	travelling := w.travel(b)
	if travelling {
		return thinkPause
	}
	w.lastTrip = b.now
	to := w.elsewhere(b)
	switch {
	case !w.stuckHere && (to == nil || b.random.IntN(3) == 0):
		b.changeShard()
	case to == nil:
		w.stuckHere = false // try again after the pause
	case b.session.Account.GetTestCommands():
		b.startTrip(client.Teleport(to))
	default:
		w.goal = to
		w.travel(b)
	}
	return thinkPause
}

// changeShard asks for any other shard, with no cooldown if the server allows that.
func (b *Bot) changeShard() {
	if b.session.Account.GetTestCommands() {
		b.startTrip(client.ForceShard(0))
	} else {
		b.startTrip(client.ChangeShard(0))
	}
}
