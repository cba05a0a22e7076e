package workers_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/tickhold/tickhold/shard/workers"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestEachTaskRunsOnceHoweverManyShardsShareThePool(t *testing.T) {
	pool := workers.New(4)
	var shards sync.WaitGroup
	for range 6 {
		shards.Go(func() {
			for tasks := range 50 {
				runs, byWorker := make([]int, tasks), make([]int, pool.Size())
				pool.Run(tasks, func(worker, task int) {
					runs[task]++
					byWorker[worker]++ // the race detector fails this if two goroutines have one number
				})
				if slices.ContainsFunc(runs, func(n int) bool { return n != 1 }) {
					t.Errorf("the tasks ran %v times", runs)
				}
			}
		})
	}
	shards.Wait()
}

func TestAShardDoesNotWaitForWorkersThatAnotherHasBorrowed(t *testing.T) {
	pool, release := workers.New(2), make(chan struct{})
	var begun, other sync.WaitGroup
	begun.Add(2)
	other.Go(func() {
		pool.Run(2, func(int, int) {
			begun.Done()
			<-release
		})
	})
	begun.Wait()
	var used []int
	pool.Run(3, func(worker, _ int) { used = append(used, worker) })
	close(release)
	other.Wait()
	if !slices.Equal(used, []int{0, 0, 0}) {
		t.Errorf("the tasks were run by the workers %v", used)
	}
}

func TestAWorkersPanicIsRaisedInTheShard(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.HasPrefix(cause, "broken") || !strings.Contains(cause, "_test.go") {
			t.Errorf("the shard got %q", cause)
		}
	}()
	var begun sync.WaitGroup
	begun.Add(2)
	workers.New(2).Run(2, func(worker, _ int) {
		begun.Done()
		begun.Wait()
		if worker == 1 {
			panic("broken")
		}
	})
}
