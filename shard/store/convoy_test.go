package store

import (
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestCallsThatComeDuringATripShareTheNext(t *testing.T) {
	var (
		c      convoy[int]
		trips  [][]int
		others sync.WaitGroup
	)
	note := func(load []int) { trips = append(trips, load) }
	c.join(0, func(load []int) {
		note(load)
		for i := range 3 {
			others.Go(func() { c.join(i+1, note) })
		}
		for waiting := 0; waiting < 3; {
			if c.mu.Lock(); c.next != nil {
				waiting = len(c.next.load)
			}
			c.mu.Unlock()
		}
	})
	others.Wait()
	if diff := cmp.Diff([][]int{{0}, {1, 2, 3}}, trips, cmpopts.SortSlices(func(a, b int) bool { return a < b })); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
