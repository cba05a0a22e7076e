package botscript

import (
	"time"
)

// minSleep keeps a loop of short sleeps from running more often than a server ticks.
const minSleep = 50 * time.Millisecond

func sleep(c *call) []any {
	d := c.args.seconds(1)
	if c.args.Has(2) {
		most := time.Duration(c.args.Number(2, d.Seconds(), maxSeconds) * float64(time.Second))
		d += time.Duration(c.random.Float64() * float64(most-d))
	}
	c.pause(max(d, minSleep))
	return nil
}

func waitUntil(c *call) (result any, why reason) {
	c.setTimeout(2, replyTimeout)
	held := c.until(func() bool {
		results := c.args.Call(1)
		if len(results) == 0 {
			return false
		}
		result = results[0]
		return result != nil && result != false
	})
	if !held {
		return nil, timedOut
	}
	return result, done
}

func play(c *call) []any {
	scenario := c.args.scenario(1)
	c.deadline = c.clock.played + max(c.args.seconds(2), minSleep)
	c.delegated = true
	for !c.expired() {
		c.pause(min(c.controls.Play(scenario), c.deadline-c.clock.played))
	}
	c.delegated = false
	c.controls.StopPlaying()
	c.halt()
	return nil
}
