package bot

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/net/client"
)

func TestWithLeewayEachThoughtSharesAStepWithAView(t *testing.T) {
	const viewPause, views = 200 * time.Millisecond, 50
	r := newRig(t)
	_, _ = r.tell(0, `view {epoch: 1 answers {seq: 1} answers {seq: 2} answers {seq: 3} enters {status {id: 0}}}`)
	counter := new(thoughtCounter)
	r.behaviour, r.config.Leeway, r.session.View.Area = counter, viewPause/2, new(client.Map)
	for range views {
		if wait := r.Due().Sub(r.clock); wait < viewPause {
			t.Fatalf("it wants a step after %v, before the next view", wait)
		}
		if _, err := r.tell(viewPause, `view {epoch: 1}`); err != nil {
			t.Fatal(err)
		}
	}
	if want := int(views * viewPause / thinkPause); counter.thoughts != want {
		t.Errorf("it thought %d times, want %d", counter.thoughts, want)
	}
}

type thoughtCounter struct {
	ignoresEvents
	thoughts int
}

func (c *thoughtCounter) think(*Bot) time.Duration {
	c.thoughts++
	return thinkPause
}
