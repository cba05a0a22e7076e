package quota

import (
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// maxKeys is how many keys a table has. The one that has been idle for longest makes room.
const maxKeys = 1 << 16

func newTable[K comparable]() *simplelru.LRU[K, time.Time] {
	table, _ := simplelru.NewLRU[K, time.Time](maxKeys, nil) // it fails only for a size of 0
	return table
}

// budget gives each key so many units at once, and as many again in each period. With none it has no limit.
type budget[K comparable] struct {
	units  int
	period time.Duration
	fullAt *simplelru.LRU[K, time.Time]
}

func newBudget[K comparable](units int, period time.Duration) budget[K] {
	return budget[K]{units, period, newTable[K]()}
}

// spend takes units from a key, or gives them back if that is negative. If it lacks them, spend takes
// none, and returns how long they will take to come.
func (b budget[K]) spend(now time.Time, key K, units int) (wait time.Duration) {
	if b.units == 0 {
		return 0
	}
	fullAt, _ := b.fullAt.Get(key)
	if fullAt.Before(now) {
		fullAt = now
	}
	fullAt = fullAt.Add(b.refill(units))
	wait = fullAt.Sub(now) - b.period
	if wait > 0 {
		return wait
	}
	b.fullAt.Add(key, fullAt)
	return 0
}

// lacks reports whether a key is short of more than so many units.
func (b budget[K]) lacks(now time.Time, key K, units int) bool {
	fullAt, _ := b.fullAt.Peek(key)
	return b.units > 0 && fullAt.After(now.Add(b.refill(units)))
}

// refill returns how long so many units take to come back.
func (b budget[K]) refill(units int) time.Duration {
	return b.period * time.Duration(units) / time.Duration(b.units)
}
