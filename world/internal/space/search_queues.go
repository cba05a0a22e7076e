package space

import (
	"math"

	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/nav"
)

// searchKind is what a search is for. Each kind has queues of its own, so no number of one kind holds up another.
type searchKind uint8

const (
	characterWalk searchKind = iota
	mobWalk
	route
	searchKinds
)

// allowances has, for each level of queue, how many visits a search gets there. One that needs more starts again
// at the back of the next level. So a search waits only for those that are about as short as itself, and for the
// first few visits of longer ones.
var allowances = [...]int{128, 2_048, 32_768, math.MaxInt}

// turn is how many visits a queue gets before the next has its turn.
const turn = 128

// ticket is an entity's search of one kind. It is part of the entity's state, so a rollback restores it.
type ticket struct {
	wanted  bool  // its answer has yet to be found
	started bool  // the finder of its level has begun it
	level   uint8 // the queue that is to serve it
	// places has a bit for each level in whose queue the entity stands, perhaps for a search that it no longer wants.
	places uint8
}

// searcher is the owner of the searches of one kind.
type searcher interface {
	ticket(e *entity.Entity) *ticket
	start(e *entity.Entity, f *nav.Finder)
	finish(e *entity.Entity, f *nav.Finder)
}

// searchQueues shares a zone's budget for searches. Every queue that has work gets an equal part, and serves one search
// at a time, in order of arrival. So every search finishes, and the memory in use is that of one finder for each queue.
// An entity has at most one place in each, however often it asks.
type searchQueues struct {
	entities *entity.Table
	undo     *undo.Log
	queues   [int(searchKinds) * len(allowances)]searchQueue
	next     int // whose turn it is
	used     int // of that turn, which may go on in the next step
}

type searchQueue struct {
	searcher searcher
	level    uint8
	waiting  []entity.ID
	current  entity.ID // zero between searches
	finder   nav.Finder
	visits   int // of the current search
}

// assign names the owner of a kind of search.
func (s *searchQueues) assign(kind searchKind, owner searcher) {
	for level := range allowances {
		*s.queue(kind, level) = searchQueue{searcher: owner, level: uint8(level)}
	}
}

func (s *searchQueues) queue(kind searchKind, level int) *searchQueue {
	return &s.queues[int(kind)*len(allowances)+level]
}

// add asks for a search, in place of any that the ticket was for.
func (s *searchQueues) add(kind searchKind, e *entity.Entity, t *ticket) {
	s.enqueue(s.queue(kind, 0), e, t)
}

func (s *searchQueues) enqueue(q *searchQueue, e *entity.Entity, t *ticket) {
	if t.places&(1<<q.level) == 0 {
		undo.Append(s.undo, &q.waiting, e.ID)
	}
	*t = ticket{wanted: true, level: q.level, places: t.places | 1<<q.level}
}

// run spends a budget of visits.
func (s *searchQueues) run(budget int) {
	for idle := 0; budget > 0 && idle < len(s.queues); idle++ {
		spent := s.serve(s.next, min(budget, turn-s.used))
		budget, s.used = budget-spent, s.used+spent
		if spent > 0 {
			idle = -1
		}
		if budget > 0 || s.used >= turn {
			s.next, s.used = (s.next+1)%len(s.queues), 0
		}
	}
}

// serve gives the queue with an index its turn, and returns how many visits it took.
func (s *searchQueues) serve(index, budget int) (spent int) {
	for q := &s.queues[index]; spent < budget && (q.current != 0 || len(q.waiting) > 0); spent++ {
		e := s.underWay(q)
		if e == nil {
			s.startNext(q)
			continue
		}
		visits, done := q.finder.Run(min(budget-spent, allowances[q.level]-q.visits))
		spent, q.visits = spent+visits, q.visits+visits
		if done {
			q.searcher.ticket(e).wanted = false
			q.searcher.finish(e, &q.finder)
			q.release()
		} else if q.visits >= allowances[q.level] {
			s.enqueue(&s.queues[index+1], e, q.searcher.ticket(e))
			q.release()
		}
	}
	return spent
}

// underWay returns the entity whose search a queue has begun, unless it has gone or no longer wants that search.
func (s *searchQueues) underWay(q *searchQueue) *entity.Entity {
	e := s.entities.Get(q.current)
	if e == nil {
		return nil
	}
	if t := q.searcher.ticket(e); !t.wanted || !t.started || t.level != q.level {
		return nil
	}
	return e
}

// startNext drops a queue's current search, and takes its head.
func (s *searchQueues) startNext(q *searchQueue) {
	q.release()
	if len(q.waiting) == 0 {
		return
	}
	e := s.entities.Get(q.waiting[0])
	q.waiting = q.waiting[1:]
	if e == nil {
		return
	}
	t := q.searcher.ticket(e)
	t.places &^= 1 << q.level
	if t.wanted && t.level == q.level {
		t.started, q.current = true, e.ID
		q.searcher.start(e, &q.finder)
	}
}

// release ends the current search. The memory of a very long one is given back.
func (q *searchQueue) release() {
	if q.visits > allowances[len(allowances)-2]+turn {
		q.finder = nav.Finder{}
	}
	q.current, q.visits = 0, 0
}

// forgetWorld empties the finders that are not in use, as they would keep the grids of an old world alive.
func (s *searchQueues) forgetWorld() {
	for i := range s.queues {
		if q := &s.queues[i]; q.current == 0 {
			q.finder = nav.Finder{}
		}
	}
}
