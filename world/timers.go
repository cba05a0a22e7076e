package world

import "container/heap"

type timerKind uint8

const (
	thinkTimer timerKind = iota
	regenTimer
	calmTimer
	saveTimer
	entityTimers // the number of kinds above, of which an entity has one each

	respawnTimer = entityTimers
)

// timer is something that a zone does later.
type timer struct {
	at      Time
	order   uint64 // of setting, which breaks ties
	subject uint64 // an entity, or the index of a spawn area
	place   int32  // in the heap, from 1; 0 while it is not set
	kind    timerKind
}

func (t *timer) isSet() bool { return t.place != 0 }

// timers is the timers that are set, the earliest first.
type timers struct {
	heap  timerHeap
	count uint64
}

func (q *timers) set(t *timer, at Time) {
	q.count++
	t.at, t.order = at, q.count
	if t.isSet() {
		heap.Fix(&q.heap, int(t.place-1))
	} else {
		heap.Push(&q.heap, t)
	}
}

func (q *timers) cancel(t *timer) {
	if t.isSet() {
		heap.Remove(&q.heap, int(t.place-1))
	}
}

// next returns when the earliest timer is due.
func (q *timers) next() Time {
	if len(q.heap) == 0 {
		return Never
	}
	return q.heap[0].at
}

func (q *timers) pop() *timer { return heap.Pop(&q.heap).(*timer) }

// schedule sets one of e's timers, in place of any earlier setting.
func (z *Zone) schedule(e *entity, kind timerKind, at Time) {
	t := &e.timers[kind]
	t.kind, t.subject = kind, uint64(e.id)
	z.timers.set(t, at)
}

func (z *Zone) fireTimers() {
	for z.timers.next() <= z.now {
		t := z.timers.pop()
		if t.kind == respawnTimer {
			z.spawn(int(t.subject))
			continue
		}
		switch e := z.entities.get(EntityID(t.subject)); t.kind {
		case thinkTimer:
			z.think(e)
		case regenTimer:
			z.regenerate(e)
		case calmTimer:
			z.changedStatus(e)
		case saveTimer:
			z.save(e)
		}
	}
}

type timerHeap []*timer

func (h timerHeap) Len() int { return len(h) }

func (h timerHeap) Less(i, j int) bool {
	return h[i].at < h[j].at || h[i].at == h[j].at && h[i].order < h[j].order
}

func (h timerHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].place, h[j].place = int32(i+1), int32(j+1)
}

func (h *timerHeap) Push(x any) {
	t := x.(*timer)
	*h = append(*h, t)
	t.place = int32(len(*h))
}

func (h *timerHeap) Pop() any {
	last := len(*h) - 1
	t := (*h)[last]
	(*h)[last], *h, t.place = nil, (*h)[:last], 0
	return t
}
