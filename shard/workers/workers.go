// Package workers lends spare cores to a shard for one stage of its step.
package workers

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"
)

// Pool is the cores that the shards of a node may borrow. It has no goroutines while none is borrowed.
type Pool struct{ borrowed chan struct{} }

// New returns a pool in which at most so many goroutines share one stage, the shard's own among them.
func New(size int) *Pool { return &Pool{make(chan struct{}, size-1)} }

// Size returns how many goroutines may share one stage.
func (p *Pool) Size() int { return cap(p.borrowed) + 1 }

// Run calls do once for each task, and returns when all are done. The caller is worker 0. It borrows only workers
// that are free, and waits only for tasks that they have begun. A panic in any task is raised in the caller.
func (p *Pool) Run(tasks int, do func(worker, task int)) {
	s := &stage{do: do, tasks: int64(tasks), done: make(chan struct{})}
	for worker := 1; worker < min(p.Size(), tasks); worker++ {
		select {
		case p.borrowed <- struct{}{}:
			go func() {
				s.work(worker)
				<-p.borrowed
			}()
		default:
		}
	}
	s.work(0)
	if tasks > 0 {
		<-s.done
	}
	if cause := s.panicked.Load(); cause != nil {
		panic(*cause)
	}
}

// stage is one call of Run.
type stage struct {
	do              func(worker, task int)
	tasks           int64
	begun, finished atomic.Int64
	done            chan struct{}
	panicked        atomic.Pointer[string]
}

func (s *stage) work(worker int) {
	for task := s.begun.Add(1) - 1; task < s.tasks; task = s.begun.Add(1) - 1 {
		s.try(worker, int(task))
		if finished := s.finished.Add(1); finished == s.tasks {
			close(s.done)
		}
	}
}

func (s *stage) try(worker, task int) {
	defer func() {
		if cause := recover(); cause != nil {
			s.panicked.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\nin a worker:\n%s", cause, debug.Stack())))
		}
	}()
	s.do(worker, task)
}
