package gateway

import (
	"context"
	"runtime"
	"sync"
	"time"
)

// desk does, on goroutines of its own, the account work that a loop must not
// wait for. It has four lines, so that a person never waits behind bots or in line with
// an address that keeps guessing, and nobody who is logged in waits behind hashes.
type desk struct {
	accounts                           *accounts
	passwords, insistent, people, bots chan *errand
	hashers                            int
}

// residentErrands is room for residents, who are no connections and log in a few at a time.
const residentErrands = 1024

// So many clerks work at once, so that new bots share their commits, and people who come
// from other nodes do not wait in turn for the database.
const (
	botClerks    = 32
	peopleClerks = 4
)

// Insistent addresses get one part in insistentShare of a hasher's time, or else they could take
// half the cores from play. maxRest is for a request that was slow only because the database was.
const (
	insistentShare = 4
	maxRest        = time.Second
)

type errand struct {
	request request
	deliver func(reply)
}

func newDesk(a *accounts) *desk {
	config := a.config
	return &desk{
		accounts:  a,
		hashers:   config.Passwords.Workers,
		passwords: make(chan *errand, config.Passwords.Queue),
		insistent: make(chan *errand, max(1, config.Passwords.Queue/insistentShare)), // for as long a wait
		// A session has one request at a time.
		people: make(chan *errand, config.Limits.Connections),
		bots:   make(chan *errand, config.Limits.Connections+residentErrands),
	}
}

// submit has deliver called with the reply to r, unless r's line is full.
func (d *desk) submit(r request, deliver func(reply)) (ok bool) {
	line := d.people
	switch hashes := r.task == logIn || r.task == register; {
	case hashes && r.insistent:
		line = d.insistent
	case hashes:
		line = d.passwords
	case r.task == logInBot || r.account.Bot:
		line = d.bots
	}
	select {
	case line <- &errand{r, deliver}:
		return true
	default:
		return false
	}
}

func (d *desk) run(ctx context.Context) {
	var clerks sync.WaitGroup
	for range d.hashers {
		clerks.Go(func() { d.hash(ctx) })
	}
	for range peopleClerks {
		clerks.Go(func() { d.serve(ctx, d.people) })
	}
	for range botClerks {
		clerks.Go(func() { d.serve(ctx, d.bots) })
	}
	clerks.Wait()
}

func (d *desk) serve(ctx context.Context, line <-chan *errand) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case t := <-line:
			d.do(ctx, t)
		}
	}
}

// hash serves both lines of passwords, and rests from the insistent one after each of its errands.
func (d *desk) hash(ctx context.Context) {
	var rested <-chan time.Time
	for insistent := d.insistent; ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case t := <-d.passwords:
			d.do(ctx, t)
		case t := <-insistent:
			began := time.Now()
			d.do(ctx, t)
			insistent, rested = nil, time.After(min((insistentShare-1)*time.Since(began), maxRest))
		case <-rested:
			insistent = d.insistent
		}
	}
}

func (d *desk) do(ctx context.Context, t *errand) {
	t.deliver(d.accounts.serve(ctx, t.request))
	runtime.Gosched() // for ticks, if there is only one core
}
