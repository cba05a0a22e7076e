package world

import (
	"slices"

	"github.com/tickhold/tickhold/world/internal/script"
)

const (
	// maxRunaways is how often a handler may run away in one step. It then sits that one out.
	maxRunaways = 2
	// scriptCause is that of the entries that scripts make in the ledger.
	scriptCause = "script"
)

// scripts is a zone's side of its world's Lua.
//
// A script that acted in the middle of a rule could pull an entity from under it. So news
// waits until the rule is done, and a handler that a rule waits for may only change what
// no rule holds on to.
type scripts struct {
	vm       *script.VM // made when it is first needed
	depth    int        // of the calls under way
	deciding bool       // a rule waits for one of them
	news     []news
	told     int // how many of the news have been told, or are being told
	undo     []belongings

	budget   stepBudget
	calls    uint64       // counts those that were not within another
	event    script.Table // of the latest of those
	runaways []script.Handler
	timers   scriptTimers
	summoned int // mobs that scripts have made
	logs     scriptLogs
}

// news is an event that waits to be told.
type news struct {
	handlers []script.Handler
	event    script.Table
	cascade  bool // a script caused it
	cause    *timerCause
}

// belongings is what a character had before a script changed it.
type belongings struct {
	of     *entity
	bag    Bag
	fields []Field
}

func (s *scripts) beginStep() { s.budget, s.runaways = stepBudget{}, s.runaways[:0] }

// busy reports whether timers and thoughts must wait for the next step.
func (s *scripts) busy() bool { return s.budget.world.exhausted() }

// notify tells the scripts of something, once the rule that is at work is done.
func (z *Zone) notify(event script.Event, subject string, describe func() script.Table) {
	z.notifyFor(nil, event, subject, describe)
}

// notifyFor is notify for an event that matters to the timers which its handlers set.
func (z *Zone) notifyFor(cause *timerCause, event script.Event, subject string, describe func() script.Table) {
	if handlers := z.world.Scripts.For(event, subject); len(handlers) > 0 {
		z.scripts.news = append(z.scripts.news, news{handlers, describe(), z.scripts.depth > 0, cause})
	}
}

// tellScripts is called between rules.
func (z *Zone) tellScripts() {
	s := &z.scripts
	for i := 0; i < len(s.news); i++ {
		n, spent := s.news[i], s.budget.current()
		s.told = i + 1
		s.timers.beginEvent(n.cause)
		for _, h := range n.handlers {
			before := spent.total
			if n.cascade && spent.cascades >= cascadeBudget+perCharacter*len(z.characters) {
				z.logFault(script.Fault{File: h.File, Line: h.Line, Message: "the event was dropped, as scripts have caused too many in one tick; does this handler raise its own event?"})
			} else {
				z.call(h, n.event, nil)
			}
			if n.cascade {
				spent.cascades += spent.total - before
			}
		}
		s.timers.endEvent(z.world.Scripts)
	}
	s.news, s.told = emptied(s.news), 0
}

// ask calls handlers until one answers, and reports whether none failed. take gets that
// answer, and returns what it should have been if it is of no use.
func (z *Zone) ask(handlers []script.Handler, event script.Table, take func(answer any) (wanted string)) (ok bool) {
	answered, ok := false, true
	for _, h := range handlers {
		if !z.call(h, event, func(answer any) string { answered = true; return take(answer) }) {
			answered, ok = false, false
		}
		if answered {
			break
		}
	}
	return ok
}

// consult is ask from the middle of a rule.
func (z *Zone) consult(handlers []script.Handler, event script.Table, take func(answer any) (wanted string)) {
	was := z.scripts.deciding
	z.scripts.deciding = true
	z.ask(handlers, event, take)
	z.scripts.deciding = was
}

// call runs one handler, and reports whether it ran well. If not, all that it did to bags and
// fields is undone, so that no mistake between a gift and its record can be milked.
func (z *Zone) call(h script.Handler, event script.Table, take func(answer any) (wanted string)) bool {
	s := &z.scripts
	if s.vm == nil {
		s.vm = z.world.Scripts.New(script.Host{Call: z.callAPI, Print: z.logPrint, Random: z.random})
	}
	if runs := len(s.runaways); runs >= maxRunaways && count(s.runaways, h) >= maxRunaways {
		return false
	}
	undo, entries, before := len(s.undo), len(z.out.Ledger), s.vm.Spent()
	if s.depth == 0 {
		s.calls, s.event = s.calls+1, event
	}
	s.depth++
	answer, fault := s.vm.Call(h, event)
	s.depth--
	cost := s.vm.Spent() - before // a call within another is counted with that one
	s.budget.current().total += cost
	if id, ok := answer.(float64); ok && id >= minTimerID && id == float64(s.timers.latest) {
		answer = nil // "return game.after(...)" only ends a handler
	}
	if fault == nil && answer != nil && take != nil {
		if wanted := take(answer); wanted != "" {
			fault = &script.Fault{File: h.File, Line: h.Line, Message: "a handler of " + h.Event.String() + " must return nothing, or " + wanted}
		}
	}
	if fault != nil {
		z.logFault(*fault)
		z.undo(undo, entries)
	}
	if fault != nil && cost >= script.Budget {
		s.runaways = append(s.runaways, h)
	}
	if s.depth == 0 {
		s.undo = emptied(s.undo)
		z.boundScriptMemory(h)
	}
	return fault == nil
}

func count[T comparable](list []T, item T) (n int) {
	for _, other := range list {
		if other == item {
			n++
		}
	}
	return n
}

// remember comes before a script changes a character's bag or fields.
func (z *Zone) remember(e *entity) {
	z.scripts.undo = append(z.scripts.undo, belongings{e, e.player.Bag, e.player.Fields})
}

// undo takes back what scripts have done since there were so many changes and entries.
func (z *Zone) undo(changes, entries int) {
	s := &z.scripts
	for _, was := range slices.Backward(s.undo[changes:]) {
		was.of.player.Fields = was.fields
		z.setBag(was.of, was.bag)
	}
	kept := slices.DeleteFunc(z.out.Ledger[entries:], func(e Entry) bool { return e.Cause == scriptCause })
	s.undo, z.out.Ledger = s.undo[:changes], z.out.Ledger[:entries+len(kept)]
}
