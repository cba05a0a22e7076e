package gateway

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestThrottledLoginsGetAQuarterOfAHasherAndDelayNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const work = 10 * time.Millisecond
		w := newAccountWorkers(&accounts{config: &Config{Passwords: Passwords{Workers: 1, Queue: 12}}})
		began, served := time.Now(), map[bool][]time.Duration{}
		submit := func(throttled bool) bool {
			return w.submit(request{task: register, throttled: throttled}, func(reply) {
				served[throttled] = append(served[throttled], time.Since(began))
				time.Sleep(work)
			})
		}
		got := []bool{submit(true), submit(true), submit(true), submit(true)}
		if !cmp.Equal(got, []bool{true, true, true, false}) {
			t.Errorf("the throttled queue took %v", got)
		}
		go w.run(t.Context())
		time.Sleep(work / 2)
		submit(false)
		submit(false)
		time.Sleep(time.Minute)
		synctest.Wait()
		diff := cmp.Diff(map[bool][]time.Duration{true: {0, 4 * work, 8 * work}, false: {work, 2 * work}}, served)
		if diff != "" {
			t.Errorf("when each was served, by whether it was throttled (-want +got):\n%s", diff)
		}
	})
}
