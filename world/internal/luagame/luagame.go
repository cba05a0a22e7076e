// Package luagame binds a world's Lua to [game.Tx]. It turns events into tables, the functions of the table game into
// calls of a Tx, and what a handler returns into an event's answer. script/annotations describes them all.
package luagame

import (
	"errors"
	"fmt"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/saved"
)

// maxRunaways is how often a handler may use up its budget in one step. It is then skipped until the next.
const maxRunaways = 2

// binding is the Lua of one zone.
type binding struct {
	z       *rules.Zone
	restart func()
	withTx  func(event.Event, func(*game.Tx))

	vm       *script.VM // made when it is first needed
	handlers map[event.Topic][]dispatch.Handler
	tx       *game.Tx // of the innermost handler that is running

	// extended has the characters for which the outermost handler's budget has been extended.
	extended    map[saved.CharacterID]bool
	latestTimer game.TimerID
	// unmeasured is set while handlers have run since memory was last looked at.
	unmeasured  bool
	runaways    map[script.Handler]int // in the step runawayStep
	runawayStep entity.Step
}

// Register adds the handlers of the zone's world, after those that the zone has.
// restart raises "start" again.
func Register(z *rules.Zone, restart func(), withTx func(event.Event, func(*game.Tx))) {
	b := &binding{
		z: z, restart: restart, withTx: withTx, handlers: map[event.Topic][]dispatch.Handler{},
		extended: map[saved.CharacterID]bool{}, runaways: map[script.Handler]int{},
	}
	z.Handlers.Sources = append(z.Handlers.Sources, b)
	z.Handlers.Idle.Subscribe(b.boundMemory)
	z.On.Reloading.Subscribe(func(*content.World) {
		b.vm = nil
		clear(b.handlers)
	})
}

func (b *binding) Subjects(name string) []string {
	return b.z.World.Scripts.Subjects(script.Event(name))
}

func (b *binding) For(topic event.Topic) []dispatch.Handler {
	scripts := b.z.World.Scripts.For(script.Event(topic.Name), topic.Subject)
	if len(scripts) == 0 {
		return nil
	}
	if !b.z.World.Scripts.Names(script.Event(topic.Name), topic.Subject) {
		topic.Subject = "" // or clients could fill the map with subjects
	}
	if b.handlers[topic] == nil {
		for _, h := range scripts {
			run := func(e event.Event) (int, error) { return b.run(h, e) }
			handler := dispatch.Handler{Subject: h.Subject, File: h.File, Line: h.Line, Run: run}
			b.handlers[topic] = append(b.handlers[topic], handler)
		}
	}
	return b.handlers[topic]
}

func (b *binding) run(h script.Handler, e event.Event) (cost int, err error) {
	z := b.z
	if b.vm == nil {
		b.vm = z.World.Scripts.New(script.Host{Call: b.callFunction, Print: z.Handlers.Log.Print, Random: z.Random})
	}
	if b.runawayStep != z.Step {
		b.runawayStep = z.Step
		clear(b.runaways)
	}
	if b.runaways[h] >= maxRunaways {
		return 0, dispatch.Skipped
	}
	outer, before := b.tx, b.vm.Spent()
	if outer == nil {
		clear(b.extended)
		b.unmeasured = h.Event != "start" // or a start that keeps too much would never end
	}
	b.withTx(e, func(tx *game.Tx) {
		b.tx = tx
		err = b.call(h, e)
	})
	b.tx = outer
	cost = b.vm.Spent() - before // a call within another is counted with that one
	if _, failed := errors.AsType[*dispatch.Fault](err); failed && cost >= script.Budget {
		b.runaways[h]++
	}
	return cost, err
}

func (b *binding) call(h script.Handler, e event.Event) error {
	answer, fault := b.vm.Call(h, tableOf(b.tx, e))
	if fault != nil {
		return (*dispatch.Fault)(fault)
	}
	if answer == nil || b.latestTimer != 0 && answer == float64(b.latestTimer) {
		return nil // "return game.after(...)" only ends a handler
	}
	wanted, err := takeAnswer(b.tx, e, answer)
	if wanted != "" {
		return fmt.Errorf("a handler of %v must return nothing, or %s", h.Event, wanted)
	}
	return err
}

// boundMemory starts the VM again, as a reload does, if its scripts keep too much.
func (b *binding) boundMemory(struct{}) {
	if !b.unmeasured {
		return
	}
	b.unmeasured = false
	if fault := b.vm.RestartIfFull(); fault != nil {
		b.z.Handlers.Log.Fault(dispatch.Fault(*fault))
		b.z.Handlers.First(b.restart) // the events that wait may need what "start" sets up
	}
}
