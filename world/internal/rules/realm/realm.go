// Package realm is a zone's side of the state that a whole realm shares. Features send operations and questions
// through it, read its copy of the shared values, and declare what they do with each kind of delivery.
package realm

import (
	"encoding/json"
	"fmt"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// maxPerStep is how many operations one step may make, and also how many questions it may ask.
	maxPerStep = 2000
	// hearingBudget is the instructions of a step after which signals and answers are dropped.
	hearingBudget = 20 * script.Budget
)

// handler acts on a message for a character, or with nil for the realm. It reports whether it has done so.
type handler func(e *entity.Entity, p realmio.Payload) (done bool)

// Rules is one zone's link to the shared state.
type Rules struct {
	z        *rules.Zone
	values   realmio.Values
	handlers map[string]handler
	results  map[string]func(*entity.Entity, realmio.Result) bool // by the kind of the request
	// asked counts the questions of the step askedIn.
	asked   int
	askedIn entity.Step
}

// New links a zone to its realm.
func New(z *rules.Zone) *Rules {
	r := &Rules{z: z, handlers: map[string]handler{}, results: map[string]func(*entity.Entity, realmio.Result) bool{}}
	zone.HandleOrder(z.State, r.share)
	zone.HandleOrder(z.State, r.deliver)
	zone.HandleOrder(z.State, r.hear)
	Handle(r, func(e *entity.Entity, result realmio.Result) bool {
		handle := r.results[result.Request.Kind]
		return handle != nil && handle(e, result)
	})
	r.raiseEvents()
	return r
}

// Handle declares what the zone does with a kind of delivery or signal. e is nil if it is for no character. A handler
// that reports false must have changed nothing, and a delivery then comes again later.
func Handle[M realmio.Message](r *Rules, handle func(e *entity.Entity, m M) (done bool)) {
	var zero M
	r.handlers[zero.Kind()] = func(e *entity.Entity, p realmio.Payload) bool {
		m, err := realmio.Unpack[M](p)
		return r.readable(p, err) && handle(e, m)
	}
}

// HandleResult is [Handle] for the outcome of a kind of operation or question, whose data is a D.
func HandleResult[M realmio.Message, D any](
	r *Rules, handle func(e *entity.Entity, request M, data D, refusal realmio.Refusal) (done bool),
) {
	var zero M
	r.results[zero.Kind()] = func(e *entity.Entity, result realmio.Result) bool {
		var data D
		request, err := realmio.Unpack[M](result.Request)
		if err == nil && result.Outcome.Data != "" {
			err = json.Unmarshal([]byte(result.Outcome.Data), &data)
		}
		return r.readable(result.Request, err) && handle(e, request, data, result.Outcome.Refusal)
	}
}

func (r *Rules) readable(p realmio.Payload, err error) bool {
	if err != nil {
		r.fault("a message of the kind %q cannot be read: %v", p.Kind, err)
	}
	return err == nil
}

// fault logs a mistake that has no line in any script.
func (r *Rules) fault(format string, args ...any) {
	r.z.Handlers.Log.Fault(dispatch.Fault{File: "realm", Message: fmt.Sprintf(format, args...)})
}

// Value returns the zone's copy of a shared value, or "".
func (r *Rules) Value(space, name string) string { return r.values.Get(space, name) }

// CheckRoom returns the refusal that [Rules.Submit] would, for a rule that has other things to change first.
func (r *Rules) CheckRoom() zone.Refusal {
	switch {
	case r.z.Settings.Frozen || r.z.Settings.OperationsBehind:
		return zone.Refuse(proto.Reason_SAVES_BEHIND)
	case len(r.z.Out.Outbox.Operations) >= maxPerStep:
		return zone.Refuse(proto.Reason_BUSY)
	}
	return zone.Accepted
}

// Submit adds an operation to the step's commit. A rollback takes it off again.
func (r *Rules) Submit(op realmio.Operation) zone.Refusal {
	refusal := r.CheckRoom()
	if refusal == zone.Accepted {
		undo.Append(r.z.Undo, &r.z.Out.Outbox.Operations, op)
	}
	return refusal
}

// Ask sends a question for a character of the zone, or with 0 for the zone itself. Its outcome follows the character.
func (r *Rules) Ask(asker saved.CharacterID, question realmio.Message) zone.Refusal {
	if r.askedIn != r.z.Step {
		r.asked, r.askedIn = 0, r.z.Step
	}
	if r.asked == maxPerStep {
		return zone.Refuse(proto.Reason_BUSY)
	}
	r.asked++
	r.z.Report(asker, zoneio.Asked{Question: realmio.Pack(question)})
	return zone.Accepted
}

func (r *Rules) share(_ saved.CharacterID, order zoneio.Share) {
	if len(order.All) == 0 && len(order.Changes) > 0 {
		order.All = r.values.With(order.Changes)
	}
	r.values = order.All
}

func (r *Rules) deliver(id saved.CharacterID, order zoneio.Deliver) {
	z, report := r.z, zoneio.Delivered{}
	if id == 0 {
		r.start()
	}
	for _, d := range order.Deliveries {
		if z.Handlers.Budget.World.Exhausted() {
			break
		}
		if !r.actOn(id, d.Payload) {
			report.Failed = append(report.Failed, d.ID)
			continue
		}
		report.Done, z.Out.Outbox.Delivered = append(report.Done, d.ID), append(z.Out.Outbox.Delivered, d.ID)
		if e := z.Character(id); e != nil {
			z.Saves.ThisStep(e) // also for a change that could otherwise wait, such as a healing
		}
	}
	z.Report(id, report)
}

func (r *Rules) hear(id saved.CharacterID, order zoneio.Hear) {
	for i, m := range order.Messages {
		if r.z.Handlers.Budget.World.Total >= hearingBudget {
			r.fault("%d signals or answers were dropped, as their handlers have taken too much of one tick",
				len(order.Messages)-i)
			return
		}
		r.actOn(id, m)
	}
}

func (r *Rules) actOn(id saved.CharacterID, p realmio.Payload) (done bool) {
	e, handle := r.z.Character(id), r.handlers[p.Kind]
	if handle == nil || id != 0 && e == nil {
		return false
	}
	done = handle(e, p)
	r.z.Handlers.Deliver()
	return done
}

// start has the game's "start" run in a zone that nobody has entered yet.
func (r *Rules) start() {
	r.z.Start()
	r.z.Handlers.Deliver()
}
