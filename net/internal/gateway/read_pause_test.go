package gateway

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/panjf2000/gnet/v2"
)

// taskQueue is an event loop that only collects its tasks.
type taskQueue struct {
	gnet.EventLoop
	tasks chan gnet.Runnable
}

func (q taskQueue) Execute(_ context.Context, task gnet.Runnable) error {
	q.tasks <- task
	return nil
}

func TestALoopRepeatsItsPauseOnlyOnOneCoreAndWhileClientsComeOrGo(t *testing.T) {
	const length = 2 * time.Millisecond
	arrive := func(p *readPause) { p.repeatFrom(time.Now()) }
	for name, test := range map[string]struct {
		singleCore bool
		then       func(*readPause)
		want       time.Duration
	}{
		"only play":     {true, func(*readPause) {}, length},
		"a login":       {true, arrive, repeatFor},
		"several cores": {false, arrive, length},
		"a stop":        {true, func(p *readPause) { arrive(p); p.tasks.stop() }, length},
	} {
		synctest.Test(t, func(t *testing.T) {
			loop, began := taskQueue{tasks: make(chan gnet.Runnable, 9)}, time.Now()
			p := newReadPause(length, &loopTasks{events: loop})
			p.singleCore = test.singleCore
			p.plan()
			p.plan()
			test.then(p)
			for len(loop.tasks) > 0 {
				_ = (<-loop.tasks).Run(t.Context())
				synctest.Wait()
			}
			if got := time.Since(began); got != test.want {
				t.Errorf("with %s it paused for %v, and not %v", name, got, test.want)
			}
		})
	}
}
