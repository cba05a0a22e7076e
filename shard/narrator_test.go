package shard_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/zoneio"
)

// tell adds a line to what a block saw, with the seconds since the block began.
// What several clients see in one tick is told once.
func (s *stage) tell(format string, args ...any) {
	line := fmt.Sprintf("%.2f ", s.Now.Sub(s.began).Seconds()) + fmt.Sprintf(format, args...) + "\n"
	if !slices.Contains(s.told, line) {
		s.told = append(s.told, line)
	}
}

func (s *stage) listen() {
	for _, i := range s.Incidents {
		if s.tellsIncidents {
			s.tell("%s", strings.TrimSpace(fmt.Sprintf("[%s/%d] %s %s %s", i.Map, i.Shard, i.Name, i.Metric, i.Detail)))
		}
	}
	for _, e := range s.Ledger {
		if s.tellsLedger {
			s.tell("[%s] %d %s: %s → %s", e.Cause, e.Count, e.Item, s.holder(e.From), s.holder(e.To))
		}
	}
	for _, l := range s.ScriptLogs {
		skipped := strings.Repeat(fmt.Sprintf(" (and %d before)", l.Skipped), min(l.Skipped, 1))
		s.tell("[%s:%d] %s", l.File, l.Line, l.Text+skipped)
	}
	s.Incidents, s.Ledger, s.ScriptLogs = nil, nil, nil
	for _, reply := range s.replies {
		if len(reply) > 0 {
			r := <-reply
			s.tell("%s", strings.TrimSpace(fmt.Sprintf("the operator is told %s %s %s",
				r.Refusal.Label(), r.Character.Name, r.Character.Map)))
		}
	}
	for _, a := range s.cast {
		for _, m := range a.Heard {
			switch body := m.Body.(type) {
			case *proto.ServerMessage_Arrival:
				a.names = map[uint64]string{}
			case *proto.ServerMessage_Queued:
				s.tell("%s is number %d in line for %s", a.name, body.Queued.Place, body.Queued.Map)
			case *proto.ServerMessage_Social:
				s.narrateSocial(a, body.Social)
			default:
				s.narrate(a, m.GetView())
			}
		}
		a.Heard = nil
		if a.Ended && a.names != nil || a.Reason != proto.Reason_NONE {
			s.tell("%s is out: %s", a.name, a.Reason.Label())
			a.names, a.Reason = nil, proto.Reason_NONE
		}
	}
}

func (s *stage) narrate(a *actor, v *proto.View) {
	for _, id := range v.Leaves {
		if !a.quiet {
			s.tell("%s loses sight of %s", a.name, a.names[id])
		}
	}
	for _, e := range v.Enters {
		a.names[e.Status.Id] = nameOf(e)
		if e.Status.Id == a.Arrival.Self {
			s.tell("%s arrives in %s/%d at %s, epoch %d",
				a.name, a.Arrival.Map, a.Arrival.Shard, cells(e.X, e.Y), a.Arrival.Epoch)
		} else if !a.quiet {
			s.tell("%s sees %s", a.name, nameOf(e))
		}
	}
	for _, answer := range v.Answers {
		if answer.WaitMs > 0 {
			s.tell("%s refused #%d: %s, for %d ms", a.name, answer.Seq, answer.Refusal.Label(), answer.WaitMs)
		} else if answer.Refusal != proto.Reason_NONE {
			s.tell("%s refused #%d: %s", a.name, answer.Seq, answer.Refusal.Label())
		}
	}
	for _, event := range v.Events {
		s.narrateEvent(a, event)
	}
}

func nameOf(e *proto.Entity) string {
	if e.Kind == proto.Kind_CORPSE {
		return e.Name + "'s corpse"
	}
	return e.Name
}

func (s *stage) narrateEvent(a *actor, event *proto.Event) {
	switch what := event.What.(type) {
	case *proto.Event_Hit:
		verb := map[bool]string{false: "hits", true: "kills"}[what.Hit.Fatal]
		attacker := a.names[what.Hit.Attacker]
		attacker = cmp.Or(attacker, "nobody")
		// A hit is told once, and not by every witness.
		if attacker == a.name || s.actors[attacker] == nil && what.Hit.Target == a.Arrival.Self {
			s.tell("%s", strings.TrimSuffix(fmt.Sprintf("%s %s %s with %d of %s",
				attacker, verb, a.names[what.Hit.Target], what.Hit.Damage, what.Hit.Skill), " of "))
		}
	case *proto.Event_Cast:
		s.tell("%s casts %s on %s", a.names[what.Cast.Caster], what.Cast.Skill, a.names[what.Cast.Target])
	case *proto.Event_Heal:
		healer := cmp.Or(a.names[what.Heal.Healer], "nobody")
		s.tell("%s heals %s by %d", healer, a.names[what.Heal.Target], what.Heal.Amount)
	case *proto.Event_Speech:
		s.tell("%s hears %s: %s", a.name, what.Speech.Name, what.Speech.Text)
	case *proto.Event_Waypoint:
		s.tell("%s should go to %d,%d; the way is %.2f",
			a.name, what.Waypoint.Cell.X, what.Waypoint.Cell.Y, what.Waypoint.Distance)
	case *proto.Event_Announcement:
		s.tell("%s is told: %s", a.name, what.Announcement)
	case *proto.Event_Notice:
		s.tell("%s is told: %s", a.name, what.Notice)
	case *proto.Event_Message:
		s.tell("%s gets %s %s", a.name, what.Message.Name, what.Message.Json)
	case *proto.Event_Dialogue:
		a.dialogue = what.Dialogue
		s.tellDialogue(a)
	case *proto.Event_Revived:
		s.tell("%s revives: %s", a.name, what.Revived.Way.Label())
	case *proto.Event_Trade:
		a.trade = what.Trade
		if a.trade.Stage != proto.Trade_OPEN {
			s.tell("%s's trade with %s: %s", a.name, a.names[a.trade.Partner], strings.ToLower(a.trade.Stage.String()))
		}
	case *proto.Event_Failure:
		s.tell("%s failed #%d: %s", a.name, what.Failure.Seq, what.Failure.Reason.Label())
	}
}

