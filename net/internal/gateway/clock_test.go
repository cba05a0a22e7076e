package gateway_test

import (
	"sync"
	"time"

	"github.com/tickhold/tickhold/shard/node"
	"github.com/tickhold/tickhold/world"
)

// clock moves only when it is told to.
type clock struct {
	mu     sync.Mutex
	rested sync.Cond // signalled when an alarm is set again
	now    world.Time
	alarms []*alarm
	rung   int // alarms whose goroutines are at work
}

type alarm struct {
	clock *clock
	at    world.Time
	rung  bool
	bell  chan time.Time
}

func newClock(now world.Time) *clock {
	c := &clock{now: now}
	c.rested.L = &c.mu
	return c
}

func (c *clock) Now() world.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

func (c *clock) NewAlarm() node.Alarm {
	c.mu.Lock()
	defer c.mu.Unlock()
	a := &alarm{clock: c, at: world.Never}
	c.alarms = append(c.alarms, a)
	return a
}

// advance moves the clock, and waits until everything that was due has been done.
func (c *clock) advance(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.now.Add(d)
	for _, a := range c.alarms {
		a.ringIfDue()
	}
	for c.rung > 0 {
		c.rested.Wait()
	}
}

func (a *alarm) Set(at world.Time) <-chan time.Time {
	c := a.clock
	c.mu.Lock()
	defer c.mu.Unlock()
	if a.rung {
		a.rung = false
		c.rung--
		c.rested.Broadcast()
	}
	a.at, a.bell = at, make(chan time.Time, 1)
	a.ringIfDue()
	return a.bell
}

func (a *alarm) ringIfDue() {
	if !a.rung && a.at <= a.clock.now {
		a.rung = true
		a.clock.rung++
		a.bell <- time.Time{}
	}
}
