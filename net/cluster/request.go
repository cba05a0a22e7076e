package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
)

const (
	// knockTimeout is how long it takes to learn that a node is out of reach.
	knockTimeout = time.Second
	// requestTimeout is how long a request with no deadline waits for its answer.
	requestTimeout = 10 * time.Second
	// maxServing is how many requests a node works on at once.
	maxServing = 256
)

// The first two mean that a request was not carried out, and never will be.
var (
	ErrDown       = errors.New("NATS is down")
	ErrUnreached  = errors.New("it is out of reach")
	ErrUnanswered = errors.New("it did not answer in time, but may have obeyed")
)

// A request takes two round trips. The first, a knock, reads the other node's clock. The second
// has a deadline on that clock, so one that comes late does nothing, however the clocks differ.
type letter struct {
	Step step
	ID   uint64 `json:",omitempty"`
	// Uptime is on the asked node's clock: the time in a knock's answer, and a request's deadline.
	Uptime  time.Duration   `json:",omitempty"`
	Service string          `json:",omitempty"`
	Body    json.RawMessage `json:",omitempty"`
	Error   string          `json:",omitempty"`
}

type step int

const (
	knock step = iota
	request
	answer
	note // which is not answered
)

type service func(context.Context, json.RawMessage) (any, error)

type calls struct {
	mu       sync.Mutex
	services map[string]service
	last     uint64
	waiting  map[uint64]chan letter
	slots    chan struct{}
}

// Serve has do answer the requests that other nodes make with [Ask], each on its own goroutine.
func Serve[In, Out any](b *Bus, name string, do func(context.Context, In) (Out, error)) {
	b.calls.mu.Lock()
	defer b.calls.mu.Unlock()
	b.calls.services[name] = func(ctx context.Context, body json.RawMessage) (any, error) {
		var in In
		if err := json.Unmarshal(body, &in); err != nil {
			return nil, err
		}
		return do(ctx, in)
	}
}

// OnTell gives do what other nodes send with [Tell]. It must not wait.
func OnTell[In any](b *Bus, name string, do func(In)) {
	Serve(b, name, func(_ context.Context, in In) (any, error) {
		do(in)
		return nil, nil
	})
}

// Tell sends a node a value as JSON. It never waits, and the value may be lost or late.
func Tell(b *Bus, to shard.NodeID, name string, in any) error {
	body, err := json.Marshal(in)
	if err == nil {
		b.mail(to, letter{Step: note, Service: name, Body: body})
	}
	return err
}

// Ask has a node act on a value, once at most, and not begin after ctx's deadline.
func Ask[Out any](ctx context.Context, b *Bus, to shard.NodeID, name string, in any) (out Out, err error) {
	body, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	if !b.Connected() {
		return out, ErrDown
	}
	deadline, ok := ctx.Deadline()
	if !ok {
		deadline = time.Now().Add(requestTimeout)
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	knocking, stopKnocking := context.WithTimeout(ctx, knockTimeout)
	defer stopKnocking()
	there, ok := b.exchange(knocking, to, letter{Step: knock})
	if !ok {
		return out, ErrUnreached
	}
	reply, ok := b.exchange(ctx, to, letter{Step: request, Uptime: there.Uptime + time.Until(deadline), Service: name, Body: body})
	switch {
	case !ok:
		return out, ErrUnanswered
	case reply.Error != "":
		return out, errors.New(reply.Error)
	}
	err = json.Unmarshal(reply.Body, &out)
	return out, err
}

func (b *Bus) exchange(ctx context.Context, to shard.NodeID, l letter) (reply letter, ok bool) {
	c, replies := &b.calls, make(chan letter, 1)
	c.mu.Lock()
	c.last++
	l.ID, c.waiting[c.last] = c.last, replies
	c.mu.Unlock()
	defer c.forget(l.ID)
	b.mail(to, l)
	select {
	case reply = <-replies:
		return reply, true
	case <-ctx.Done():
		return reply, false
	}
}

// forget ends the wait for an answer, and returns where that was to go, or nil.
func (c *calls) forget(id uint64) chan letter {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer delete(c.waiting, id)
	return c.waiting[id]
}

func (b *Bus) mail(to shard.NodeID, l letter) {
	data, _ := json.Marshal(l) // its body has just been encoded
	b.post(to, lettered, data)
}

func (b *Bus) deliver(from shard.NodeID, data []byte) {
	var l letter
	if err := json.Unmarshal(data, &l); err != nil {
		b.log.Warn("cannot read a message from another node", zap.Error(err))
		return
	}
	switch l.Step {
	case knock:
		b.mail(from, letter{Step: answer, ID: l.ID, Uptime: time.Since(b.began)})
	case answer:
		if replies := b.calls.forget(l.ID); replies != nil {
			replies <- l
		}
	case note:
		b.obey(b.ctx, l)
	case request:
		b.startServing(from, l)
	}
}

func (b *Bus) startServing(from shard.NodeID, l letter) {
	select {
	case b.calls.slots <- struct{}{}:
	default:
		b.mail(from, letter{Step: answer, ID: l.ID, Error: "it has too many requests"})
		return
	}
	b.running.Go(func() {
		defer func() { <-b.calls.slots }()
		ctx, cancel := context.WithDeadline(b.ctx, b.began.Add(l.Uptime))
		defer cancel()
		if ctx.Err() == nil {
			b.mail(from, b.obey(ctx, l))
		}
	})
}

func (b *Bus) obey(ctx context.Context, l letter) letter {
	b.calls.mu.Lock()
	do := b.calls.services[l.Service]
	b.calls.mu.Unlock()
	reply := letter{Step: answer, ID: l.ID}
	if do == nil {
		reply.Error = fmt.Sprintf("it is starting, or knows no request %q", l.Service)
		return reply
	}
	out, err := do(ctx, l.Body)
	if err == nil {
		reply.Body, err = json.Marshal(out)
	}
	if err != nil {
		reply.Error = err.Error()
	}
	return reply
}
