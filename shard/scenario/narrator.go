package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/zoneio"
)

// tell adds a line to what a block saw, with the seconds since the block began.
// What several clients see in one tick is told once.
func (s *stage) tell(format string, args ...any) {
	what := fmt.Sprintf(format, args...)
	if slices.ContainsFunc(s.hidden, func(part string) bool { return strings.Contains(what, part) }) {
		return
	}
	line := content.Printable(plain(fmt.Sprintf("%.2f %s", s.Now.Sub(s.began).Seconds(), what)))
	if !s.listening || !s.wasTold[line] {
		s.told, s.wasTold[line] = append(s.told, line), true
	}
}

// listen narrates one tick.
func (s *stage) listen() {
	s.listening = true
	defer func() { s.listening = false }()
	for _, i := range s.Incidents {
		if s.tellsIncidents {
			s.tell("[%s/%d] %s %s %s", i.Map, i.Shard, i.Name, i.Metric, i.Detail)
		}
	}
	for _, e := range s.Ledger {
		if s.tellsLedger {
			s.tellEntry(e)
		}
	}
	for _, l := range s.ScriptLogs {
		s.tellScriptLog(l)
	}
	s.Incidents, s.Ledger, s.ScriptLogs = nil, nil, nil
	s.replies = slices.DeleteFunc(s.replies, s.tellReply)
	for _, a := range s.cast {
		for _, m := range a.Heard {
			s.narrate(a, m)
		}
		a.Heard = a.Heard[:0]
		if a.Ended && a.names != nil || a.Reason != proto.Reason_NONE {
			s.tell("%s is out: %s", a.name, a.Reason.Label())
			a.names, a.Reason = nil, proto.Reason_NONE
		}
	}
}

// tellReply reports whether the reply has come.
func (s *stage) tellReply(reply chan zoneio.Operated) bool {
	if len(reply) == 0 {
		return false
	}
	r := <-reply
	switch {
	case r.Refusal != proto.Reason_NONE:
		s.tell("the admin command is refused: %s", r.Refusal.Label())
	case r.Character.Name == "":
		s.tell("the admin command succeeds")
	default:
		s.tell("the admin command succeeds, with %s in %s", r.Character.Name, r.Character.Map)
	}
	return true
}

func (s *stage) tellScriptLog(l zoneio.ScriptLog) {
	if l.Failed && !s.options.AllowScriptErrors {
		where := fmt.Sprintf("%s:%d", filepath.Join(s.options.Dir, l.File), l.Line)
		if _, drawn := s.worldFiles(); drawn.Line(l.File, l.Line) > 0 {
			where = fmt.Sprintf("%s:%d", s.file, drawn.Line(l.File, l.Line))
		}
		if l.File == "" {
			where = "the game's Go code"
		}
		message := content.Printable(where + ": " + l.Text)
		for call := range strings.Lines(l.Traceback) {
			message += "\n    " + content.Printable(strings.TrimSpace(call))
		}
		s.fail("a script failed during this step\n  %s", message)
	}
	skipped := strings.Repeat(fmt.Sprintf(" (and %d before)", l.Skipped), min(l.Skipped, 1))
	s.tell("[%s:%d] %s", l.File, l.Line, l.Text+skipped)
}

func (s *stage) narrate(a *actor, m *proto.ServerMessage) {
	switch body := m.Body.(type) {
	case *proto.ServerMessage_Arrival:
		a.names = map[uint64]string{}
	case *proto.ServerMessage_Queued:
		s.tell("%s is number %d in line for %s", a.name, body.Queued.Place, body.Queued.Map)
	case *proto.ServerMessage_View:
		s.narrateView(a, body.View)
	}
	for i := range s.areas {
		if hear := s.areas[i].message; hear != nil {
			hear(s, a, m)
		}
	}
}

func (s *stage) narrateView(a *actor, v *proto.View) {
	for _, id := range v.Leaves {
		if !a.quiet {
			s.tell("%s loses sight of %s", a.name, a.names[id])
		}
	}
	for _, e := range v.Enters {
		a.names[e.Status.Id], s.met[nameOf(e)] = nameOf(e), true
		if e.Status.Id == a.Arrival.Self {
			s.tell("%s arrives in %s/%d at %s, epoch %d",
				a.name, a.Arrival.Map, a.Arrival.Shard, cells(e.X, e.Y), a.Arrival.Epoch)
		} else if !a.quiet {
			s.tell("%s sees %s", a.name, nameOf(e))
		}
	}
	for _, answer := range v.Answers {
		if a.chase != nil && a.chase.retries(answer) {
			continue
		}
		if answer.WaitMs > 0 {
			s.tell("%s refused #%d: %s, for %d ms", a.name, answer.Seq, answer.Refusal.Label(), answer.WaitMs)
		} else if answer.Refusal != proto.Reason_NONE {
			s.tell("%s refused #%d: %s", a.name, answer.Seq, answer.Refusal.Label())
		}
	}
	for i := range s.areas {
		if see := s.areas[i].view; see != nil {
			see(s, a, v)
		}
	}
	for _, event := range v.Events {
		for i := range s.areas {
			if hear := s.areas[i].event; hear != nil {
				hear(s, a, event)
			}
		}
	}
}

func nameOf(e *proto.Entity) string {
	if e.Kind == proto.Kind_CORPSE {
		return e.Name + "'s corpse"
	}
	return e.Name
}

// speaksFor reports whether the deeds of an entity are told as this actor sees them, so that they are told once.
// An actor speaks for itself, and for anything else the first that has it in sight does.
func (s *stage) speaksFor(a *actor, id uint64) bool {
	if doer := s.actors[a.names[id]]; doer != nil {
		return doer == a
	}
	first := slices.IndexFunc(s.cast, func(other *actor) bool {
		together := other.Arrival.GetMap() == a.Arrival.Map && other.Arrival.GetShard() == a.Arrival.Shard
		return other == a || together && !other.Ended && other.Entities[id] != nil
	})
	return s.cast[first] == a
}

// who returns what an actor knows an entity as, or "nobody".
func (a *actor) who(id uint64) string { return cmp.Or(a.names[id], "nobody") }

// look tells of each entity in an actor's sight, or of those that some words name.
func look(s *stage, a *actor, args []string) {
	s.mustHaveArrived(a)
	ids := slices.Sorted(maps.Keys(a.Entities))
	if len(args) > 0 {
		name := a.names[s.find(a, args...)]
		ids = slices.DeleteFunc(ids, func(id uint64) bool { return name == "" || a.names[id] != name })
		if len(ids) == 0 {
			s.tell("%s sees no %s", a.name, text(args))
		}
	}
	for _, id := range ids {
		e := a.Entities[id]
		line := fmt.Sprintf("%s at %s", nameOf(e), cells(a.Position(id, int64(s.Now))))
		for _, area := range s.areas {
			if area.look != nil {
				line += area.look(s, a, e)
			}
		}
		s.tell("%s: %s", a.name, line)
	}
}

// cells writes a position so that the middle of a cell is a whole number.
func cells(x, y int32) string {
	middle := geom.Centre(world.Point{}.Cell())
	return fmt.Sprintf("%.1f,%.1f", float64(x-middle.X)/proto.UnitsPerCell, float64(y-middle.Y)/proto.UnitsPerCell)
}
