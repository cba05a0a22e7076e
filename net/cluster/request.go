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
	// probeTimeout is how long it takes to learn that a node is out of reach.
	probeTimeout = time.Second
	// requestTimeout is how long a request with no deadline waits for its answer.
	requestTimeout = 10 * time.Second
	// maxServing is how many requests a node works on at once.
	maxServing = 256
)

// The first two mean that a request was not carried out, and never will be.
var (
	ErrDown       = errors.New("NATS is down")
	ErrUnreached  = errors.New("it is out of reach")
	ErrUnanswered = errors.New("it did not answer in time, but may have carried out the request")
)

// envelope is a request, an answer or a one-way message. A request takes two round trips. The first reads the
// other node's clock. The second has a deadline on that clock, so a late request does nothing, however clocks differ.
//
// Envelopes travel as ordinary messages of the bus. NATS's own request and reply would bypass what the bus adds:
// a copied request would be carried out twice, and an answer could not be larger than the server's max_payload.
type envelope struct {
	Step step
	ID   uint64 `json:",omitempty"`
	// Uptime is on the asked node's clock: the time in a probe's answer, and a request's deadline.
	Uptime  time.Duration   `json:",omitempty"`
	Service string          `json:",omitempty"`
	Body    json.RawMessage `json:",omitempty"`
	Error   string          `json:",omitempty"`
}

type step int

const (
	clockProbe step = iota
	request
	answer
	oneWay // which is not answered
)

type service func(context.Context, json.RawMessage) (any, error)

type calls struct {
	mu       sync.Mutex
	services map[string]service
	last     uint64
	waiting  map[uint64]chan envelope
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
		b.sendEnvelope(to, envelope{Step: oneWay, Service: name, Body: body})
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
	probing, stopProbing := context.WithTimeout(ctx, probeTimeout)
	defer stopProbing()
	there, ok := b.exchange(probing, to, envelope{Step: clockProbe})
	if !ok {
		return out, ErrUnreached
	}
	theirDeadline := there.Uptime + time.Until(deadline)
	reply, ok := b.exchange(ctx, to, envelope{Step: request, Uptime: theirDeadline, Service: name, Body: body})
	switch {
	case !ok:
		return out, ErrUnanswered
	case reply.Error != "":
		return out, errors.New(reply.Error)
	}
	err = json.Unmarshal(reply.Body, &out)
	return out, err
}

func (b *Bus) exchange(ctx context.Context, to shard.NodeID, e envelope) (reply envelope, ok bool) {
	c, replies := &b.calls, make(chan envelope, 1)
	c.mu.Lock()
	c.last++
	e.ID, c.waiting[c.last] = c.last, replies
	c.mu.Unlock()
	defer c.forget(e.ID)
	b.sendEnvelope(to, e)
	select {
	case reply = <-replies:
		return reply, true
	case <-ctx.Done():
		return reply, false
	}
}

// forget ends the wait for an answer, and returns where that was to go, or nil.
func (c *calls) forget(id uint64) chan envelope {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer delete(c.waiting, id)
	return c.waiting[id]
}

func (b *Bus) sendEnvelope(to shard.NodeID, e envelope) {
	data, _ := json.Marshal(e) // its body has just been encoded
	b.post(to, enveloped, data)
}

func (b *Bus) handleEnvelope(from shard.NodeID, data []byte) {
	var e envelope
	if err := json.Unmarshal(data, &e); err != nil {
		b.log.Warn("cannot read a message from another node", zap.Error(err))
		return
	}
	switch e.Step {
	case clockProbe:
		b.sendEnvelope(from, envelope{Step: answer, ID: e.ID, Uptime: time.Since(b.began)})
	case answer:
		replies := b.calls.forget(e.ID)
		if replies != nil {
			replies <- e
		}
	case oneWay:
		b.callService(b.ctx, e)
	case request:
		b.startServing(from, e)
	}
}

func (b *Bus) startServing(from shard.NodeID, e envelope) {
	select {
	case b.calls.slots <- struct{}{}:
	default:
		b.sendEnvelope(from, envelope{Step: answer, ID: e.ID, Error: "it has too many requests"})
		return
	}
	b.running.Go(func() {
		defer func() { <-b.calls.slots }()
		ctx, cancel := context.WithDeadline(b.ctx, b.began.Add(e.Uptime))
		defer cancel()
		if ctx.Err() == nil {
			b.sendEnvelope(from, b.callService(ctx, e))
		}
	})
}

func (b *Bus) callService(ctx context.Context, e envelope) envelope {
	b.calls.mu.Lock()
	do := b.calls.services[e.Service]
	b.calls.mu.Unlock()
	reply := envelope{Step: answer, ID: e.ID}
	if do == nil {
		reply.Error = fmt.Sprintf("it is starting, or knows no request %q", e.Service)
		return reply
	}
	out, err := do(ctx, e.Body)
	if err == nil {
		reply.Body, err = json.Marshal(out)
	}
	if err != nil {
		reply.Error = err.Error()
	}
	return reply
}
