package bot

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

// NoteKind is what a [Note] tells of.
type NoteKind uint8

// The kinds of note, each with the fields that it sets besides Map.
const (
	LoggedIn  NoteKind = iota // Took
	Answered                  // Took, Refusal
	HandedOff                 // Crossed; Took, if a command began it
	Walked                    // it is on the move
	Killed
	Died     // Death
	Revived  // Death, Way; Took, unless it logged in dead
	Updated  // Count: of entities that entered, moved or changed; Moved and InSight: of others
	SawTurn  // Took: since the bot that turned planned to
	Queued   // Count: its place in line
	Violated // Violation; Death, unless it is alive
	Looted
	Traded
	Quested // it has finished one
	// It has got its character back from an earlier connection, with the bag that it
	// knew, or as Unseen, at a revision that it never heard of.
	Returned // Count: of revisions that a crash took
	Unseen
	Cast
	Heard    // a line from beyond its sight
	Rebuffed // Refusal
	Delved   // Count: the number of the dungeon that its whole band has entered
	Cleared  // its band has come out again
	// Journaled says that its journal has come.
	Journaled // Journal
	// Questing says that it has turned to a task, or with a Detail, why it has left that for now.
	Questing // Task, Detail; Failed, if trying again is unlikely to help
	// These three are mostly a script's own figures. Reports list each under its Name.
	Timed   // Name, Took
	Counted // Name, Count: what to add
	Checked // Name, Failed; Detail, if it failed: what was wrong, and where
)

// Note is something that happened to a bot.
type Note struct {
	Kind                  NoteKind
	Map                   string
	Took                  time.Duration
	Refusal               proto.Reason
	Count, Moved, InSight int
	Death                 *proto.Death
	Journal               *proto.Journal
	Task                  *proto.Task
	Way                   proto.Revival
	Violation             client.Violation
	// Crossed says that it followed a redirect to another node.
	Crossed      bool
	Failed       bool
	Name, Detail string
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

func (b *Bot) violate(rule client.Rule, detail string) {
	b.note(Note{Kind: Violated, Violation: client.Violation{Rule: rule, Detail: detail}, Death: b.recovery.death})
}

func (b *Bot) handleArrival() {
	switch {
	case !b.online:
		b.online = true
		b.note(Note{Kind: LoggedIn, Took: b.now.Sub(b.started)})
		b.leaveIfAsked()
	case b.trip.seq != 0:
		b.note(Note{Kind: HandedOff, Crossed: b.crossing, Took: b.now.Sub(b.trip.since)})
	default:
		b.note(Note{Kind: HandedOff, Crossed: b.crossing})
	}
	b.trip, b.thinkAt = trip{}, b.now
	b.controller().arrived(b)
	b.crossing = false
}

func (b *Bot) handleView(update *proto.View) {
	view := b.session.View
	if view == nil {
		return
	}
	b.pending.countView(b.now)
	if n := len(update.Enters) + len(update.Moved) + len(update.Statuses); n > 0 {
		moved := len(update.Moved)
		if slices.Contains(update.Moved, view.Self) {
			moved--
		}
		b.note(Note{Kind: Updated, Count: n, Moved: moved, InSight: len(view.Entities) - 1})
		b.config.Stopwatch.sample(b, update)
	}
	if b.enteredAt == 0 {
		b.enteredAt = world.Time(update.Time)
	}
	if j := update.Journal; j != nil {
		if b.journal != nil && j.Finished > b.journal.Finished {
			b.note(Note{Kind: Quested})
		}
		b.journal = j
		b.note(Note{Kind: Journaled, Journal: j})
	}
	b.config.Memory.remember(b, update)
	b.recovery.noticeDeath(b, update.Self.GetDeath())
	for _, event := range update.Events {
		b.handleEvent(event)
	}
	for _, a := range update.Answers {
		if took, ok := b.pending.answer(b.now); ok {
			b.note(Note{Kind: Answered, Took: took, Refusal: a.Refusal})
		}
		if a.Refusal != proto.Reason_NONE {
			b.failed(a.Seq, a.Refusal)
		} else if a.Seq == b.pickUpSeq {
			b.note(Note{Kind: Looted})
		}
	}
}

func (b *Bot) handleEvent(event *proto.Event) {
	switch what := event.What.(type) {
	case *proto.Event_Hit:
		if what.Hit.Fatal && what.Hit.Attacker == b.session.View.Self {
			b.kills++
			b.note(Note{Kind: Killed})
		}
	case *proto.Event_Cast:
		if what.Cast.Caster == b.session.View.Self {
			b.note(Note{Kind: Cast})
		}
	case *proto.Event_Failure:
		b.failed(what.Failure.Seq, what.Failure.Reason)
	case *proto.Event_Waypoint:
		b.controller().onWaypoint(what.Waypoint)
		b.thinkNow()
	case *proto.Event_Revived:
		b.recovery.revived(b, what.Revived.Way)
	case *proto.Event_Receipt:
		b.countReceipt(what.Receipt)
	case *proto.Event_Trade:
		if what.Trade.Stage == proto.Trade_DONE {
			b.note(Note{Kind: Traded})
		}
	}
}

func (b *Bot) failed(seq uint32, reason proto.Reason) {
	if seq == b.trip.seq {
		b.trip = trip{}
		if at := b.config.At; at != nil && (reason == proto.Reason_NO_SUCH_MAP || reason == proto.Reason_BLOCKED) {
			b.err = fmt.Errorf("cannot go to %s,%d,%d: %s", at.Map, at.X, at.Y, reason.Label())
		}
	}
	b.controller().failed(b, seq, reason)
}
