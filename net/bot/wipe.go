package bot

import (
	"fmt"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// wiper is the brain of the scenario Wipe.
type wiper struct {
	player // to defend itself afterwards
	post   *proto.Place
	tried  bool   // to get into the raid's shard
	shard  uint32 // where it stood ready; 0 until it does
	back   bool
}

func (w *wiper) failed(b *Bot, seq uint32, reason proto.Reason) {
	if w.back {
		w.player.failed(b, seq, reason)
	} else if reason == proto.Reason_FULL && w.post != nil && w.post.Map != b.session.View.Map {
		b.err = fmt.Errorf("%w: raise shards.capacity", &client.Refusal{Reason: reason, Detail: "the raid's map has no room"})
	}
}

func (w *wiper) arrived(b *Bot) {
	w.player.arrived(b)
	w.leaveAt = time.Time{} // so that it picks no fights
}

func (w *wiper) revived(b *Bot, n Note) {
	if w.arrived(b); w.shard == 0 || w.back {
		return
	}
	if n.Way != proto.Revival_IN_TOWN && n.Way != proto.Revival_BY_HEALER {
		b.checkPlace(w.post, n.Death.GetRadius())
		if got := b.session.View.Shard; got != w.shard {
			b.violate(client.WrongPlace, fmt.Sprintf("it died in shard %d, and came back in shard %d", w.shard, got))
		}
	}
	w.back = true
	b.config.Raid.Finish(b.config.Name)
}

func (w *wiper) think(b *Bot) time.Duration {
	raid, view := b.config.Raid, b.session.View
	if w.post == nil {
		w.post = raid.post(b)
	}
	switch {
	case w.back:
		if foe := w.chooseFoe(b); foe != nil {
			w.fight(b, foe)
		}
	case w.shard != 0:
		if raid.strikes(w.shard) {
			b.do(client.Smite(raid.names))
		}
	case !b.within(proto.UnitsPerCell, w.post):
		b.setOut(client.Teleport(w.post))
	case view.Shard != raid.shard && !w.tried:
		w.tried = true
		b.setOut(client.ChangeShard(raid.shard))
	default:
		w.shard = view.Shard
		raid.stand(b.config.Name)
	}
	return thinkPause
}
