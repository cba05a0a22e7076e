package node

import (
	"time"

	"github.com/tickhold/tickhold/world"
)

// Clock is a node's source of realm time. A test can supply one that it steps.
type Clock interface {
	Now() world.Time
	NewAlarm() Alarm
}

// Alarm wakes one goroutine.
type Alarm interface {
	// Set returns a channel that is signalled once the clock has reached at,
	// which may be [world.Never]. It cancels the setting before.
	Set(at world.Time) <-chan time.Time
}

// ClockAt returns the real clock, set to a realm time. It ignores changes to the machine's clock.
func ClockAt(now world.Time) Clock { return realClock{time.Now(), now} }

type realClock struct {
	started time.Time
	start   world.Time
}

func (c realClock) Now() world.Time { return c.start.Add(time.Since(c.started)) }

func (c realClock) NewAlarm() Alarm { return realAlarm{c, time.NewTimer(0)} }

type realAlarm struct {
	clock realClock
	timer *time.Timer
}

func (a realAlarm) Set(at world.Time) <-chan time.Time {
	if at == world.Never {
		a.timer.Stop()
	} else {
		a.timer.Reset(at.Sub(a.clock.start) - time.Since(a.clock.started))
	}
	return a.timer.C
}
