package zoneio

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/saved"
)

// Leftovers is the loot and the scripts' timers that a closing shard passes on to another. While
// it exists no zone has them, and the ledger has the loot in transit.
type Leftovers struct {
	// From is the id of the shard that they come from.
	From int64
	// Edition is that of the world whose names the loot has.
	Edition int           `json:",omitempty"`
	Loot    []Heap        `json:",omitempty"`
	Timers  []ScriptTimer `json:",omitempty"`
}

// Empty reports whether there is nothing to pass on.
func (l *Leftovers) Empty() bool { return len(l.Loot)+len(l.Timers) == 0 }

// Heap is loot on its way between shards.
type Heap struct {
	saved.Goods
	// X and Y are its cell as Tiled counts them, which holds for a map that has grown.
	X, Y            int
	Owners          []string `json:",omitempty"`
	FreeAt, Expires clock.Time
}

type (
	// HandOver has the zone give up its [Leftovers]. It reports [HandedOver]. Unless the order is
	// Final, the zone keeps the timers that concern somebody who is still in it.
	HandOver struct{ Final bool }
	// TakeOver gives the zone another's leftovers. It reports [TakenOver], with the same Number.
	TakeOver struct {
		Leftovers Leftovers
		Number    uint64
	}

	// HandedOver answers [HandOver]. It is about no character.
	HandedOver struct {
		Leftovers Leftovers
		Final     bool
	}
	// TakenOver answers [TakeOver]. It is about no character.
	TakenOver struct{ Number uint64 }
)

func (HandOver) order()  {}
func (TakeOver) order()  {}
func (HandedOver) news() {}
func (TakenOver) news()  {}
