// Package command takes each of a client's commands to the feature that has declared it, and answers it once and
// in order.
package command

import (
	"reflect"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Flags say when a command is allowed, and what it may do.
type Flags uint8

// The first three are the states of life that allow a command.
const (
	WhileAlive Flags = 1 << iota
	WhileDead
	WhileGhost
	// MovesValue has it refused while saves are too far behind.
	MovesValue
	// ForTests has it refused unless the account may use test commands.
	ForTests
	// NoHandlers marks one that runs none of the game's handlers, so that it need not wait for their budget.
	NoHandlers
	// Passive marks one that does nothing to the world, such as choosing a target. A stun does not refuse it, and
	// protection outlasts it. One that is allowed [Always] is passive too.
	Passive

	// Always allows it in any state of life, and even between two.
	Always = WhileAlive | WhileDead | WhileGhost
)

// Request is who has sent a command.
type Request struct {
	Actor  *entity.Entity
	Seq    uint32
	Sender zoneio.Sender
}

// Declaration is one kind of command.
type Declaration struct {
	// RunsHandlers, if set, picks out the commands that do run handlers in spite of [NoHandlers].
	RunsHandlers func(*proto.Command) bool

	flags  Flags
	handle func(*entity.Entity, *zoneio.Command) zone.Refusal
}

// Router has the commands of one zone.
type Router struct {
	z        *zone.State
	views    *view.Views
	handlers *dispatch.Dispatcher
	frequent [zoneio.Attack + 1]*Declaration
	others   map[reflect.Type]*Declaration
	queues   queues
}

// NewRouter returns a router that knows no command yet.
func NewRouter(z *zone.State, views *view.Views, handlers *dispatch.Dispatcher) *Router {
	r := &Router{z: z, views: views, handlers: handlers, others: map[reflect.Type]*Declaration{}}
	r.queues.of = entity.NewComponent[queue](z.Entities)
	return r
}

// Handle declares the command whose action has the type A, such as *proto.Command_Talk.
func Handle[A any](r *Router, handle func(Request, A) zone.Refusal, flags Flags) *Declaration {
	d := &Declaration{flags: flags, handle: func(e *entity.Entity, c *zoneio.Command) zone.Refusal {
		return handle(Request{e, c.Seq, c.Sender}, any(c.Message.Action).(A))
	}}
	if r.others[reflect.TypeFor[A]()] != nil {
		panic("a command is declared twice: " + reflect.TypeFor[A]().String())
	}
	r.others[reflect.TypeFor[A]()] = d
	return d
}

// HandleFrequent declares one of the three commands that come without a message.
func (r *Router) HandleFrequent(
	kind zoneio.CommandKind, handle func(*entity.Entity, *zoneio.Command) zone.Refusal, flags Flags,
) {
	r.frequent[kind] = &Declaration{flags: flags, handle: handle}
}

// find returns a command's declaration, or the reason to refuse it whoever its character is.
func (r *Router) find(c *zoneio.Command) (*Declaration, proto.Reason) {
	d := r.frequent[c.Kind]
	if d == nil {
		d = r.others[reflect.TypeOf(c.Message.GetAction())]
	}
	switch {
	case c.Refused != proto.Reason_NONE:
		return nil, c.Refused
	case d == nil:
		return nil, proto.Reason_INVALID
	case d.flags&ForTests != 0 && !c.Sender.Tester:
		return nil, proto.Reason_FORBIDDEN
	}
	return d, proto.Reason_NONE
}

func (r *Router) mayRunHandlers(c *zoneio.Command) bool {
	d, _ := r.find(c)
	return d != nil && (d.flags&NoHandlers == 0 || d.RunsHandlers != nil && d.RunsHandlers(c.Message))
}

func (r *Router) execute(e *entity.Entity, c *zoneio.Command) zone.Refusal {
	d, reason := r.find(c)
	switch {
	case d == nil:
		return zone.Refuse(reason)
	case c.Epoch != e.Player.Epoch:
		return zone.Refuse(proto.Reason_STALE_EPOCH)
	case r.z.Settings.Frozen && d.flags&MovesValue != 0:
		return zone.Refuse(proto.Reason_SAVES_BEHIND)
	}
	if reason := checkLifeState(e, d.flags); reason != proto.Reason_NONE {
		return zone.Refuse(reason)
	}
	if !e.Stunned && !e.Immune || d.flags&Passive != 0 || d.flags&Always == Always || c.Stops() {
		return d.handle(e, c)
	}
	if e.Stunned {
		return zone.Refuse(proto.Reason_STUNNED)
	}
	refused := d.handle(e, c)
	if refused == zone.Accepted && d.flags&WhileAlive != 0 { // a revival is what protects
		r.z.On.Acted.Publish(e)
	}
	return refused
}

// checkLifeState returns what in the state of e's life keeps it from a command.
func checkLifeState(e *entity.Entity, flags Flags) proto.Reason {
	switch {
	case flags&Always == Always, e.Alive() && flags&WhileAlive != 0:
		return proto.Reason_NONE
	case e.Alive():
		return proto.Reason_NOT_DEAD
	case e.Life == saved.Dead && flags&WhileDead == 0, e.Life.Ghostly() && flags&WhileGhost == 0:
		return proto.Reason_DEAD
	case e.Player.Reviving:
		return proto.Reason_REVIVING
	case e.Life == saved.Released, flags&WhileAlive == 0 && e.Player.Trip != nil:
		return proto.Reason_IN_TRANSIT
	}
	return proto.Reason_NONE
}
