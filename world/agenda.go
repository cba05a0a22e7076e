package world

import "container/heap"

// appointment is something that falls due.
type appointment interface {
	// due returns when, and a number that breaks ties.
	due() (Time, uint64)
	// slot is where it keeps its index in the agenda, from 1; 0 while it is in none.
	slot() *int32
}

// agenda is a heap of appointments, the earliest first. Any of them can be moved
// or taken out, so one that is called off leaves nothing behind.
type agenda[T appointment] []T

// file adds an item, or moves one whose time has changed.
func (a *agenda[T]) file(item T) {
	if slot := *item.slot(); slot != 0 {
		heap.Fix(a, int(slot-1))
	} else {
		heap.Push(a, item)
	}
}

func (a *agenda[T]) cancel(item T) {
	if slot := *item.slot(); slot != 0 {
		heap.Remove(a, int(slot-1))
	}
}

// next returns when the earliest item is due.
func (a agenda[T]) next() Time {
	if len(a) == 0 {
		return Never
	}
	at, _ := a[0].due()
	return at
}

func (a agenda[T]) Len() int { return len(a) }

func (a agenda[T]) Less(i, j int) bool {
	first, firstTie := a[i].due()
	second, secondTie := a[j].due()
	return first < second || first == second && firstTie < secondTie
}

func (a agenda[T]) Swap(i, j int) {
	a[i], a[j] = a[j], a[i]
	*a[i].slot(), *a[j].slot() = int32(i+1), int32(j+1)
}

func (a *agenda[T]) Push(x any) {
	item := x.(T)
	*a = append(*a, item)
	*item.slot() = int32(len(*a))
}

func (a *agenda[T]) Pop() any {
	last := len(*a) - 1
	item := (*a)[last]
	clear((*a)[last:])
	*a, *item.slot() = (*a)[:last], 0
	return item
}
