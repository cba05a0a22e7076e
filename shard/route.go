package shard

import (
	"sync"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/zoneio"
)

// MaxShed is how many commands may follow a full queue. Each becomes an input of one
// tick, however long the route has waited in the login queue or for a stalled shard.
const MaxShed = 256

// Sink is the way back to a client. Its methods may be called from any
// goroutine, and must not wait.
type Sink interface {
	// Send queues a copy of whole frames.
	Send(frames []byte)
	// End says that the route has no character any more, or never got one. The
	// reason is NONE after a logout. Whatever follows the first End is ignored.
	End(reason proto.Reason)
}

// Route joins a session to its character for one stay in the world. It holds
// the session's commands, and follows the character from shard to shard, so
// they stay in order and none is lost on the way.
type Route struct {
	Sink
	// Resident marks a bot that lives in the server, Serial tells this route from the
	// character's others, and ViewRate is the most that its client wants, or 0. Set
	// them before the login.
	ViewRate clock.Rate
	Resident bool
	Serial   uint64

	character world.CharacterID
	limit     int
	continues bool

	answered uint32 // the seq of the last answer sent; only for the shard that has it

	mu     sync.Mutex
	taken  uint32 // the seq of the last command drained
	void   uint32 // how many up to that one a crash left unanswered
	inbox  *Inbox // nil during a handoff
	listed bool   // in inbox.ready
	queue  []zoneio.Command
	shed   uint32            // how many commands followed a full queue
	first  [1]zoneio.Command // the usual whole of queue, which then costs no cache miss of its own
}

// NewRoute returns a route that holds up to limit commands, which is at least 1.
func NewRoute(character world.CharacterID, sink Sink, limit int) *Route {
	r := &Route{Sink: sink, character: character, limit: limit}
	r.queue = r.first[:0]
	return r
}

// Character returns the character that the route is for.
func (r *Route) Character() world.CharacterID { return r.character }

// Continue has the route's commands follow those that another node has answered, up to seq.
// Call it before the login.
func (r *Route) Continue(seq uint32) { r.answered, r.taken, r.continues = seq, seq, true }

// Continues reports whether [Route.Continue] has been called.
func (r *Route) Continues() bool { return r.continues }

// Answered returns the seq of the last answer sent. No shard may have the route.
func (r *Route) Answered() uint32 { return r.answered }

// Push queues a command, whose Seq must be one more than the last one's. If the
// queue is full the command is only counted, and is answered BUSY in its turn. Once
// [MaxShed] are counted, Push reports false: the command will never be answered, so
// the session must end.
func (r *Route) Push(c zoneio.Command) (taken bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case len(r.queue) < r.limit:
		r.queue = append(r.queue, c)
		r.notify()
	case r.shed < MaxShed:
		r.shed++
	default:
		return false
	}
	return true
}

// attach hands the route to a shard's inbox, or to none.
func (r *Route) attach(inbox *Inbox) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inbox, r.listed = inbox, false
	r.notify()
}

// abandon detaches the route from a shard that has crashed. The next shard refuses
// the commands that this one took and did not answer.
func (r *Route) abandon() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inbox, r.listed, r.void = nil, false, r.taken-r.answered
}

func (r *Route) notify() {
	if r.inbox != nil && !r.listed && (len(r.queue) > 0 || r.void > 0) {
		r.listed = true
		r.inbox.list(r)
	}
}

// drain appends the queued commands to inputs, if the route is still inbox's.
func (r *Route) drain(inbox *Inbox, inputs []zoneio.Input) []zoneio.Input {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.inbox != inbox {
		return inputs
	}
	add := func(c zoneio.Command) {
		inputs, r.taken = append(inputs, zoneio.Input{Character: r.character, Command: c}), c.Seq
	}
	r.taken -= r.void
	for range r.void {
		add(zoneio.Command{Seq: r.taken + 1, Refused: proto.Reason_SERVER_ERROR})
	}
	for _, c := range r.queue {
		add(c)
	}
	for range r.shed {
		add(zoneio.Command{Seq: r.taken + 1, Refused: proto.Reason_BUSY})
	}
	clear(r.queue)
	r.queue, r.void, r.shed, r.listed = r.queue[:0], 0, 0, false
	return inputs
}
