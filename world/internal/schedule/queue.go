// Package schedule keeps things in the order in which they fall due.
package schedule

import (
	"container/heap"

	"github.com/tickhold/tickhold/world/clock"
)

// Item is something that falls due.
type Item interface {
	// Due returns when, and a number that breaks ties.
	Due() (clock.Time, uint64)
	// Index is where it keeps its position in the queue, from 1. That is 0 while it is in none.
	Index() *int32
}

// Queue is a heap of items, with the earliest first. Any of them can be moved or taken out, so one that is
// cancelled leaves nothing behind.
type Queue[T Item] []T

// Put adds an item, or moves one whose time has changed.
func (q *Queue[T]) Put(item T) {
	if index := *item.Index(); index != 0 {
		heap.Fix((*order[T])(q), int(index-1))
	} else {
		heap.Push((*order[T])(q), item)
	}
}

// Remove takes an item out, if it is in.
func (q *Queue[T]) Remove(item T) {
	if index := *item.Index(); index != 0 {
		heap.Remove((*order[T])(q), int(index-1))
	}
}

// Next returns when the earliest item is due.
func (q Queue[T]) Next() clock.Time {
	if len(q) == 0 {
		return clock.Never
	}
	at, _ := q[0].Due()
	return at
}

// order is a queue as package heap sees it.
type order[T Item] []T

func (o order[T]) Len() int { return len(o) }

func (o order[T]) Less(i, j int) bool {
	first, firstTie := o[i].Due()
	second, secondTie := o[j].Due()
	return first < second || first == second && firstTie < secondTie
}

func (o order[T]) Swap(i, j int) {
	o[i], o[j] = o[j], o[i]
	*o[i].Index(), *o[j].Index() = int32(i+1), int32(j+1)
}

func (o *order[T]) Push(x any) {
	item := x.(T)
	*o = append(*o, item)
	*item.Index() = int32(len(*o))
}

func (o *order[T]) Pop() any {
	last := len(*o) - 1
	item := (*o)[last]
	clear((*o)[last:])
	*o, *item.Index() = (*o)[:last], 0
	return item
}
