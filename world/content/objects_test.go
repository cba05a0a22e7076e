package content

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/world/clock"
)

func TestAStateFollowsTheTimeHoweverLongThatIs(t *testing.T) {
	tide := Object{States: map[string]ObjectState{
		"new":  {After: 500 * time.Millisecond, To: "low"},
		"low":  {After: time.Second, To: "high"},
		"high": {After: 2 * time.Second, To: "low"},
	}}
	const years = 3000 * 100_000_000
	for _, c := range []struct {
		now, since clock.Time
		state      string
	}{
		{499, 0, "new"}, {500, 500, "low"}, {1500, 1500, "high"}, {3499, 1500, "high"}, {3500, 3500, "low"},
		{years + 1499, years + 500, "low"}, {years + 1500, years + 1500, "high"},
	} {
		if state, since := tide.StateAt("new", 0, c.now); state != c.state || since != c.since {
			t.Errorf("at %d it is %s since %d, and should be %s since %d", c.now, state, since, c.state, c.since)
		}
	}
}
