package botscript

import (
	"strings"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/world/suggest"
)

// minSleep keeps a loop of short sleeps from running more often than a server ticks.
const minSleep = 50 * time.Millisecond

func sleep(c *call) []any {
	d := c.seconds(1)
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

func (c *call) scenario(i int) bot.Scenario {
	name := c.args.Text(i, maxName)
	var names []string
	for _, s := range bot.SoloScenarios() {
		if strings.EqualFold(name, string(s)) {
			return s
		}
		names = append(names, string(s))
	}
	c.args.Fail("the scenario must be one of %s, not %q%s", strings.Join(names, ", "), name, suggest.Hint(name, names))
	return ""
}

func play(c *call) []any {
	scenario := c.scenario(1)
	c.deadline = c.clock.played + max(c.seconds(2), minSleep)
	c.delegated = true
	for !c.expired() {
		c.pause(min(c.controls.Play(scenario), c.deadline-c.clock.played))
	}
	c.delegated = false
	c.controls.StopPlaying()
	c.halt()
	return nil
}
