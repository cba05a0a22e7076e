// Package schedule keeps things in the order in which they fall due.
package schedule

import (
	"container/heap"

	"github.com/tickhold/tickhold/world/clock"
)

// Item is something that falls due.
type Item interface {
	// Due returns when, and a number that breaks ties. After a change of either, put it in the queue again.
	Due() (clock.Time, uint64)
	// Index is where it keeps its position in the queue, from 1. That is 0 while it is in none.
	Index() *int32
}

// Queue is a heap of items, with the earliest first. Any of them can be moved or taken out, so one that is
// cancelled leaves nothing behind.
type Queue[T Item] []entry[T]

// entry has a copy of when its item is due, so that sorting need not fetch the items from memory.
type entry[T Item] struct {
	at    clock.Time
	tie   uint64
	index *int32
	item  T
}

// Put adds an item, or moves one whose time has changed.
func (q *Queue[T]) Put(item T) {
	e := entry[T]{index: item.Index(), item: item}
	e.at, e.tie = item.Due()
	if *e.index == 0 {
		*q = append(*q, e)
		*e.index = int32(len(*q))
	}
	(*q)[*e.index-1] = e
	heap.Fix((*order[T])(q), int(*e.index-1))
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
	return q[0].at
}

// First returns the earliest item. There must be one.
func (q Queue[T]) First() T { return q[0].item }

// All yields the items, in the order of the heap.
func (q Queue[T]) All(yield func(T) bool) {
	for i := range q {
		if !yield(q[i].item) {
			return
		}
	}
}

// order is a queue as package heap sees it. No entry passes through its Push or Pop, as that would allocate.
type order[T Item] []entry[T]

func (o order[T]) Len() int { return len(o) }

func (o order[T]) Less(i, j int) bool {
	return o[i].at < o[j].at || o[i].at == o[j].at && o[i].tie < o[j].tie
}

func (o order[T]) Swap(i, j int) {
	o[i], o[j] = o[j], o[i]
	*o[i].index, *o[j].index = int32(i+1), int32(j+1)
}

func (o *order[T]) Push(any) { panic("Queue.Put adds the entries") }

func (o *order[T]) Pop() any {
	last := len(*o) - 1
	*(*o)[last].index = 0
	clear((*o)[last:])
	*o = (*o)[:last]
	return nil
}