func (s *stage) tellDialogue(a *actor) {
	d := a.dialogue
	if d.Npc == 0 {
		s.tell("%s's talk is over", a.name)
		return
	}
	line := fmt.Sprintf("%s to %s: %s", a.names[d.Npc], a.name, d.Text)
	for _, c := range d.Choices {
		line += " [" + c.Text + "]"
	}
	for i, w := range slices.Concat(d.Sells, d.Buys) {
		verb := map[bool]string{true: "sells", false: "buys"}[i < len(d.Sells)]
		line += fmt.Sprintf(" (%s %s for %d)", verb, w.Item.Name, w.Price)
	}
	s.tell("%s", line)
}

func (s *stage) tellJournal(a *actor) {
	s.tell("%s has finished %d", a.name, a.Journal.Finished)
	for _, t := range slices.Concat(a.Journal.Tasks, a.Journal.Leads) {
		s.tell("%s's %s: %s, %d/%d; %s %s at %s %d,%d", a.name, t.Quest, cmp.Or(t.Text, "on offer"), t.Have, t.Need,
			strings.ToLower(t.Goal.String()), t.Target, t.Place.GetMap(), t.Place.GetX(), t.Place.GetY())
	}
}

func (s *stage) tellView(a *actor) {
	for _, id := range slices.Sorted(maps.Keys(a.Entities)) {
		e := a.Entities[id]
		if e.Kind >= proto.Kind_CORPSE {
			s.tell("%s: %s at %s", a.name, nameOf(e), cells(e.X, e.Y))
			continue
		}
		line := fmt.Sprintf("%s at %s, %d/%d, %s", e.Name, cells(a.Position(id, int64(s.Now))),
			e.Status.Health, e.Status.MaxHealth, strings.ToLower(e.Status.State.String()))
		if e.Vx != 0 || e.Vy != 0 {
			line += fmt.Sprintf(", moving %.1f,%.1f", float64(e.Vx)/256, float64(e.Vy)/256)
		} else if e.Kind != proto.Kind_MOB {
			line += ", facing " + []string{"e", "se", "s", "sw", "w", "nw", "n", "ne"}[e.Status.Facing]
		}
		if e.Status.Target != 0 {
			line += ", targets " + a.names[e.Status.Target]
		}
		if id == a.Arrival.Self {
			line += a.private(e)
		}
		s.tell("%s: %s", a.name, line)
	}
}

func (a *actor) private(me *proto.Entity) (line string) {
	for _, id := range a.Self.TargetedBy {
		line += ", targeted by " + a.names[id]
	}
	if a.Self.Experience > 0 {
		line += fmt.Sprintf(", level %d, xp %d/%d", me.Status.Level, a.Self.Experience, a.Self.NextLevel)
	}
	return line
}

func (s *stage) holder(h zoneio.Holder) string {
	if h.Kind == zoneio.InBag {
		return s.Saved[world.CharacterID(h.ID)].Name
	}
	return cmp.Or(string(h.Kind), "nowhere")
}

func (s *stage) tellBag(a *actor) {
	line := fmt.Sprint(a.Bag.Gold, " gold")
	for _, stack := range a.Bag.Stacks {
		line += fmt.Sprintf(", %d %s%s", stack.Count, stack.Item, map[bool]string{true: " (worn)"}[stack.Worn])
	}
	s.tell("%s has %s", a.name, line)
}

func (s *stage) tellSaved(a *actor) {
	c := s.Saved[a.id]
	s.tell("%s is saved in %s/%d at %s, health %d, xp %d, revision %d; told %d is durable",
		a.name, c.Map, c.Shard, cells(c.Position.X, c.Position.Y), c.Health, c.Experience,
		c.Revision, a.Self.GetDurableRevision())
}

func (s *stage) tellSeats() {
	var seats []string
	for _, shard := range s.Roster.Status().Shards {
		corpses := strings.Repeat("†", shard.Corpses)
		seats = append(seats, fmt.Sprintf("%s/%d=%d%s", shard.Map, shard.Number, shard.Seats, corpses))
	}
	s.tell("seats: %s", strings.Join(seats, " "))
}

// cells writes a position so that the middle of a cell is a whole number.
func cells(x, y int32) string {
	middle := geom.Centre(world.Point{}.Cell())
	return fmt.Sprintf("%.1f,%.1f", float64(x-middle.X)/proto.UnitsPerCell, float64(y-middle.Y)/proto.UnitsPerCell)
}
