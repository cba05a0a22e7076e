package bot

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// BandSize is the most bots in a [Band].
const BandSize = 5

// Band is what the bots of one party share in the scenario [Dungeon], as players would over
// voice chat. The first of them leads. It is safe for concurrent use.
type Band struct {
	names []string // of their characters
	done  chan struct{}
	end   sync.Once

	mu     sync.Mutex
	states []memberState
	// Its dungeon's number, and whether there has been a kill and a wipe in that.
	shard          uint32
	hadKill, wiped bool
}

// memberState is what one bot has told the others.
type memberState struct {
	// It stands ready at the end of one stage, and has checked that of another.
	ready, checked stage
	area           string
	shard          uint32
}

// NewBand returns the band of the bots with these names.
func NewBand(names ...string) *Band {
	b := &Band{done: make(chan struct{}), states: make([]memberState, len(names))}
	for _, name := range names {
		b.names = append(b.names, proto.BotPrefix+name)
	}
	return b
}

// Done is closed once the band has finished, or has given up.
func (b *Band) Done() <-chan struct{} { return b.done }

// GiveUp says that nobody should wait for the band.
func (b *Band) GiveUp() { b.end.Do(func() { close(b.done) }) }

// with lets a bot read and change the band, and its own state in that.
func (b *Band) with(bot *Bot, do func(own *memberState)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	do(&b.states[slices.Index(b.names, proto.BotPrefix+bot.config.Name)])
}

// all must be called within with.
func (b *Band) all(holds func(memberState) bool) bool {
	return !slices.ContainsFunc(b.states, func(s memberState) bool { return !holds(s) })
}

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
