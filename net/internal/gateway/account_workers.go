package gateway

import (
	"context"
	"runtime"
	"sync"
	"time"
)

// accountWorkers does, on goroutines of its own, the account work that a loop must not
// wait for. It has several queues, so that a person never waits behind bots or behind
// an address that keeps guessing, nobody who is logged in waits behind hashes or exports, only those with JWTs wait
// for their issuer, and nobody who changes nodes waits for the game's checks.
type accountWorkers struct {
	accounts                           *accounts
	passwords, throttled, people, bots chan *accountJob
	checked, jwts, exports             chan *accountJob
	workers                            sync.WaitGroup
}

// residentJobs is room in the queue for residents, who are not counted as connections and log in a few at a time.
const residentJobs = 1024

// So many workers run at once, so that new bots share their commits, and people who come
// from other nodes do not wait in turn for the database.
const (
	botWorkers    = 128
	peopleWorkers = 4
	jwtWorkers    = 16
)

// So many JWTs and exports may wait.
const jwtJobs, exportJobs = 1024, 16

// Throttled addresses get one part in throttledShare of a hasher's time, or else they could take half the
// cores from play. maxRest limits the pause after a request that was slow only because of the database.
const (
	throttledShare = 4
	maxRest        = time.Second
)

type accountJob struct {
	request request
	deliver func(reply)
}

func newAccountWorkers(a *accounts) *accountWorkers {
	config := a.config
	return &accountWorkers{
		accounts:  a,
		passwords: make(chan *accountJob, config.Passwords.Queue),
		throttled: make(chan *accountJob, max(1, config.Passwords.Queue/throttledShare)), // it waits as long
		// A session has one request at a time.
		people:  make(chan *accountJob, config.Limits.Connections),
		bots:    make(chan *accountJob, config.Limits.Connections+residentJobs),
		checked: make(chan *accountJob, config.Limits.Connections),
		jwts:    make(chan *accountJob, jwtJobs),
		exports: make(chan *accountJob, exportJobs),
	}
}

// submit has deliver called with the reply to r, unless r's queue is full.
func (w *accountWorkers) submit(r request, deliver func(reply)) (ok bool) {
	queue := w.people
	switch {
	case r.hashes() && r.throttled:
		queue = w.throttled
	case r.hashes():
		queue = w.passwords
	case r.hasJWT():
		queue = w.jwts
	case r.task == exportAccount:
		queue = w.exports
	case r.task == logInBot || r.account.Bot:
		queue = w.bots
	case r.task == logInGuest || r.task == logInByKey || r.task == create:
		queue = w.checked
	}
	select {
	case queue <- &accountJob{r, deliver}:
		return true
	default:
		return false
	}
}

func (w *accountWorkers) run(ctx context.Context) {
	workers := &w.workers
	for range w.accounts.config.Passwords.Workers {
		workers.Go(func() { w.hash(ctx) })
	}
	for range peopleWorkers {
		workers.Go(func() { w.serve(ctx, w.people) })
		workers.Go(func() { w.serve(ctx, w.checked) })
	}
	for range jwtWorkers {
		workers.Go(func() { w.serve(ctx, w.jwts) })
	}
	workers.Go(func() { w.serve(ctx, w.exports) })
	for range botWorkers {
		workers.Go(func() { w.serve(ctx, w.bots) })
	}
	workers.Wait()
}

func (w *accountWorkers) serve(ctx context.Context, queue <-chan *accountJob) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case job := <-queue:
			w.do(ctx, job)
		}
	}
}

// hash serves both queues of passwords, and ignores the throttled one for a while after each of its jobs.
func (w *accountWorkers) hash(ctx context.Context) {
	var rested <-chan time.Time
	for throttled := w.throttled; ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case job := <-w.passwords:
			w.do(ctx, job)
		case job := <-throttled:
			began := time.Now()
			w.do(ctx, job)
			throttled, rested = nil, time.After(min((throttledShare-1)*time.Since(began), maxRest))
		case <-rested:
			throttled = w.throttled
		}
	}
}

func (w *accountWorkers) do(ctx context.Context, job *accountJob) {
	runtime.Gosched() // Many workers may wake at once, and on one core a tick must not wait behind them.
	answer := w.accounts.serve(ctx, job.request)
	if !job.request.task.changesAccount() {
		job.deliver(answer)
		return
	}
	// No worker waits for other nodes. A session has one request at a time, which bounds these goroutines.
	w.workers.Go(func() { job.deliver(w.accounts.publish(ctx, job.request, answer)) })
}
