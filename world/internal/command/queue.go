package command

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/schedule"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Once the clients' commands have spent a step's budget on handlers, a command that may run one waits for a later
// step. So do all of that client's later commands, which keeps them in order. The clients that wait are served by
// fair queuing, so each gets an equal share of instructions.

// A client's oldest command is answered BUSY when it has more than MaxQueued waiting, or when that one has waited
// for MaxQueueTime.
const (
	MaxQueued    = 256
	MaxQueueTime = 2 * time.Second
)

type queuedCommand struct {
	zoneio.Command
	since clock.Time
}

// queue is one client's commands that wait, and its share of the budget so far.
type queue struct {
	of       *entity.Entity
	commands []queuedCommand
	// used is the reading of [queues.clock] up to which the client has had its share.
	used     int64
	lastCost int64
	ticket   uint64 // breaks ties, in order of arrival
	index    int32
}

// Due guesses that the next command costs what the last did, which lets light users go first.
func (q *queue) Due() (clock.Time, uint64) { return clock.Time(q.used + q.lastCost), q.ticket }
func (q *queue) Index() *int32             { return &q.index }

type queues struct {
	of      *entity.Component[queue]
	waiting schedule.Queue[*queue]
	// clock counts the instructions that a client would have had if it had always been waiting.
	clock   int64
	tickets uint64
}

func (s *queues) requeue(q *queue) {
	s.tickets++
	q.ticket = s.tickets
	s.waiting.Put(q)
}

func (s *queues) charge(q *queue, cost int64) {
	if q.index == 0 {
		q.used = max(q.used, s.clock)
	}
	s.clock, q.used, q.lastCost = max(s.clock, q.used), q.used+cost, cost
}

// Waiting returns how many clients have commands that wait.
func (r *Router) Waiting() int { return len(r.queues.waiting) }

// Submit carries out a command, or has it wait.
func (r *Router) Submit(e *entity.Entity, c *zoneio.Command) {
	s := &r.queues
	contended := len(s.waiting) > 0 || r.handlers.Budget.Clients.Exhausted()
	if !contended || len(s.of.Of(e).commands) == 0 && !r.mayRunHandlers(c) {
		r.run(e, c)
		return
	}
	q := s.of.Of(e)
	q.commands = append(q.commands, queuedCommand{*c, r.z.Now})
	if len(q.commands) == 1 {
		q.of, q.used = e, max(q.used, s.clock)
		s.requeue(q)
	} else if len(q.commands) > MaxQueued {
		r.advance(q, proto.Reason_BUSY)
	}
}

// run carries out a command with the events that it causes, and charges those to its client.
func (r *Router) run(e *entity.Entity, c *zoneio.Command) {
	budget := &r.handlers.Budget
	before := budget.Clients.Total
	budget.InCommand = true
	r.views.Answer(e, c, r.execute(e, c))
	r.handlers.Deliver()
	budget.InCommand = false
	if cost := budget.Clients.Total - before; cost > 0 {
		r.queues.charge(r.queues.of.Of(e), int64(cost))
	}
}

// Serve spends what is left of the step's budget on the commands that wait.
func (r *Router) Serve() {
	s := &r.queues
	for len(s.waiting) > 0 && !r.handlers.Budget.Clients.Exhausted() {
		r.advance(s.waiting.First(), proto.Reason_NONE)
	}
	for q := range slices.Clone(s.waiting).All {
		for len(q.commands) > 0 && r.z.Now >= q.commands[0].since.Add(MaxQueueTime) {
			r.advance(q, proto.Reason_BUSY)
		}
	}
}

// advance carries out a client's oldest command, or refuses it if there is a reason. Those that only waited because
// of it follow.
func (r *Router) advance(q *queue, refused proto.Reason) {
	q.commands[0].Refused = refused // the oldest has none of its own, or it would not wait
	for first := true; len(q.commands) > 0 && (first || !r.mayRunHandlers(&q.commands[0].Command)); first = false {
		c := q.commands[0].Command
		q.commands[0], q.commands = queuedCommand{}, q.commands[1:]
		r.run(q.of, &c)
	}
	if len(q.commands) == 0 {
		q.commands = nil
		r.queues.waiting.Remove(q)
	} else if refused == proto.Reason_NONE {
		r.queues.requeue(q)
	}
}

// RefuseQueued answers what waits of a client that is leaving the zone, or giving way to another.
func (r *Router) RefuseQueued(e *entity.Entity) {
	q := r.queues.of.Of(e)
	for i := range q.commands {
		r.views.Answer(e, &q.commands[i].Command, zone.Refuse(proto.Reason_BUSY))
	}
	q.commands = nil
	r.queues.waiting.Remove(q)
}
