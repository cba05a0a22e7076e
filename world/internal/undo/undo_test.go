package undo

import (
	"math/rand/v2"
	"testing"
)

func TestARollbackRestoresStampedThingsAtAnyDepth(t *testing.T) {
	var (
		log    Log
		values [4]int
		stamps [len(values)]Stamp
		run    func(depth int)
	)
	random := rand.New(rand.NewPCG(1, 2))
	run = func(depth int) {
		before, mark := values, log.Begin()
		for range random.IntN(6) {
			i := random.IntN(len(values))
			if depth < 4 && random.IntN(2) == 0 {
				run(depth + 1)
				continue
			}
			if log.Needs(&stamps[i]) {
				Save(&log, &values[i])
			}
			values[i]++
		}
		if random.IntN(2) == 0 {
			log.Commit()
			return
		}
		log.Rollback(mark)
		if values != before {
			t.Fatalf("at depth %d it left %v, and began with %v", depth, values, before)
		}
	}
	for range 5000 {
		run(1)
	}
}
