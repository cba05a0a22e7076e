package bot

import (
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// NoteKind is what a [Note] tells of.
type NoteKind uint8

// The kinds of note, each with the fields that it sets besides Map.
const (
	LoggedIn  NoteKind = iota // Took
	Answered                  // Took, Refusal
	HandedOff                 // Took, if a command began it
	Walked                    // it is on the move
	Killed
	Died
	Revived  // Took, since the death
	Updated  // Count: of entities that entered, moved or changed
	Violated // Violation
)

// Note is something that happened to a bot.
type Note struct {
	Kind      NoteKind
	Map       string
	Took      time.Duration
	Refusal   proto.Reason
	Count     int
	Violation client.Violation
}

func (b *Bot) note(n Note) {
	if b.config.Note == nil {
		return
	}
	if view := b.session.View; view != nil {
		n.Map = view.Map
	}
	b.config.Note(n)
}

func (b *Bot) arrive() {
	switch {
	case !b.online:
		b.online = true
		b.note(Note{Kind: LoggedIn, Took: b.now.Sub(b.started)})
		if b.leaving {
			b.send(client.Leave())
		}
	case b.trip.seq != 0:
		b.note(Note{Kind: HandedOff, Took: b.now.Sub(b.trip.since)})
	default:
		b.note(Note{Kind: HandedOff})
	}
	b.trip, b.thinkAt = trip{}, b.now
	b.brain.arrived(b)
}

func (b *Bot) see(update *proto.View) {
	view := b.session.View
	if view == nil {
		return
	}
	if n := len(update.Enters) + len(update.Moved) + len(update.Statuses); n > 0 {
		b.note(Note{Kind: Updated, Count: n})
	}
	for _, event := range update.Events {
		b.witness(event)
	}
	for _, a := range update.Answers {
		if len(b.waiting) > 0 {
			b.note(Note{Kind: Answered, Took: b.now.Sub(b.waiting[0]), Refusal: a.Refusal})
			b.waiting = b.waiting[1:]
		}
		if a.Refusal != proto.Reason_NONE {
			b.failed(a.Seq, a.Refusal)
		}
	}
	if me := view.Me(); me != nil {
		b.feel(me)
	}
}

func (b *Bot) witness(event *proto.Event) {
	switch what := event.What.(type) {
	case *proto.Event_Hit:
		if what.Hit.Fatal && what.Hit.Attacker == b.session.View.Self {
			b.note(Note{Kind: Killed})
		}
	case *proto.Event_Failure:
		b.failed(what.Failure.Seq, what.Failure.Reason)
	case *proto.Event_Waypoint:
		b.brain.shownWay(what.Waypoint)
	}
}

func (b *Bot) failed(seq uint32, reason proto.Reason) {
	if seq == b.trip.seq {
		b.trip = trip{}
	}
	b.brain.failed(b, reason)
}

// feel notices the bot's own death, and its return to life.
func (b *Bot) feel(me *client.Entity) {
	switch dead := me.State == proto.State_SLAIN; {
	case dead && b.diedAt.IsZero():
		b.diedAt = b.now
		b.note(Note{Kind: Died})
	case !dead && !b.diedAt.IsZero():
		b.note(Note{Kind: Revived, Took: b.now.Sub(b.diedAt)})
		b.diedAt = time.Time{}
	}
}

// mourn is what every bot does while it is dead.
func (b *Bot) mourn() time.Duration {
	b.setOut(client.Release())
	return thinkPause
}
