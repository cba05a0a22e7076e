package world

import (
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/proto"
)

// Once the clients' commands have spent a step's budget on scripts, a command that may run one
// waits for a later step. So do all of that client's later commands, which keeps them in order.
// The clients that wait are served by fair queuing, so each gets an equal share of instructions.

// A client's oldest command is answered BUSY when it has more than maxQueued waiting, or when
// that one has waited for maxQueueTime.
const (
	maxQueued    = 256
	maxQueueTime = 2 * time.Second
)

type queuedCommand struct {
	Command
	since Time
}

// commandQueue is one client's commands that wait, and its share of the budget so far.
type commandQueue struct {
	of       *entity
	commands []queuedCommand
	// used is the reading of [commandQueues.clock] up to which the client has had its share.
	used     int64
	lastCost int64
	ticket   uint64 // breaks ties, in order of arrival
	place    int32
}

// due guesses that the next command costs what the last did, which lets light users go first.
func (q *commandQueue) due() (Time, uint64) { return Time(q.used + q.lastCost), q.ticket }
func (q *commandQueue) slot() *int32        { return &q.place }

// commandQueues is the clients that have commands waiting.
type commandQueues struct {
	waiting agenda[*commandQueue]
	// clock counts the instructions that a client would have had if it had always been waiting.
	clock   int64
	tickets uint64
}

// mayRunScripts reports whether handlers may be called before the command is answered.
func (c *Command) mayRunScripts() bool {
	if c.Refused != proto.Reason_NONE {
		return false
	}
	switch c.Action {
	case Steer, Walk, Face, Target, AskWay, Chat, Petition, Assign:
		return false
	case Say:
		return strings.HasPrefix(c.Text, "/")
	}
	return true
}

// submit carries out a command, or has it wait.
func (s *commandQueues) submit(z *Zone, e *entity, c *Command) {
	q := &e.player.queue
	contended := len(s.waiting) > 0 || z.scripts.budget.clients.exhausted()
	if !contended || len(q.commands) == 0 && !c.mayRunScripts() {
		s.run(z, e, c)
		return
	}
	q.commands = append(q.commands, queuedCommand{*c, z.now})
	if len(q.commands) == 1 {
		q.of, q.used = e, max(q.used, s.clock)
		s.requeue(q)
	} else if len(q.commands) > maxQueued {
		s.advance(z, q, proto.Reason_BUSY)
	}
}

// run carries out a command with the events that it causes, and charges those to its client.
func (s *commandQueues) run(z *Zone, e *entity, c *Command) {
	budget := &z.scripts.budget
	before := budget.clients.total
	budget.inCommand = true
	z.answer(e, c, z.obey(e, c))
	z.tellScripts()
	budget.inCommand = false
	if cost := int64(budget.clients.total - before); cost > 0 {
		q := &e.player.queue
		if q.place == 0 {
			q.used = max(q.used, s.clock)
		}
		s.clock, q.used, q.lastCost = max(s.clock, q.used), q.used+cost, cost
	}
}

// serve spends what is left of the step's budget on the commands that wait.
func (s *commandQueues) serve(z *Zone) {
	for len(s.waiting) > 0 && !z.scripts.budget.clients.exhausted() {
		s.advance(z, s.waiting[0], proto.Reason_NONE)
	}
	for _, q := range slices.Clone(s.waiting) {
		for len(q.commands) > 0 && z.now >= q.commands[0].since.Add(maxQueueTime) {
			s.advance(z, q, proto.Reason_BUSY)
		}
	}
}

// advance carries out a client's oldest command, or refuses it if there is a reason. Those that
// only waited because of it follow.
func (s *commandQueues) advance(z *Zone, q *commandQueue, refused proto.Reason) {
	q.commands[0].Refused = refused // the oldest has none of its own, or it would not wait
	for first := true; len(q.commands) > 0 && (first || !q.commands[0].mayRunScripts()); first = false {
		c := q.commands[0].Command
		q.commands[0], q.commands = queuedCommand{}, q.commands[1:]
		s.run(z, q.of, &c)
	}
	if len(q.commands) == 0 {
		q.commands = nil
		s.waiting.cancel(q)
	} else if refused == proto.Reason_NONE {
		s.requeue(q)
	}
}

func (s *commandQueues) requeue(q *commandQueue) {
	s.tickets++
	q.ticket = s.tickets
	s.waiting.file(q)
}

// refuseAll answers what waits of a client that is leaving the zone, or giving way to another.
func (s *commandQueues) refuseAll(z *Zone, e *entity) {
	q := &e.player.queue
	for i := range q.commands {
		z.answer(e, &q.commands[i].Command, refuse(proto.Reason_BUSY))
	}
	q.commands = nil
	s.waiting.cancel(q)
}
