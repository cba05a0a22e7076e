package bot

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

const (
	// sightTimeout is how long a band that stands together may take to see each other.
	sightTimeout = 20 * time.Second
	// splitTimeout allows for a mate's handoff that has not been reported yet.
	splitTimeout = 3 * time.Second
)

// seesAll checks that the bot has each of its band in sight, and on its party's roll with the
// right place and some health.
func (d *dungeonRunner) seesAll(b *Bot, at stage) bool {
	view, names := b.session.View, b.config.Band.names
	hidden := slices.IndexFunc(names, func(name string) bool {
		named := func(e *client.Entity) bool { return e.Name == name }
		listed := func(m *proto.Member) bool {
			return m.Name == name && m.Place.GetMap() == view.Map && m.Shard == view.Shard && m.Health > 0
		}
		return b.sight().nearest(named) == nil || !slices.ContainsFunc(b.session.Circles.Party, listed)
	})
	if hidden < 0 || len(names) == 1 || at == assembling || at == disbanding {
		return true
	}
	d.unseen = cmp.Or(d.unseen, b.now)
	if b.now.Sub(d.unseen) <= sightTimeout {
		return false
	}
	b.violate(client.UnseenMate, fmt.Sprintf("it did not see %s in %s/%d", names[hidden], view.Map, view.Shard))
	return true
}

// checkBand is called at each thought, in any state of life. Once a band has formed, those on
// one map must be in one shard, and its dungeon must stay the same.
func (d *dungeonRunner) checkBand(b *Bot) {
	band, view := b.config.Band, b.session.View
	if d.done < forming || d.done >= exiting {
		return
	}
	band.with(b, func(own *memberState) {
		own.area, own.shard = view.Map, view.Shard
		if view.Map == b.session.Welcome.Dungeons[0].Map {
			if was := cmp.Or(band.shard, view.Shard); was != view.Shard {
				b.violate(client.SplitParty, fmt.Sprintf("its party had dungeon %d, and it is in %d", was, view.Shard))
			}
			band.shard = view.Shard
		}
		if band.all(func(s memberState) bool { return s.area != own.area || s.shard == own.shard }) {
			d.apart = time.Time{}
			return
		}
		d.apart = cmp.Or(d.apart, b.now)
		if b.now.Sub(d.apart) > splitTimeout {
			d.apart = time.Time{}
			b.violate(client.SplitParty,
				fmt.Sprintf("it is in %s/%d, and a mate is in another shard of that map", view.Map, view.Shard))
		}
	})
}
