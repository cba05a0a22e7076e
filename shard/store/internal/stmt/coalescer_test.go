package stmt

import (
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestCallsThatComeDuringABatchShareTheNext(t *testing.T) {
	var (
		c       Coalescer[int]
		batches [][]int
		others  sync.WaitGroup
	)
	note := func(items []int) { batches = append(batches, items) }
	c.Do(0, func(items []int) {
		note(items)
		for i := range 3 {
			others.Go(func() { c.Do(i+1, note) })
		}
		for waiting := 0; waiting < 3; {
			c.mu.Lock()
			if c.next != nil {
				waiting = len(c.next.items)
			}
			c.mu.Unlock()
		}
	})
	others.Wait()
	anyOrder := cmpopts.SortSlices(func(a, b int) bool { return a < b })
	if diff := cmp.Diff([][]int{{0}, {1, 2, 3}}, batches, anyOrder); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
