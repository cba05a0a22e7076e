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
	clearing // it fights, dies at its first kill, comes back, and fights on to the far end
	exiting
	disbanding
)

// dungeonRunner is the behaviour of the scenario Dungeon.
type dungeonRunner struct {
	player
	done          stage
	farEnd        nav.Cell // of the dungeon
	back          bool     // from the wipe
	invited       bool
	speakAt       time.Time
	rollsAt       time.Time // when a new node will have sent them
	unseen, apart time.Time // since when
}

func (d *dungeonRunner) arrived(b *Bot) {
	d.player.arrived(b)
	d.leaveAt = b.now // so that it picks no fights by itself
	if b.crossing {
		d.rollsAt = b.now.Add(speechPause)
	}
}

func (d *dungeonRunner) revived(b *Bot, n Note) {
	d.arrived(b)
	band := b.config.Band
	band.with(b, func(*memberState) { d.back = band.wiped })
	if d.back && n.Way == proto.Revival_AT_ENTRANCE {
		b.violate(client.SplitParty, "it died with its party, and came back outside their dungeon")
	}
}

func (d *dungeonRunner) failed(b *Bot, seq uint32, reason proto.Reason) {
	d.player.failed(b, seq, reason)
	if reason == proto.Reason_TOO_MANY_DUNGEONS {
		b.err = &client.Refusal{Reason: reason, Detail: "raise dungeons.max"}
	}
}

func (d *dungeonRunner) think(b *Bot) time.Duration {
	switch {
	case len(b.session.Welcome.GetDungeons()) == 0:
		b.err = errors.New("the world has no warp into a private map")
	case d.done == disbanding:
		return 5 * time.Second
	case b.crossing || b.now.Before(d.rollsAt):
	default:
		ready := d.play(b)
		if ready {
			d.finishStage(b)
		}
	}
	return thinkPause
}

// play works at the present stage, and reports whether the bot stands ready at its end.
func (d *dungeonRunner) play(b *Bot) bool {
	start, view := b.session.Welcome.GetStart(), b.session.View
	switch d.done + 1 {
	case assembling:
		if !b.sight().within(proto.UnitsPerCell, start) {
			b.startTrip(client.Teleport(start))
			return false
		}
		return d.leaveParty(b)
	case forming:
		return d.form(b)
	case entering:
		return d.goTo(b, b.session.Welcome.Dungeons[0])
	case clearing:
		return d.goTo(b, b.session.Welcome.Dungeons[0]) && d.clearDungeon(b)
	case exiting:
		return !view.Dungeon || d.goTo(b, start)
	}
	return d.leaveParty(b)
}

// petition sends one, unless that would be too soon after the last.
func (d *dungeonRunner) petition(b *Bot, verb proto.Petition_Verb, name string) {
	if b.now.After(d.speakAt) {
		d.speakAt = b.now.Add(speechPause)
		b.do(client.Petition(proto.Roll_PARTY, verb, name))
	}
}

func (d *dungeonRunner) leaveParty(b *Bot) bool {
	if len(b.session.Circles.Party) > 0 {
		d.petition(b, proto.Petition_LEAVE, "")
	}
	return len(b.session.Circles.Party) == 0
}

func (d *dungeonRunner) form(b *Bot) bool {
	names, circles := b.config.Band.names, &b.session.Circles
	missing := slices.DeleteFunc(slices.Clone(names[1:]), b.isMate)
	// It accepts until that shows, as a petition to another node may be lost.
	d.invited = d.invited || slices.ContainsFunc(circles.Invitations, func(i *proto.Invitation) bool {
		return i.From == names[0]
	})
	if len(missing) > 0 && b.session.View.Me().Name == names[0] {
		d.petition(b, proto.Petition_ADD, missing[0])
	} else if d.invited && !b.isMate(names[0]) {
		d.petition(b, proto.Petition_ACCEPT, names[0])
	}
	return len(missing) == 0
}

// goTo walks to the map of a place, and reports whether the bot is on it.
func (d *dungeonRunner) goTo(b *Bot, to *proto.Place) bool {
	d.goal = to
	return !d.travel(b)
}

// advance fights whatever is in sight, and then walks to a cell. It reports whether it is there.
func (d *dungeonRunner) advance(b *Bot, to nav.Cell) bool {
	foe := cmp.Or(d.chooseFoe(b), b.sight().nearest(func(e *client.Entity) bool {
		return d.mayFight(b.session.View, e) && b.sight().canWalkTo(e)
	}))
	busy := b.useBag() || d.castSomething(b, foe) || d.loot(b)
	switch {
	case busy:
	case foe != nil:
		if foe.ID != d.foe {
			d.engage(foe)
		}
		d.fight(b, foe)
	case b.sight().position().Cell() == to:
		return true
	case !b.walking():
		b.do(client.Walk(to))
	}
	return false
}

// clearDungeon advances to the far end. At the band's first kill its leader wipes it out.
func (d *dungeonRunner) clearDungeon(b *Bot) bool {
	band, there, strikes := b.config.Band, d.advance(b, d.farEnd), false
	band.with(b, func(own *memberState) {
		band.hadKill = band.hadKill || b.kills > 0 || there
		strikes = own == &band.states[0] && band.hadKill && !band.wiped
		band.wiped = band.wiped || strikes
	})
	for i := 0; strikes && i < len(band.names); i++ {
		b.do(client.Smite(band.names[i]))
	}
	return there && d.back
}

// finishStage ends the stage once all stand ready, and each has seen the rest.
func (d *dungeonRunner) finishStage(b *Bot) {
	band, this, passed := b.config.Band, d.done+1, false
	band.with(b, func(own *memberState) {
		own.ready = this
		allReady := band.all(func(s memberState) bool { return s.ready >= this })
		checked := own.checked < this && allReady && d.seesAll(b, this)
		if checked {
			own.checked = this
		}
		passed = band.all(func(s memberState) bool { return s.checked >= this })
	})
	if !passed {
		return
	}
	d.done, d.unseen = this, time.Time{}
	switch this {
	case entering:
		d.farEnd = farthest(b.session.View.Area.Grid, b.sight().cell())
		b.note(Note{Kind: Delved, Count: int(b.session.View.Shard)})
	case disbanding:
		b.note(Note{Kind: Cleared})
		band.with(b, func(own *memberState) {
			own.checked++
			if band.all(func(s memberState) bool { return s.checked > disbanding }) {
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
		neighbours := []nav.Cell{
			{X: from.X + 1, Y: from.Y}, {X: from.X - 1, Y: from.Y},
			{X: from.X, Y: from.Y + 1}, {X: from.X, Y: from.Y - 1},
		}
		for _, next := range neighbours {
			if !seen[next] && grid.Free(next) && grid.WarpAt(next) == nav.NoWarp {
				open, seen[next] = append(open, next), true
			}
		}
	}
	return from
}
