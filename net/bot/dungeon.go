package bot

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// stage is how far a band has come. Each ends when all its bots stand ready.
type stage uint8

const (
	assembling stage = iota + 1 // at the start, in no party
	forming
	entering
	delving // it fights, dies at its first kill, comes back, and fights on to the far end
	exiting
	parting
)

// delver is the brain of the scenario Dungeon.
type delver struct {
	player
	done          stage
	farEnd        nav.Cell // of the dungeon
	back          bool     // from the wipe
	invited       bool
	speakAt       time.Time
	rollsAt       time.Time // when a new node will have sent them
	unseen, apart time.Time // since when
}

func (d *delver) arrived(b *Bot) {
	d.player.arrived(b)
	d.leaveAt = b.now // so that it picks no fights by itself
	if b.crossing {
		d.rollsAt = b.now.Add(speechPause)
	}
}

func (d *delver) revived(b *Bot, n Note) {
	d.arrived(b)
	band := b.config.Band
	band.with(b, func(*bandsman) { d.back = band.fell })
	if d.back && n.Way == proto.Revival_AT_ENTRANCE {
		b.violate(client.SplitParty, "it died with its party, and came back outside their dungeon")
	}
}

func (d *delver) failed(b *Bot, seq uint32, reason proto.Reason) {
	if d.player.failed(b, seq, reason); reason == proto.Reason_TOO_MANY_DUNGEONS {
		b.err = &client.Refusal{Reason: reason, Detail: "raise dungeons.max"}
	}
}

func (d *delver) think(b *Bot) time.Duration {
	switch {
	case len(b.session.Welcome.GetDungeons()) == 0:
		b.err = errors.New("the world has no warp into a private map")
	case d.done == parting:
		return 5 * time.Second
	case b.crossing || b.now.Before(d.rollsAt):
	case d.play(b):
		d.muster(b)
	}
	return thinkPause
}

// play works at the present stage, and reports whether the bot stands ready at its end.
func (d *delver) play(b *Bot) bool {
	start, view := b.session.Welcome.GetStart(), b.session.View
	switch d.done + 1 {
	case assembling:
		if !b.within(proto.UnitsPerCell, start) {
			b.setOut(client.Teleport(start))
			return false
		}
		return d.part(b)
	case forming:
		return d.form(b)
	case entering:
		return d.goTo(b, b.session.Welcome.Dungeons[0])
	case delving:
		return d.goTo(b, b.session.Welcome.Dungeons[0]) && d.delve(b)
	case exiting:
		return !view.Dungeon || d.goTo(b, start)
	}
	return d.part(b)
}

// petition sends one, unless that would be too soon after the last.
func (d *delver) petition(b *Bot, verb proto.Petition_Verb, name string) {
	if b.now.After(d.speakAt) {
		d.speakAt = b.now.Add(speechPause)
		b.do(client.Petition(proto.Roll_PARTY, verb, name))
	}
}

func (d *delver) part(b *Bot) bool {
	if len(b.session.Circles.Party) > 0 {
		d.petition(b, proto.Petition_LEAVE, "")
	}
	return len(b.session.Circles.Party) == 0
}

func (d *delver) form(b *Bot) bool {
	names, circles := b.config.Band.names, &b.session.Circles
	missing := slices.DeleteFunc(slices.Clone(names[1:]), b.isMate)
	// It accepts until that shows, as a petition to another node may be lost.
	d.invited = d.invited || slices.ContainsFunc(circles.Invitations, func(i *proto.Invitation) bool { return i.From == names[0] })
	if len(missing) > 0 && b.session.View.Me().Name == names[0] {
		d.petition(b, proto.Petition_ADD, missing[0])
	} else if d.invited && !b.isMate(names[0]) {
		d.petition(b, proto.Petition_ACCEPT, names[0])
	}
	return len(missing) == 0
}

// goTo walks to the map of a place, and reports whether the bot is on it.
func (d *delver) goTo(b *Bot, to *proto.Place) bool {
	d.goal = to
	return !d.travel(b)
}

// advance fights whatever is in sight, and then walks to a cell. It reports whether it is there.
func (d *delver) advance(b *Bot, to nav.Cell) bool {
	foe := cmp.Or(d.chooseFoe(b), b.nearest(func(e *client.Entity) bool { return d.mayFight(e) && b.canWalkTo(e) }))
	switch {
	case b.useBag() || b.castSomething(foe) || d.loot(b):
	case foe != nil:
		if foe.ID != d.foe {
			d.engage(foe)
		}
		d.fight(b, foe)
	case b.position().Cell() == to:
		return true
	case !b.walking():
		b.do(client.Walk(to))
	}
	return false
}

// delve advances to the far end. At the band's first kill its leader wipes it out.
func (d *delver) delve(b *Bot) bool {
	band, there, strikes := b.config.Band, d.advance(b, d.farEnd), false
	band.with(b, func(own *bandsman) {
		band.blooded = band.blooded || b.kills > 0 || there
		strikes = own == &band.states[0] && band.blooded && !band.fell
		band.fell = band.fell || strikes
	})
	for i := 0; strikes && i < len(band.names); i++ {
		b.do(client.Smite(band.names[i]))
	}
	return there && d.back
}

// muster ends the stage once all stand ready, and each has seen the rest.
func (d *delver) muster(b *Bot) {
	band, this, passed := b.config.Band, d.done+1, false
	band.with(b, func(own *bandsman) {
		if own.ready = this; own.checked < this && band.all(func(s bandsman) bool { return s.ready >= this }) && d.seesAll(b, this) {
			own.checked = this
		}
		passed = band.all(func(s bandsman) bool { return s.checked >= this })
	})
	if !passed {
		return
	}
	switch d.done, d.unseen = this, (time.Time{}); this {
	case entering:
		d.farEnd = farthest(b.session.View.Area.Grid, b.position().Cell())
		b.note(Note{Kind: Delved, Count: int(b.session.View.Shard)})
	case parting:
		b.note(Note{Kind: Cleared})
		band.with(b, func(own *bandsman) {
			if own.checked++; band.all(func(s bandsman) bool { return s.checked > parting }) {
				band.GiveUp()
			}
		})
	}
}

// farthest returns the cell that it takes the most straight steps to walk to from another.
func farthest(grid *nav.Grid, from nav.Cell) nav.Cell {
	open, seen := []nav.Cell{from}, map[nav.Cell]bool{from: true}
	for ; len(open) > 0; open = open[1:] {
		from = open[0]
		for _, next := range []nav.Cell{{X: from.X + 1, Y: from.Y}, {X: from.X - 1, Y: from.Y}, {X: from.X, Y: from.Y + 1}, {X: from.X, Y: from.Y - 1}} {
			if !seen[next] && grid.Free(next) && grid.WarpAt(next) == nav.NoWarp {
				open, seen[next] = append(open, next), true
			}
		}
	}
	return from
}
